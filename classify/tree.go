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
	column    int // a branch splits on points[column] < cut
	cut       float64
	low, high *tree

	members []int         // a leaf's rows of points
	columns *matrix.Dense // those rows, transposed
	offsets []float64     // their squared lengths, negated
	largest float64       // of the squared lengths
}

func newTree(points *matrix.Dense) *tree {
	members := make([]int, points.Rows())
	for i := range members {
		members[i] = i
	}
	return grow(points, members)
}

func grow(points *matrix.Dense, members []int) *tree {
	t := new(tree)
	if len(members) <= leafRows {
		t.members = members
		t.columns = matrix.New(points.Cols(), len(members))
		t.offsets = make([]float64, len(members))
		for i, row := range members {
			for j, value := range points.Row(row) {
				t.columns.Set(j, i, value)
				t.offsets[i] -= value * value
			}
		}
		t.largest = -slices.Min(t.offsets)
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

// A traversal is one search of a tree.
type traversal struct {
	queries *matrix.Dense
	squares []float64 // the queries' squared lengths
	reach   []float64 // how far each still looks
	home    []*tree   // the leaf that each falls in
	offer   func(query, row int, distance float64) (reach float64)

	chosen, products matrix.Dense // room for the queries that reach a leaf, and their products with its rows
	nearest          []int        // room for the row that each of those is nearest to
}

// search offers to each query every row within its reach, a squared distance
// that starts infinite and is then what offer last returned for that query.
func (t *tree) search(queries *matrix.Dense, offer func(query, row int, distance float64) (reach float64)) {
	count := queries.Rows()
	var loans [2]kernel.Loan
	defer loans[0].Release()
	defer loans[1].Release()
	s := &traversal{
		queries: queries, squares: make([]float64, count), reach: slices.Repeat([]float64{math.Inf(1)}, count),
		home: make([]*tree, count), offer: offer, nearest: make([]int, count),
		chosen:   matrix.FromStrided(loans[0].Matrix(count, queries.Cols())),
		products: matrix.FromStrided(loans[1].Matrix(count, leafRows)),
	}
	matrix.RowSquares(s.squares, queries)
	// A query's own leaf comes first, since it shortens the reach most.
	active := make([]int32, 0, 4*count)
	for q := range count {
		if !(s.squares[q] < math.Inf(1)) {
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
		s.scan(leaf, active[len(active)-1:])
		s.home[q] = leaf
	}
	if t.members == nil {
		s.descend(t, active)
	}
}

// descend visits the children of t with the queries that can reach them.
func (s *traversal) descend(t *tree, active []int32) {
	for side, child := range [2]*tree{t.low, t.high} {
		near := active[len(active):] // Spare capacity serves as the stack.
		for _, q := range active {
			gap := (s.queries.At(int(q), t.column) - t.cut) * float64(1-2*side)
			if s.home[q] != child && (gap <= 0 || gap*gap <= s.reach[q]) {
				near = append(near, q)
			}
		}
		switch {
		case len(near) == 0:
		case child.members == nil:
			s.descend(child, near)
		default:
			s.scan(child, near)
		}
	}
}

// scan filters a leaf by ‖x‖² + ‖y‖² - 2x·y, which is fast but cancels, and
// measures the rows that pass directly.
func (s *traversal) scan(leaf *tree, active []int32) {
	count, queries := len(active), s.queries
	if count < queries.Rows() {
		queries = s.chosen.View(0, 0, count, queries.Cols())
		matrix.Standardize(queries, s.queries, active, nil, nil)
	}
	products := s.products.View(0, 0, count, len(leaf.members))
	matrix.Product(products, 2, queries, matrix.Plain, leaf.columns, matrix.Plain, 0)
	finite := matrix.RowLargest(s.nearest[:count], products, leaf.offsets)
	for i, q := range active {
		row, nearest := products.Row(i), s.nearest[i]
		square := s.squares[q] - 1e-12*(s.squares[q]+leaf.largest)
		if finite && row[nearest]+leaf.offsets[nearest] < square-s.reach[q] {
			continue
		}
		for j := 0; j < len(row); j++ {
			j += firstAtLeast(row[j:], leaf.offsets[j:], square-s.reach[q])
			if j < len(row) {
				s.reach[q] = s.offer(int(q), leaf.members[j], leaf.squaredDistance(queries.Row(i), j))
			}
		}
	}
}

// firstAtLeast returns the first j with x[j] + y[j] ≥ limit, or else the length of x.
func firstAtLeast(x, y []float64, limit float64) int {
	y = y[:len(x)]
	for j, value := range x {
		if value+y[j] >= limit {
			return j
		}
	}
	return len(x)
}

// squaredDistance is that from x to one of a leaf's members.
func (t *tree) squaredDistance(x []float64, member int) (sum float64) {
	for j, value := range x {
		gap := value - t.columns.Row(j)[member]
		sum += gap * gap
	}
	return sum
}
