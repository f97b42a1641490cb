package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/discern/discern/internal/kernel"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
)

// leafRows is the most rows in a leaf of a tree. They fill whole tiles of a product,
// and an odd number of cache lines.
const leafRows = 120

// A tree is a k-d tree that is searched for many queries at once. In few
// dimensions it prunes nearly every leaf. In many it prunes none, and becomes
// an exhaustive search by matrix products.
type tree struct {
	points *matrix.Dense

	column    int // a branch splits on points[column] < cut
	cut       float64
	low, high *tree

	members []int         // a leaf's rows of points
	columns *matrix.Dense // those rows, transposed
	squares []float64     // their squared lengths
	largest float64       // of squares
}

func newTree(points *matrix.Dense) *tree {
	members := make([]int, points.Rows())
	for i := range members {
		members[i] = i
	}
	return grow(points, members)
}

func grow(points *matrix.Dense, members []int) *tree {
	t := &tree{points: points}
	if len(members) <= leafRows {
		t.members = members
		t.columns = matrix.New(points.Cols(), len(members))
		t.squares = make([]float64, len(members))
		for i, row := range members {
			for j, value := range points.Row(row) {
				t.columns.Set(j, i, value)
				t.squares[i] += value * value
			}
		}
		t.largest = slices.Max(t.squares)
		return t
	}
	t.column = widestColumn(points, members)
	half := (len(members)/2 + leafRows/2) / leafRows * leafRows // Fill the leaves.
	t.cut = split(points, t.column, members, half)
	parts, children := [2][]int{members[:half], members[half:]}, [2]**tree{&t.low, &t.high}
	parallel.IfWorth(2, 200*float64(len(members)), func(side int) { *children[side] = grow(points, parts[side]) })
	return t
}

// split reorders the members by Hoare's selection so that none before the given
// place is above the one there in the column, and none after it below. It
// returns that one's value.
func split(points *matrix.Dense, column int, members []int, place int) float64 {
	keys := make([]float64, len(members))
	for i, row := range members {
		keys[i] = points.At(row, column)
	}
	random := rand.NewPCG(1, 1) // Random pivots, so that no order of rows is slow.
	for lo, hi := 0, len(keys)-1; lo < hi; {
		pivot, i, j := keys[lo+int(random.Uint64()%uint64(hi-lo+1))], lo, hi
		for i <= j {
			for keys[i] < pivot {
				i++
			}
			for keys[j] > pivot {
				j--
			}
			if i <= j {
				keys[i], keys[j], members[i], members[j] = keys[j], keys[i], members[j], members[i]
				i, j = i+1, j-1
			}
		}
		if place > j {
			lo = i
		}
		if place < i {
			hi = j
		}
	}
	return keys[place]
}

// widestColumn returns the column that varies most in a sample of the members.
func widestColumn(points *matrix.Dense, members []int) int {
	spread := make([]float64, points.Cols())
	stride := len(members) / 32
	for i := stride; i < len(members); i += stride {
		previous := points.Row(members[i-stride])
		for j, value := range points.Row(members[i]) {
			spread[j] += math.Abs(value - previous[j])
		}
	}
	return max(0, slices.Index(spread, slices.Max(spread)))
}

// A hunt is one search of a tree.
type hunt struct {
	queries *matrix.Dense
	squares []float64 // the queries' squared lengths
	reach   []float64 // how far each still looks
	home    []*tree   // the leaf that each falls in
	offer   func(query, row int, distance float64) (reach float64)
}

// search offers to each query every row within its reach, a squared distance
// that starts infinite and is then what offer last returned for that query.
func (t *tree) search(queries *matrix.Dense, offer func(query, row int, distance float64) (reach float64)) {
	count := queries.Rows()
	h := &hunt{queries, make([]float64, count), slices.Repeat([]float64{math.Inf(1)}, count),
		make([]*tree, count), offer}
	matrix.RowSquares(h.squares, queries)
	// A query's own leaf comes first, since it shortens the reach most.
	active := make([]int32, 0, 4*count)
	for q := range count {
		if !(h.squares[q] < math.Inf(1)) {
			continue // Such a row is equally far from all.
		}
		leaf := t
		for leaf.members == nil {
			if queries.At(q, leaf.column) < leaf.cut {
				leaf = leaf.low
			} else {
				leaf = leaf.high
			}
		}
		active = append(active, int32(q))
		h.scan(leaf, active[len(active)-1:])
		h.home[q] = leaf
	}
	if t.members == nil {
		h.descend(t, active)
	}
}

// descend visits the children of t with the queries that can reach them.
func (h *hunt) descend(t *tree, active []int32) {
	for side, child := range [2]*tree{t.low, t.high} {
		near := active[len(active):] // Spare capacity serves as the stack.
		for _, q := range active {
			gap := (h.queries.At(int(q), t.column) - t.cut) * float64(1-2*side)
			if h.home[q] != child && (gap <= 0 || gap*gap <= h.reach[q]) {
				near = append(near, q)
			}
		}
		switch {
		case len(near) == 0:
		case child.members == nil:
			h.descend(child, near)
		default:
			h.scan(child, near)
		}
	}
}

// scan sifts a leaf by ‖x‖² + ‖y‖² - 2x·y, which is fast but cancels, and
// measures the rows that pass directly.
func (h *hunt) scan(leaf *tree, active []int32) {
	count, d, size := len(active), h.queries.Cols(), len(leaf.members)
	var loan kernel.Loan
	queries := matrix.FromStrided(loan.Matrix(count, d))
	defer loan.Release()
	var more kernel.Loan
	products := matrix.FromStrided(more.Matrix(count, size))
	defer more.Release()
	matrix.Standardize(&queries, h.queries, active, nil, nil)
	matrix.Product(&products, -2, &queries, matrix.Plain, leaf.columns, matrix.Plain, 0)
	for i, q := range active {
		offset := 1e-12*(h.squares[q]+leaf.largest) - h.squares[q]
		for j := 0; j < size; j++ {
			if j += firstWithin(products.Row(i)[j:], leaf.squares[j:], h.reach[q]+offset); j < size {
				row := leaf.members[j]
				h.reach[q] = h.offer(int(q), row, squaredDistance(queries.Row(i), leaf.points.Row(row)))
			}
		}
	}
}

// firstWithin returns the first j with x[j] + y[j] ≤ limit, or else the length of x.
func firstWithin(x, y []float64, limit float64) int {
	y = y[:len(x)]
	for j, value := range x {
		if value+y[j] <= limit {
			return j
		}
	}
	return len(x)
}

func squaredDistance(x, y []float64) (sum float64) {
	for j, value := range x {
		sum += (value - y[j]) * (value - y[j])
	}
	return sum
}
