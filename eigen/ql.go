package eigen

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
)

// implicitQL solves a tridiagonal matrix of norm about 1 by the QL algorithm with
// Wilkinson's shift. The diagonal becomes the eigenvalues, in no order, and rows of
// the given width are multiplied by the matrix of eigenvectors. off holds the
// off-diagonal, and one unused element.
func implicitQL(diagonal, off []float64, rows kernel.Grid, width int) error {
	n := len(diagonal)
	var buffer [leafOrder]kernel.Rotation
	rotations := slices.Grow(buffer[:0], n)[:n]
	for first := range n {
		for iteration := 0; ; iteration++ {
			last := first // of the block that has not split off
			for last < n-1 && significant(off[last], diagonal[last], diagonal[last+1]) {
				last++
			}
			if last == first {
				break
			}
			if iteration == maxIterations {
				return ErrNoConvergence
			}
			top := first + chaseBulge(diagonal[first:last+1], off[first:last+1], rotations[first:last])
			kernel.RotateChain(rows.From(top, 0), width, rotations[top:last])
		}
	}
	return nil
}

// significant reports whether an element off the diagonal matters beside its neighbours
// on it. The first test nearly always settles that, as the norm is about 1.
func significant(off, above, below float64) bool {
	return off*off > 0x1p-90 || math.Abs(off) > ulp/2*(math.Abs(above)+math.Abs(below)+ulp)
}

// chaseBulge is one step of QL. It chases a bulge up from the bottom of the matrix,
// records the rotations, and returns the row that it reached. The recurrence is that
// of Bowdler, Martin, Reinsch and Wilkinson (1968), arranged so that the next
// division need not wait for the square root.
func chaseBulge(d, e []float64, rotations []kernel.Rotation) (top int) {
	last := len(rotations)
	half := (d[1] - d[0]) / 2
	shift := d[0] - e[0]*e[0]/(half+math.Copysign(math.Sqrt(half*half+e[0]*e[0]), half))
	c, s, sineSquared := 1.0, 1.0, 1.0
	g, p := d[last]-shift, 0.0
	for i := last - 1; i >= 0; i-- {
		bulge, b, below := s*e[i], c*e[i], d[i+1]-p
		squares := sineSquared*(e[i]*e[i]) + g*g
		if squares < 0x1p-900 { // the matrix has split by itself
			d[i+1], e[i+1], e[last] = below, 0, 0
			return i + 1
		}
		root, inverse := math.Sqrt(squares), 1/squares
		t := (d[i]-below)*bulge + 2*g*b
		c, s, sineSquared = g*inverse*root, bulge*inverse*root, bulge*bulge*inverse
		p, g = bulge*t*inverse, g*t*inverse-b
		d[i+1], e[i+1] = below+p, root
		rotations[i] = kernel.Rotation{Cos: c, Sin: s}
	}
	d[0], e[0], e[last] = d[0]-p, g, 0
	return 0
}
