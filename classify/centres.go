package classify

import (
	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/matrix"
)

// centres are the points of a kernel expansion, laid out for measuring to many at once.
type centres struct {
	count, dim int
	// For the Manhattan distance, panels holds the points as [kernel.Manhattan] takes them.
	// For the Euclidean one, strips have the column (-2z, 1, ‖z‖²) for each point z. Its product
	// with the row (x, ‖x‖², 1) is ‖x - z‖².
	panels []float64
	strips []*matrix.Dense
}

// A strip has so many columns: whole tiles of a product, and few enough to stay in the fastest cache.
const stripWidth = 24

// aligned is a number of centres that fills whole strips and whole panels.
const aligned = 96

// belowRounding shortens squared lengths by more than a product's rounding error, so that a
// point's squared distance to itself comes out at most 0. Its root would magnify any excess.
const belowRounding = 1 - 0x1p-46

func newCentres(points *matrix.Dense, manhattan bool) *centres {
	c := &centres{count: points.Rows(), dim: points.Cols()}
	if manhattan {
		c.panels = make([]float64, inPanels(c.count)*c.dim)
		for i := range c.count {
			for j, value := range points.Row(i) {
				c.panels[(i/kernel.Panel*c.dim+j)*kernel.Panel+i%kernel.Panel] = value
			}
		}
		return c
	}
	rows := matrix.New(c.count, c.dim+2)
	for i := range c.count {
		matrix.Axpy(-2, points.Row(i), rows.Row(i)[:c.dim])
		rows.Set(i, c.dim, 1)
		rows.Set(i, c.dim+1, belowRounding*matrix.Dot(points.Row(i), points.Row(i)))
	}
	for first := 0; first < c.count; first += stripWidth {
		c.strips = append(c.strips, rows.View(first, 0, min(stripWidth, c.count-first), c.dim+2).Transpose())
	}
	return c
}

// inPanels rounds a number of points up to whole panels.
func inPanels(count int) int { return (count + kernel.Panel - 1) / kernel.Panel * kernel.Panel }

// A block is borrowed room for a matrix with a column for each of some centres.
type block struct {
	matrix.Dense
	grid kernel.Grid // the same values; each row goes on to the end of its last panel
	loan kernel.Loan
}

func (b *block) borrow(rows, cols int) {
	_, _, stride, data := b.loan.Matrix(rows, inPanels(cols))
	b.Dense, b.grid = matrix.FromStrided(rows, cols, stride, data), kernel.Grid{Data: data, RowStep: stride, ColStep: 1}
}

// part returns some of the rows, from a column on that starts a panel.
func (b *block) part(row, col, rows int) block {
	return block{Dense: *b.View(row, col, rows, b.Cols()-col), grid: b.grid.From(row, col)}
}

// measure writes the distance from each row to each centre from the first on, which
// is a multiple of aligned. A Euclidean distance is left squared.
func (c *centres) measure(dst *block, rows *matrix.Dense, first int) {
	var x block
	x.borrow(rows.Rows(), c.dim+2)
	defer x.loan.Release()
	x.View(0, 0, rows.Rows(), c.dim).CopyFrom(rows)
	if c.panels != nil {
		for at := 0; at < dst.Cols(); at += kernel.Panel {
			panel := c.panels[(first+at)*c.dim:][:kernel.Panel*c.dim]
			kernel.Manhattan(dst.grid.From(0, at), x.grid, rows.Rows(), panel)
		}
		return
	}
	for i := range rows.Rows() {
		x.Set(i, c.dim, belowRounding*matrix.Dot(rows.Row(i), rows.Row(i)))
		x.Set(i, c.dim+1, 1)
	}
	for at := 0; at < dst.Cols(); at += stripWidth {
		strip := c.strips[(first+at)/stripWidth]
		matrix.Product(dst.View(0, at, dst.Rows(), strip.Cols()), 1, &x.Dense, matrix.Plain, strip, matrix.Plain, 0)
	}
}

// similarities is measure for exp(-distance).
func (c *centres) similarities(dst *block, rows *matrix.Dense, first int) {
	c.measure(dst, rows, first)
	for i := range dst.Rows() {
		kernel.Decay(dst.Row(i), c.panels == nil)
	}
}
