//go:build !purego

package kernel

// Every arm64 processor has NEON.
var neon = &form{"neon", 4, 8}

func vectorForms() []*form { return []*form{neon} }

// vectorPart returns how many of n values the assembly takes in steps of four. NEON has
// no masks, so the rest is left to Go.
func vectorPart(n int) int {
	if active == plain {
		return 0
	}
	return n &^ 3
}

func tile(p *Product, i, j, rows, cols int) {
	for width := neon.tileCols; width >= 2 && active == neon && p.Depth > 0; width /= 2 {
		if cols >= width {
			tileNEON(p, i, j, rows, width)
			j, cols = j+width, cols-width
		}
	}
	if cols > 0 {
		tileGo(p, i, j, rows, cols)
	}
}

func dot(x, y []float64) (sum float64) {
	n := vectorPart(len(x))
	if n > 0 {
		sum = dotNEON(x[:n], y)
	}
	return sum + dotGo(x[n:], y[n:])
}

func axpy(alpha float64, x, y []float64) {
	n := vectorPart(len(x))
	if n > 0 {
		axpyNEON(alpha, x[:n], y)
	}
	axpyGo(alpha, x[n:], y[n:])
}

func rotate(x, y []float64, c, s float64) {
	n := vectorPart(len(x))
	if n > 0 {
		rotateNEON(x[:n], y, c, s)
	}
	rotateGo(x[n:], y[n:], c, s)
}

//go:noescape
func tileNEON(p *Product, i, j, rows, cols int)

//go:noescape
func dotNEON(x, y []float64) float64

//go:noescape
func axpyNEON(alpha float64, x, y []float64)

//go:noescape
func rotateNEON(x, y []float64, c, s float64)
