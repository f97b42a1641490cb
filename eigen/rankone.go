package eigen

import (
	"fmt"
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// RankOne returns the count largest eigenpairs of diag(d) + z·zᵀ. The elements of d
// may come in any order. For a few pairs, the time grows like that of sorting d.
// Its errors are small beside the larger of the two terms.
func RankOne(d, z []float64, count int) (*Decomposition, error) {
	n := len(d)
	if len(z) != n || count < 0 || count > n {
		panic(fmt.Sprintf("eigen: RankOne cannot find %d pairs from %d and %d values", count, n, len(z)))
	}
	diagonal, column := matrix.FromSlice(1, n, d).Clone(), matrix.FromSlice(1, n, z).Clone()
	if !diagonal.Finite() || !column.Finite() {
		return nil, errHoldsNaN
	}
	size := max(math.Sqrt(min(diagonal.Norm(), math.MaxFloat64)), column.Norm())
	root := min(scaleTo(size, 0), 0x1p511) // of the scale, which must itself be finite
	diagonal.Scale(root * root)
	column.Scale(root)
	d, z = diagonal.Row(0), column.Row(0)

	var rotations []rotation
	kept, deflated := deflate(d, z, func(r rotation) { rotations = append(rotations, r) })
	values, solved := largestPairs(seq.Pick(d, kept), seq.Pick(z, kept), min(count, len(kept)))
	roots := len(values)
	values = append(values, seq.Pick(d, deflated)...)
	largest := ascending(nil, values)[len(values)-count:]

	vectors := matrix.New(count, n)
	for i, pair := range largest {
		row := vectors.Row(i)
		if pair >= roots {
			row[deflated[pair-roots]] = 1
		} else {
			for j, v := range solved.Row(pair) {
				row[kept[j]] = v
			}
		}
		for _, r := range slices.Backward(rotations) {
			row[r.i], row[r.j] = r.c*row[r.i]+r.s*row[r.j], r.c*row[r.j]-r.s*row[r.i]
		}
	}
	return sorted(seq.Pick(values, largest), vectors, root*root)
}

// largestPairs returns at least the count largest eigenpairs of a deflated problem.
// Roots that nearly coincide give orthogonal vectors only if all the roots are
// known, so in that rare case it finds them all.
func largestPairs(poles, weights []float64, count int) (values []float64, vectors *matrix.Dense) {
	k := len(poles)
	equation := solveSecular(poles, weights, count)
	vectors = matrix.New(count, k)
	equation.vectors(vectors, ascending(nil, poles))
	if count < k {
		overlap := matrix.MulT(vectors, vectors)
		overlap.AddDiagonal(-1)
		if overlap.Norm() > 8*float64(k)*ulp {
			return largestPairs(poles, weights, k)
		}
	}
	for _, root := range equation.roots {
		values = append(values, root.value())
	}
	return values, vectors
}

// A rotation replaces axes i and j by c·i − s·j and s·i + c·j.
type rotation struct {
	i, j int
	c, s float64
}

// deflate finds the axes that are eigenvectors of diag(d) + z·zᵀ already, to working
// precision: those where z is negligible, or can be made so by rotating two axes of
// nearly equal d (Dongarra and Sorensen, 1987). It updates d and z, and reports each
// rotation. The axes kept are in strictly ascending order of d.
func deflate(d, z []float64, rotate func(rotation)) (kept, deflated []int) {
	squares := kernel.Dot(z, z)
	size := max(squares, ulp)
	for _, v := range d {
		size = max(size, math.Abs(v))
	}
	tolerance, length := 2*ulp*size, math.Sqrt(squares)
	order := ascending(nil, d)
	kept = order[:0]
	for _, j := range order {
		if math.Abs(z[j])*length <= tolerance {
			deflated = append(deflated, j)
			continue
		}
		if len(kept) > 0 {
			i := kept[len(kept)-1]
			gap, both := d[j]-d[i], z[i]*z[i]+z[j]*z[j]
			if math.Abs(gap*z[i]*z[j]) <= tolerance*both {
				joint := math.Sqrt(both)
				c, s := z[j]/joint, z[i]/joint
				rotate(rotation{i, j, c, s})
				d[i], d[j] = d[i]+s*s*gap, max(d[j]-s*s*gap, d[i])
				z[i], z[j] = 0, joint
				kept, deflated = kept[:len(kept)-1], append(deflated, i)
			}
		}
		kept = append(kept, j)
	}
	return kept, deflated
}
