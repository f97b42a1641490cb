//go:build !purego

package kernel

// Every arm64 processor has NEON.
var neon = &form{name: "neon", tileRows: 4, tileCols: 8}

func vectorForms() []*form { return []*form{neon} }

// vectorPart returns how many of n values the assembly takes in steps of four. NEON has
// no masks, so the rest is left to Go.
func (f *form) vectorPart(n int) int {
	if f == plain {
		return 0
	}
	return n &^ 3
}

func (f *form) tile(p *Product, i, j, rows, cols int) {
	for width := neon.tileCols; width >= 2 && f == neon && p.Depth > 0; width /= 2 {
		if cols >= width {
			tileNEON(p, i, j, rows, width)
			j, cols = j+width, cols-width
		}
	}
	if cols > 0 {
		f.portable.tile(p, i, j, rows, cols)
	}
}

func (f *form) dot(x, y []float64) (sum float64) {
	n := f.vectorPart(len(x))
	if n > 0 {
		sum = dotNEON(x[:n], y)
	}
	return sum + f.portable.dot(x[n:], y[n:])
}

func (f *form) axpy(alpha float64, x, y []float64) {
	n := f.vectorPart(len(x))
	if n > 0 {
		axpyNEON(alpha, x[:n], y)
	}
	f.portable.axpy(alpha, x[n:], y[n:])
}

func (f *form) rotate(x, y []float64, c, s float64) {
	n := f.vectorPart(len(x))
	if n > 0 {
		rotateNEON(x[:n], y, c, s)
	}
	f.portable.rotate(x[n:], y[n:], c, s)
}

//go:noescape
func tileNEON(p *Product, i, j, rows, cols int)

//go:noescape
func dotNEON(x, y []float64) float64

//go:noescape
func axpyNEON(alpha float64, x, y []float64)

//go:noescape
func rotateNEON(x, y []float64, c, s float64)
