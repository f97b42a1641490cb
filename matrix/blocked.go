package matrix

import (
	"fmt"
	"runtime"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
)

// A large product is cut up as in Goto and van de Geijn, "Anatomy of
// high-performance matrix multiplication" (2008): a block of B stays in the
// second-level cache while the rows of A stream past it. Of these sizes only
// the depths affect the arithmetic.
const (
	blockDepth   = 256
	blockCols    = 120
	blockRows    = 1024
	tileMultiple = 24 // blocks hold whole register tiles of every form

	// A triangle mostly comes from aᵀ·a. Its A is read down the columns, which
	// takes a cache line for each step in depth.
	triangleDepth = 128
	triangleCols  = 192

	// B is packed when this many rows use it and its own rows lie this far apart.
	packRows   = 48
	packStride = 128
)

func blockSize(p *kernel.Product) (depth, cols int) {
	if p.Shape == kernel.Full || p.A.ColStep == 1 {
		return blockDepth, blockCols
	}
	return triangleDepth, triangleCols
}

// multiply sets c to alpha·opA(a)·opB(b) + beta·c, skipping what shape allows.
func multiply(c *Dense, alpha float64, a *Dense, opA Op, b *Dense, opB Op, beta float64, shape kernel.Shape) {
	rows, depth := opA.shape(a)
	inner, cols := opB.shape(b)
	if inner != depth || c.rows != rows || c.cols != cols {
		panic(fmt.Sprintf("matrix: the product of %d×%d and %d×%d cannot be %d×%d",
			rows, depth, inner, cols, c.rows, c.cols))
	}
	if interleaved(c, a) || interleaved(c, b) { // so that a tiny product pays for no call
		needDisjoint("a product", c, a)
		needDisjoint("a product", c, b)
	}
	var p kernel.Product
	p.Rows, p.Cols, p.Depth = rows, cols, depth
	p.Alpha, p.Beta, p.Shape = alpha, beta, shape
	a.describe(&p.A, opA)
	b.describe(&p.B, opB)
	c.describe(&p.C, Plain)
	if next := a.next; next != nil {
		p.Ahead = next.data[:min(next.rows*next.stride, len(next.data))]
	}
	work := float64(rows) * float64(cols) * float64(depth)
	if shape != kernel.Full {
		work /= 2
	}
	switch maxDepth, maxCols := blockSize(&p); {
	case work > parallel.Worth:
		multiplyOnAllCores(p, maxCols)
	case depth <= maxDepth && !needsPacking(&p):
		kernel.Multiply(&p)
	default:
		for j := 0; j < cols; j += maxCols {
			multiplyBlock(&p, 0, j, rows, min(maxCols, cols-j))
		}
	}
}

func needsPacking(p *kernel.Product) bool {
	return p.B.ColStep != 1 || p.Rows >= packRows && p.B.RowStep > packStride
}

// multiplyOnAllCores cuts C into enough blocks to keep every core busy to the end.
func multiplyOnAllCores(p kernel.Product, maxCols int) {
	across, cores := ceilDiv(p.Cols, maxCols), runtime.GOMAXPROCS(0)
	down := max(ceilDiv(p.Rows, blockRows), ceilDiv(4*cores, across))
	for down*across%cores != 0 { // or some would idle through the last blocks
		down++
	}
	down = min(down, ceilDiv(p.Rows, 2*packRows))
	height := ceilDiv(p.Rows, down*kernel.Line) * kernel.Line
	width := ceilDiv(p.Cols, across*tileMultiple) * tileMultiple
	down, across = ceilDiv(p.Rows, height), ceilDiv(p.Cols, width)
	parallel.For(down*across, func(n int) {
		i, j := n%down*height, n/down*width
		multiplyBlock(&p, i, j, min(height, p.Rows-i), min(width, p.Cols-j))
	})
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// multiplyBlock computes the rows×cols block of C at (i, j).
func multiplyBlock(p *kernel.Product, i, j, rows, cols int) {
	block := *p
	block.Rows, block.Cols = rows, cols
	block.C, block.Offset = p.C.From(i, j), i-j
	if p.Shape == kernel.LowerC && i+rows <= j || p.Shape == kernel.UpperC && j+cols <= i {
		return
	}
	block.Ahead = nil
	share := 0 // The first block prefetches all of Ahead, this much at each step in depth.
	if i+j == 0 && p.Ahead != nil {
		share = len(p.Ahead) / max(p.Depth, 1)
	}
	depth, _ := blockSize(p)
	for k := 0; k == 0 || k < p.Depth; k += depth { // With no depth, C is still scaled by Beta.
		block.Depth = min(depth, p.Depth-k)
		block.A, block.B = p.A.From(i, k), p.B.From(k, j)
		if share > 0 {
			block.Ahead = p.Ahead[k*share:][:block.Depth*share]
		}
		if needsPacking(&block) {
			kernel.MultiplyPacked(&block)
		} else {
			kernel.Multiply(&block)
		}
		block.Beta = 1
	}
}
