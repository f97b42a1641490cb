package kernel

// A Shape names a triangle of C that a product may skip.
type Shape int

// The shapes. The offset is [Product.Offset].
const (
	Full   Shape = iota
	LowerC       // C(i, j) is wanted only for j ≤ i + offset; the rest may be overwritten
	UpperC       // C(i, j) is wanted only for j ≥ i + offset; the rest may be overwritten
)

// A Product describes C ← Alpha·A·B + Beta·C, where A is Rows×Depth and B is
// Depth×Cols. The rows of B and C are contiguous. With Beta 0, C is not read.
type Product struct {
	Rows, Cols, Depth int
	Alpha, Beta       float64
	A, B, C           Grid
	Shape             Shape
	Offset            int

	// Ahead is memory that will be read next, if any. The assembly for amd64 prefetches
	// a little of it at each step, so that it arrives while the arithmetic goes on.
	Ahead []float64

	panel        int // where the tile's panel of a packed B starts, less its first column
	prefetched   int // bytes of Ahead so far
	prefetchStep int // bytes of Ahead at each step in depth
}

// Multiply computes p one register tile at a time, reading A and B in place. Each
// element is summed in order of depth, so it does not depend on the tiling.
func Multiply(p *Product) {
	p.B.needRows(p.Depth, p.Cols)
	p.multiply(false)
}

// MultiplyPacked gives the same result from a copy of B, in panels as wide as a
// tile, which the tiles then read straight through. B may be stored by rows or by
// columns. It ignores Ahead.
func MultiplyPacked(p *Product) {
	var scratch Loan
	defer scratch.Release()
	width, packed := active.tileCols, *p
	packed.B = Grid{scratch.Values(p.Depth * (p.Cols + width)), width, 1}
	for j := 0; j < p.Cols; j += width {
		panel := Grid{packed.B.Data[j*p.Depth:], width, 1}
		b, cols := p.B.From(0, j), min(width, p.Cols-j)
		if b.ColStep == 1 {
			Standardize(&Gather{Rows: p.Depth, Cols: cols, Dst: panel, Src: b})
		} else {
			Transpose(panel, Grid{b.Data, b.ColStep, b.RowStep}, cols, p.Depth)
		}
	}
	packed.multiply(true)
}

func (p *Product) multiply(packed bool) {
	p.A.need(p.Rows, p.Depth)
	p.C.needRows(p.Rows, p.Cols)
	rows, width := active.tileRows, active.tileCols
	p.prefetched, p.prefetchStep = 0, 0
	if p.Ahead != nil {
		steps := (p.Rows + rows - 1) / rows * ((p.Cols + width - 1) / width) * p.Depth
		p.prefetchStep = min(len(p.Ahead), Line*steps) * 8 / max(steps, 1)
	}
	for i := 0; i < p.Rows; i += rows {
		for i+rows > p.Rows {
			rows /= 2
		}
		first, end := 0, p.Cols
		switch p.Shape {
		case LowerC:
			end = min(end, i+rows+p.Offset)
		case UpperC:
			first = max(0, i+p.Offset) &^ (Line - 1)
			if packed {
				first -= first % width
			}
		}
		for j := first; j < end; j += width {
			if packed {
				p.panel = j * (p.Depth - 1)
				p.prefetchStrip(i+rows, rows, j/width)
			}
			active.tile(p, i, j, rows, min(width, end-j))
			p.prefetched += p.prefetchStep * p.Depth
		}
	}
}

// prefetchStrip has the first tiles of a strip each prefetch one row of the next strip
// of A, since a product that is worth packing has A out of cache too.
func (p *Product) prefetchStrip(next, rows, tile int) {
	p.prefetchStep = 0
	if p.A.ColStep == 1 && tile < rows && next+tile < p.Rows {
		p.Ahead = p.A.Data
		p.prefetched, p.prefetchStep = 8*(next+tile)*p.A.RowStep, 8
	}
}

// tile computes the rows×cols block of p at (i, j).
// The conversions keep the compiler from fusing some multiplications and not others,
// which would make an element depend on its tile.
func (portable) tile(p *Product, i, j, rows, cols int) {
	if rows == 2 && cols == 3 {
		wholeTile(p, i, j)
		return
	}
	a, aStep, b, bStep := p.A.Data, p.A.ColStep, p.B.Data, p.B.RowStep
	for row := i; row < i+rows; row++ {
		for col := j; col < j+cols; col++ {
			sum, start := 0.0, row*p.A.RowStep
			for k := range p.Depth {
				sum += float64(a[start+k*aStep] * b[p.panel+col+k*bStep])
			}
			p.put(row, col, sum)
		}
	}
}

// wholeTile is tile for 2×3 sums, the most that the compiler keeps in registers.
func wholeTile(p *Product, i, j int) {
	var s0, s1, s2, t0, t1, t2 float64
	a, aStep, below, b, bStep := p.A.Data, p.A.ColStep, p.A.RowStep, p.B.Data, p.B.RowStep
	inA, inB := i*below, p.panel+j
	for depth := p.Depth; depth > 0; depth-- {
		s, t, row := a[inA], a[inA+below], b[inB:inB+3:inB+3]
		s0, t0 = s0+float64(s*row[0]), t0+float64(t*row[0])
		s1, t1 = s1+float64(s*row[1]), t1+float64(t*row[1])
		s2, t2 = s2+float64(s*row[2]), t2+float64(t*row[2])
		inA, inB = inA+aStep, inB+bStep
	}
	p.put(i, j, s0)
	p.put(i, j+1, s1)
	p.put(i, j+2, s2)
	p.put(i+1, j, t0)
	p.put(i+1, j+1, t1)
	p.put(i+1, j+2, t2)
}

func (p *Product) put(i, j int, sum float64) {
	c := &p.C.Data[i*p.C.RowStep+j]
	sum = float64(p.Alpha * sum)
	if p.Beta != 0 {
		sum += float64(p.Beta * *c)
	}
	*c = sum
}
