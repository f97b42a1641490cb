package matrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
)

// Dense is a matrix stored row by row. The zero value has no rows and no columns.
type Dense struct {
	rows, cols int
	stride     int // from the start of one row to the start of the next
	data       []float64
	next       *Dense // see Precede
}

// New returns a matrix of zeros.
func New(rows, cols int) *Dense { return FromSlice(rows, cols, kernel.Zeros(rows*cols)) }

// FromSlice returns a matrix that shares data, which holds exactly its rows, one
// after another.
func FromSlice(rows, cols int, data []float64) *Dense {
	if rows|cols < 0 || float64(len(data)) != float64(rows)*float64(cols) { // an int could overflow
		panic(lengthError{rows, cols, len(data)})
	}
	return &Dense{rows, cols, cols, data, nil}
}

// FromStrided is [FromSlice] for rows that start stride values apart. It returns the
// matrix itself, so that a loop which wraps its own memory need not allocate.
func FromStrided(rows, cols, stride int, data []float64) Dense {
	if rows|cols < 0 || stride < cols ||
		rows > 0 && float64(len(data)) < float64(rows-1)*float64(stride)+float64(cols) {
		panic(lengthError{rows, cols, len(data)})
	}
	return Dense{rows, cols, stride, data, nil}
}

// FromRows returns a matrix that holds a copy of rows, all of one length.
func FromRows(rows [][]float64) *Dense {
	if len(rows) == 0 {
		return New(0, 0)
	}
	m := New(len(rows), len(rows[0]))
	for _, row := range rows {
		needLength("FromRows", row, m.cols)
	}
	parallel.Ranges(len(rows), 1+(1<<17)/max(1, m.cols), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(m.Row(i), rows[i])
		}
	})
	return m
}

// Identity returns the n×n identity matrix.
func Identity(n int) *Dense { return Diagonal(slices.Repeat([]float64{1}, n)) }

// Diagonal returns the square matrix with values on its diagonal.
func Diagonal(values []float64) *Dense {
	m := New(len(values), len(values))
	for i, v := range values {
		m.Set(i, i, v)
	}
	return m
}

// Rows returns the number of rows.
func (m *Dense) Rows() int { return m.rows }

// Cols returns the number of columns.
func (m *Dense) Cols() int { return m.cols }

// At returns the element in row i and column j.
func (m *Dense) At(i, j int) float64 { return m.Row(i)[j] }

// Set sets the element in row i and column j.
func (m *Dense) Set(i, j int, value float64) { m.Row(i)[j] = value }

// Row returns row i, which shares m's storage.
func (m *Dense) Row(i int) []float64 {
	if uint(i) >= uint(m.rows) {
		panic(rowError{i, m.rows})
	}
	return m.data[i*m.stride:][:m.cols:m.cols]
}

// View returns the rows×cols part of m that starts at row i and column j. It
// shares m's storage.
func (m *Dense) View(i, j, rows, cols int) *Dense {
	if i|j|rows|cols|(m.rows-i-rows)|(m.cols-j-cols) < 0 { // if any is negative
		panic(viewError{i, j, rows, cols, m.rows, m.cols})
	}
	return &Dense{rows, cols, m.stride, m.data[min(i*m.stride+j, len(m.data)):], nil}
}

// grid describes m to the kernels.
func (m *Dense) grid() kernel.Grid { return kernel.Grid{Data: m.data, RowStep: m.stride, ColStep: 1} }

// describe makes g describe op(m). For a small matrix, copying a Grid into place
// would take as long as the arithmetic.
func (m *Dense) describe(g *kernel.Grid, op Op) {
	g.Data, g.RowStep, g.ColStep = m.data, m.stride, 1
	if op == Transposed {
		g.RowStep, g.ColStep = 1, m.stride
	}
}

// Clone returns a copy of m.
func (m *Dense) Clone() *Dense {
	c := New(m.rows, m.cols)
	c.CopyFrom(m)
	return c
}

// CopyFrom copies src, which has the same shape and may be m, into m.
func (m *Dense) CopyFrom(src *Dense) {
	needShape("CopyFrom", src, m.rows, m.cols)
	Standardize(m, src, nil, nil, nil)
}

// Transpose returns a transposed copy of m.
func (m *Dense) Transpose() *Dense {
	t := New(m.cols, m.rows)
	kernel.Transpose(t.grid(), m.grid(), m.rows, m.cols)
	return t
}

// MirrorLower copies the lower triangle of a square matrix over the upper.
func (m *Dense) MirrorLower() {
	needShape("MirrorLower", m, m.rows, m.rows)
	g := m.grid()
	for first := 0; first < m.rows; first += kernel.Line {
		end := min(first+kernel.Line, m.rows)
		kernel.Transpose(g.From(0, first), g.From(first, 0), end-first, first)
		for i := first; i < end; i++ {
			for j := first; j < i; j++ {
				m.data[j*m.stride+i] = m.data[i*m.stride+j]
			}
		}
	}
}

// Select returns a copy of the listed rows and columns, in the order listed. A
// nil list stands for all.
func (m *Dense) Select(rows, cols []int) *Dense {
	height, width := m.rows, m.cols
	if rows != nil {
		height = len(rows)
	}
	if cols != nil {
		width = len(cols)
	}
	s := New(height, width)
	for i := range height {
		source := i
		if rows != nil {
			source = rows[i]
		}
		from, to := m.Row(source), s.Row(i)
		if cols == nil {
			copy(to, from)
		}
		for j, col := range cols {
			to[j] = from[col]
		}
	}
	return s
}

// Diag returns a copy of the diagonal.
func (m *Dense) Diag() []float64 {
	values := make([]float64, min(m.rows, m.cols))
	for i := range values {
		values[i] = m.At(i, i)
	}
	return values
}

// ToRows returns a copy of the rows.
func (m *Dense) ToRows() [][]float64 {
	c := m.Clone()
	rows := make([][]float64, m.rows)
	for i := range rows {
		rows[i] = c.Row(i)
	}
	return rows
}

// String formats m to six significant digits, one row a line.
func (m *Dense) String() string {
	lines := make([]string, m.rows)
	for i := range lines {
		lines[i] = fmt.Sprintf("%.6g", m.Row(i))
	}
	return strings.Join(lines, "\n")
}
