package stats

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
)

// maxBytes bounds the memory of one Moments, and of one set of class
// covariances: 4 GB, or 500 MB on a 32-bit machine.
const maxBytes = 5e8 + 3.5e9*(bits.UintSize/64)

// ErrTooLarge reports a table with too many rows and too many columns at once.
var ErrTooLarge = errors.New("the table is too large")

// Moments holds each class's weight, mean and scatter. A class keeps its rows
// until they outnumber the columns, so wide data never needs an n×n matrix.
//
// The result depends on the order of each class's rows, in its last bits, but
// not on how they were split among calls to Add, nor on the number of cores.
// The zero value is empty and ready to use.
type Moments struct {
	columns  int
	classes  []*tally
	diagonal bool // see NewVariances
}

// Columns returns the number of columns.
func (m *Moments) Columns() int { return m.columns }

// Len returns the number of classes, empty ones included.
func (m *Moments) Len() int { return len(m.classes) }

// Count returns the number of rows in class k.
func (m *Moments) Count(k int) int64 { return m.classes[k].count }

// Cases returns the sum of the counts of class k's rows.
func (m *Moments) Cases(k int) float64 {
	t := m.classes[k]
	return t.modes.cases + uncounted(t.masses)
}

// Weight returns the total weight of class k's rows.
func (m *Moments) Weight(k int) float64 { return m.classes[k].weight }

// Rows returns the number of rows in all classes.
func (m *Moments) Rows() int64 {
	var rows int64
	for _, t := range m.classes {
		rows += t.count
	}
	return rows
}

// TotalCases returns the sum of the counts of all rows.
func (m *Moments) TotalCases() (cases float64) {
	for k := range m.classes {
		cases += m.Cases(k)
	}
	return cases
}

// TotalWeight returns the weight of the rows in all classes.
func (m *Moments) TotalWeight() (weight float64) {
	for _, t := range m.classes {
		weight += t.weight
	}
	return weight
}

// Mean returns the mean of class k, or zeros if it is empty.
func (m *Moments) Mean(k int) []float64 { return m.classes[k].mean(m.columns) }

// WithinSquares returns each column's weighted sum of squares about the class means.
func (m *Moments) WithinSquares() []float64 {
	squares, offsets := make([]float64, m.columns), matrix.New(1, m.columns)
	for k, t := range m.classes {
		mean := m.Mean(k)
		if t.folded.count > 0 {
			for j, own := range diagonalOf(t.folded.scatter) {
				squares[j] += own + t.folded.weight*square(t.folded.mean[j]-mean[j])
			}
		}
		for i, mass := range t.masses {
			matrix.Standardize(offsets, t.heldRows(m.columns).View(i, 0, 1, m.columns), nil, mean, nil)
			matrix.Standardize(offsets, offsets, nil, nil, offsets.Row(0))
			matrix.Axpy(mass.weight, offsets.Row(0), squares)
		}
	}
	return squares
}

// Centre returns the mean of all the rows.
func (m *Moments) Centre() []float64 {
	mean, weight := make([]float64, m.columns), m.TotalWeight()
	for _, t := range m.classes {
		matrix.Axpy(t.weight/weight, t.mean(m.columns), mean)
	}
	return mean
}

// Add adds row i of rows to class[i], with the relative weight[i]. A nil weight means 1 for
// all; a negative class or a zero weight leaves the row out. Classes are made
// as they are named. If rows has more columns than earlier ones had, those
// count as zero in the new columns, as the indicator of a new category does.
func (m *Moments) Add(rows *matrix.Dense, class []int32, weight []float64) error {
	_, err := m.AddCases(rows, class, weight, nil)
	return err
}

// AddCases is [Moments.Add] for rows that each stand for count[i] cases, which
// together weigh weight[i]. A nil count means 1 for all. It also reports whether it
// saw every value to be finite, which costs nothing more. False is no proof that
// one is not.
func (m *Moments) AddCases(rows *matrix.Dense, class []int32, weight, count []float64) (finite bool, err error) {
	if len(class) != rows.Rows() || weight != nil && len(weight) != len(class) ||
		count != nil && len(count) != len(weight) ||
		rows.Cols() < m.columns {
		panic(fmt.Sprintf("stats: adding %d×%d rows with %d classes and %d weights to moments of %d columns",
			rows.Rows(), rows.Cols(), len(class), len(weight), m.columns))
	}
	for i, w := range weight {
		if !(w >= 0) || math.IsInf(w, 1) {
			return false, fmt.Errorf("row %d has the weight %v; weights must be finite and not negative", i+1, w)
		}
	}
	if slices.Contains(weight, 0) {
		class = slices.Clone(class)
		for i, w := range weight {
			if w == 0 {
				class[i] = -1
			}
		}
	}
	members := groupRows(class)
	defer members.release()
	m.grow(members.len())
	if err := m.checkRoom(rows.Cols(), members.count); err != nil {
		return false, err
	}
	if rows.Cols() > m.columns {
		m.widen(rows.Cols())
	}
	var massOf func(row int32) mass
	switch {
	case count != nil:
		massOf = func(row int32) mass { return mass{weight: weight[row], count: count[row]} }
	case weight != nil:
		massOf = func(row int32) mass { return mass{weight: weight[row], count: 1} }
	}
	arrivals := make([]arrival, members.len())
	for k := range arrivals {
		arrivals[k] = arrival{to: m.classes[k], rows: rows, index: members.of(k), mass: massOf}
	}
	return absorb(arrivals) && len(members.index) == len(class), nil
}

// Merge adds all the rows that the others have seen, class by class. All that are not
// empty must have the same columns.
func (m *Moments) Merge(others ...*Moments) error {
	m.reserve(others)
	for _, other := range others {
		if err := m.merge(other); err != nil {
			return err
		}
	}
	return nil
}

// reserve makes room at once for the rows that wide classes will go on holding.
func (m *Moments) reserve(others []*Moments) {
	var rows []int64
	columns := 0
	for _, other := range others {
		columns = max(columns, other.columns)
		rows = append(rows, make([]int64, max(0, other.Len()-len(rows)))...)
		for k, t := range other.classes {
			rows[k] += t.count
		}
	}
	if m.Rows() > 0 || CheckSize(rows, columns) != nil {
		return
	}
	m.grow(len(rows))
	for k, count := range rows {
		if count > 0 && count <= int64(columns) {
			m.classes[k].makeRoom(int(count) * columns)
		}
	}
}

func (m *Moments) merge(other *Moments) error {
	if m.Rows() == 0 && m.columns < other.columns {
		m.widen(other.columns)
	}
	m.grow(other.Len())
	if other.Rows() == 0 {
		return nil
	}
	if m.diagonal || other.diagonal {
		panic("stats: merging moments that have only variances")
	}
	if m.columns != other.columns {
		panic(fmt.Sprintf("stats: merging moments of %d and %d columns", m.columns, other.columns))
	}
	count := func(k int) int64 {
		if k < other.Len() {
			return other.Count(k)
		}
		return 0
	}
	if err := m.checkRoom(m.columns, count); err != nil {
		return err
	}
	arrivals := make([]arrival, other.Len())
	for k, from := range other.classes {
		if from.count == 0 {
			continue
		}
		to := m.classes[k]
		to.merge(&from.folded)
		to.modes.merge(&from.modes)
		arrivals[k] = arrival{
			to: to, rows: from.heldRows(m.columns), index: seq.UpTo(int32(len(from.masses))),
			mass: func(row int32) mass { return from.masses[row] },
		}
	}
	absorb(arrivals)
	return nil
}

// Plus returns the [Moments.Merge] of m and other, and leaves m as it is. It shares the
// classes that other lacks with m, so neither m nor the result may change afterwards.
func (m *Moments) Plus(other *Moments) (*Moments, error) {
	sum := &Moments{columns: m.columns, classes: slices.Clone(m.classes)}
	for k, t := range m.classes {
		if k < other.Len() && other.Count(k) > 0 {
			sum.classes[k] = t.selectColumns(m.columns, nil)
		}
	}
	if err := sum.Merge(other); err != nil {
		return nil, err
	}
	for k, t := range sum.classes[:other.Len()] {
		if other.Count(k) > 0 && t.folded.count > 0 { // The next sum then has no rows to copy.
			t.foldHeld(sum.columns)
		}
	}
	return sum, nil
}

// Select returns the moments of the given classes and columns, in that order.
// The index -1 gives an empty class or a column of zeros, and nil means all.
// If that changes nothing, Select returns m itself.
func (m *Moments) Select(classes, columns []int) *Moments {
	if classes == nil {
		classes = seq.UpTo(m.Len())
	}
	sameColumns := columns == nil || isSequence(columns, m.columns)
	if sameColumns && isSequence(classes, m.Len()) {
		return m
	}
	out := &Moments{columns: len(columns), classes: make([]*tally, len(classes)), diagonal: m.diagonal}
	if sameColumns {
		out.columns, columns = m.columns, nil
	}
	for i, k := range classes {
		out.classes[i] = &tally{diagonal: m.diagonal}
		if k >= 0 && k < m.Len() {
			out.classes[i] = m.classes[k].selectColumns(m.columns, columns)
		}
	}
	return out
}

// Compact folds waiting rows into the sums wherever that saves memory. It
// makes later merges cheaper.
func (m *Moments) Compact() {
	parallel.IfWorth(m.Len(), float64(m.Rows())*square(float64(m.columns)), func(k int) {
		if t := m.classes[k]; t.outgrown(m.columns) {
			t.foldHeld(m.columns)
		}
	})
}

// Bytes returns about how much memory the moments take.
func (m *Moments) Bytes() float64 {
	_, bytes := sizeOf(m.Len(), m.Count, m.columns)
	return bytes
}

// CheckSize returns an ErrTooLarge if classes with these numbers of rows would
// not fit in one Moments.
func CheckSize(counts []int64, columns int) error {
	rows, need := sizeOf(len(counts), func(k int) int64 { return counts[k] }, columns)
	return checkBytes(need, rows, columns)
}

// checkRoom refuses more rows if the moments would pass maxBytes with them.
func (m *Moments) checkRoom(columns int, more func(k int) int64) error {
	rows, need := sizeOf(m.Len(), func(k int) int64 { return m.Count(k) + more(k) }, columns)
	return checkBytes(need, rows, columns)
}

// sizeOf adds up the classes' rows, and the memory of their rows or scatter.
func sizeOf(classes int, count func(k int) int64, columns int) (rows int64, bytes float64) {
	for k := range classes {
		rows += count(k)
		bytes += 8 * float64(min(count(k), int64(columns))) * float64(columns)
	}
	return rows, bytes
}

func checkBytes(need float64, rows int64, columns int) error {
	if need <= maxBytes {
		return nil
	}
	return tooLarge(fmt.Sprintf("%d rows of %d columns", rows, columns), need, "fewer columns or fewer rows")
}

func tooLarge(what string, need float64, remedy string) error {
	return fmt.Errorf("%w: %s need %s of memory, and the limit is %s; use %s",
		ErrTooLarge, what, phrase.Bytes(need), phrase.Bytes(maxBytes), remedy)
}

func (m *Moments) grow(classes int) {
	for len(m.classes) < classes {
		m.classes = append(m.classes, &tally{diagonal: m.diagonal})
	}
}

// widen appends columns of zeros.
func (m *Moments) widen(columns int) {
	if m.Rows() > 0 {
		m.classes = m.Select(nil, seq.UpTo(columns)).classes
	}
	m.columns = columns
}

// Wide reports whether the columns outnumber the rows, all of which are held.
func (m *Moments) Wide() bool {
	for _, t := range m.classes {
		if t.folded.count > 0 {
			return false
		}
	}
	return m.Rows() < int64(m.columns)
}
