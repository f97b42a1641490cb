// Package kernel holds the few inner loops that carry the library's arithmetic.
//
// Each has a form in plain Go, which is always compiled and is its specification.
// Forms in assembly, for AVX2 with FMA, AVX-512 and NEON, differ from it only in
// rounding. The best one that the processor has is chosen at start. The
// environment variable DISCERN_KERNELS can name a lesser one, and the build tag
// purego leaves out all assembly.
//
// The exported functions check their bounds before they enter assembly. Assembly
// cannot be preempted, so each call into it covers a tile or a few rows.
package kernel

import "os"

// The methods of portable are the kernels in plain Go.
type portable struct{}

// A form is one implementation of all the kernels. An architecture that has assembly
// for a kernel overrides that method, in its dispatch file.
type form struct {
	portable
	name string
	// The largest block of a product that fits the registers. tileRows is a
	// power of two.
	tileRows, tileCols int
}

var (
	plain  = &form{name: "go", tileRows: 2, tileCols: 3}
	forms  = append([]*form{plain}, vectorForms()...) // from slowest to fastest
	active = choose(os.Getenv("DISCERN_KERNELS"))
)

func choose(name string) *form {
	for _, f := range forms {
		if f.name == name {
			return f
		}
	}
	return forms[len(forms)-1]
}

// Name returns the form in use: "go", "avx2", "avx512" or "neon".
func Name() string { return active.name }

// Each runs f once under each form that the processor has. It is for tests, and
// nothing outside f may use a kernel meanwhile.
func Each(f func(name string)) {
	defer func(before *form) { active = before }(active)
	for _, active = range forms {
		f(active.name)
	}
}

// A Grid places a matrix in a slice: the element in row i and column j is
// Data[i*RowStep+j*ColStep]. Neither step is negative.
type Grid struct {
	Data             []float64
	RowStep, ColStep int
}

// From returns the grid that starts at row i and column j of g.
func (g Grid) From(i, j int) Grid {
	return Grid{g.Data[min(i*g.RowStep+j*g.ColStep, len(g.Data)):], g.RowStep, g.ColStep}
}

// need panics unless g holds a matrix of the given shape.
func (g *Grid) need(rows, cols int) {
	if rows > 0 && cols > 0 && (g.RowStep|g.ColStep < 0 || (rows-1)*g.RowStep+(cols-1)*g.ColStep >= len(g.Data)) {
		panic("kernel: a matrix does not fit its slice")
	}
}

// needRows is need for a kernel that takes each row as one run of memory.
func (g *Grid) needRows(rows, cols int) {
	if g.ColStep != 1 {
		panic("kernel: a row is not contiguous")
	}
	g.need(rows, cols)
}

func (g *Grid) row(i, cols int) []float64 { return g.Data[i*g.RowStep:][:cols] }
