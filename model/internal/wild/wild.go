// Package wild finds the few values, such as a sentinel 99999999 or a slipped decimal
// point, that would spoil a table's moments.
//
// A column's most outlying values, measured from their class's centre, are wild if
//
//   - they are few, and a minority of their class;
//   - they lie several times as far out as any other, and outside the range of all the others;
//   - they at least triple the column's variance within classes.
//
// The last can be told from the moments and a small sample, so a table that is well
// behaved is not read again.
package wild

import (
	"cmp"
	"math"
	"slices"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// A Search looks at some columns for wild values.
type Search struct {
	moments *stats.Moments
	columns []*column
	most    int // wild values in a column
}

// A column is the state of the search in one.
type column struct {
	feature int
	centres []float64 // of each class
	gap     float64   // how many times as far out as any other a wild value lies
	ratio   float64   // of its variance to that of the sample

	outliers  []cell  // the furthest out so far, furthest first
	low, high float64 // the range of the rest
	squares   float64 // their weighted sum of squares
}

type cell struct {
	value, distance, weight float64
	class                   int32
	where                   string
}

// NewSearch returns a search of those numeric features whose variance the sample does not
// account for, or nil if there are none. The batch is the sample's.
func NewSearch(b *dataset.Batch, m *stats.Moments, numeric []int) *Search {
	search := &Search{moments: m, most: int(min(max(m.Rows()/200, 3), 32))}
	squares := m.WithinSquares()
	members, means := make([][]int, m.Len()), make([][]float64, m.Len())
	for i, k := range b.Class {
		members[k] = append(members[k], i)
	}
	for k := range means {
		means[k] = m.Mean(k)
	}
	var distances []float64
	centres := make([]float64, m.Len())
	usual := usualSquares(b, means)
	for _, j := range numeric {
		if squares[j]/m.TotalWeight() < 1.6*usual[j] { // That spares most columns the sorting for medians.
			continue
		}
		distances = distances[:0]
		for k, rows := range members {
			first := len(distances)
			for _, i := range rows {
				if x := b.Values.At(i, j); !math.IsNaN(x) {
					distances = append(distances, x)
				}
			}
			centres[k] = centreOf(distances[first:], means[k][j])
			for i := first; i < len(distances); i++ {
				distances[i] = math.Abs(distances[i] - centres[k])
			}
		}
		if gap, ratio := suspicion(distances, squares[j]/m.TotalWeight(), m.Rows(), len(numeric)); gap > 0 {
			c := &column{feature: j, centres: slices.Clone(centres), gap: gap, ratio: ratio}
			search.columns = append(search.columns, c)
		}
	}
	search.restart()
	if int64(len(b.Class)) == m.Rows() { // The sample is the whole table.
		search.Add(b)
		search.columns = slices.DeleteFunc(search.columns, func(c *column) bool { return search.count(c) == 0 })
		search.restart()
	}
	if len(search.columns) == 0 {
		return nil
	}
	return search
}

// trimmed is how many of a sample's furthest values are left out of its usual spread.
const trimmed = 3

// usualSquares returns each column's mean square around the classes' means, without its furthest
// values. It is NaN for a column with gaps.
func usualSquares(b *dataset.Batch, means [][]float64) []float64 {
	sums, largest := make([]float64, b.Values.Cols()), make([][trimmed]float64, b.Values.Cols())
	parallel.Ranges(len(sums), 1024, func(lo, hi int) {
		for i, k := range b.Class {
			row, mean := b.Values.Row(i)[:hi], means[k][:hi]
			for j := lo; j < hi; j++ {
				square, top := (row[j]-mean[j])*(row[j]-mean[j]), &largest[j]
				for place := 0; place < trimmed && square > top[trimmed-1]; place++ {
					if square > top[place] {
						square, top[place] = top[place], square
					}
				}
				sums[j] += square
			}
		}
	})
	for j := range sums {
		sums[j] /= float64(len(b.Class))
	}
	return sums
}

// centreOf returns the median of some values, which it sorts, or the mean if they are too few.
func centreOf(values []float64, mean float64) float64 {
	if len(values) < 3 {
		return mean
	}
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// suspicion returns the gap that would make a column's values wild, or 0 if its variance
// leaves no room for any; and the ratio of that variance to the usual one. It takes a sample's
// distances from their centres, and reorders them.
func suspicion(distances []float64, variance float64, rows int64, columns int) (gap, ratio float64) {
	const fewest = 6
	if len(distances) < trimmed+fewest {
		return 0, 0
	}
	for range trimmed {
		last := len(distances) - 1
		distances[slices.Index(distances, slices.Max(distances))] = distances[last]
		distances = distances[:last]
	}
	zeros := 0
	for _, distance := range distances {
		if distance == 0 {
			zeros++
		}
	}
	switch {
	case 2*zeros > len(distances): // A column that is mostly one value has wide gaps by nature.
		gap = 1000
	case columns > 200: // So has one column or another, among many.
		gap = 100
	default:
		gap = 5
	}
	usual, reach := matrix.Dot(distances, distances)/float64(len(distances)), gap*slices.Max(distances)
	if reach == 0 || variance < 2*usual || 2*variance*float64(rows) < reach*reach {
		return 0, 0
	}
	return gap, variance / usual
}

func (s *Search) restart() {
	for _, c := range s.columns {
		c.outliers, c.squares = nil, 0
		c.low, c.high = math.Inf(1), math.Inf(-1)
	}
}

// Inflated returns the features whose variance is over so many times what the sample and the gap allow.
func (s *Search) Inflated(times float64) (features []int) {
	for _, c := range s.columns {
		if c.ratio > times*c.gap*c.gap {
			features = append(features, c.feature)
		}
	}
	return features
}

// Add takes in a batch, whose features and classes are in the schema's order.
func (s *Search) Add(b *dataset.Batch) error {
	for i, k := range b.Class {
		row, weight := b.Values.Row(i), b.WeightOf(i)
		for _, c := range s.columns {
			x := cell{
				value: row[c.feature], distance: math.Abs(row[c.feature] - c.centres[k]), weight: weight, class: k,
			}
			switch {
			case math.IsNaN(x.value):
			case len(c.outliers) > s.most && x.distance <= c.outliers[s.most].distance:
				c.addUsual(x)
			default:
				x.where = b.Where(i)
				c.addOutlier(x, s.most+1)
			}
		}
	}
	return nil
}

func (c *column) addUsual(x cell) {
	c.low, c.high = min(c.low, x.value), max(c.high, x.value)
	c.squares += x.weight * x.distance * x.distance
}

func (c *column) addOutlier(x cell, room int) {
	furtherFirst := func(a, b cell) int { return cmp.Compare(b.distance, a.distance) }
	place, _ := slices.BinarySearchFunc(c.outliers, x, furtherFirst)
	c.outliers = slices.Insert(c.outliers, place, x)
	if len(c.outliers) > room {
		c.addUsual(c.outliers[room])
		c.outliers = c.outliers[:room]
	}
}

// count returns how many of a column's outliers are wild. It moves the others to the rest.
func (s *Search) count(c *column) int {
	for len(c.outliers) > 1 {
		last := len(c.outliers) - 1
		next := c.outliers[last]
		c.addUsual(next)
		c.outliers = c.outliers[:last]
		if next.distance > 0 && c.outliers[last-1].distance >= c.gap*next.distance && s.areWild(c, next.distance) {
			return last
		}
	}
	return 0
}

// areWild judges outliers that lie past a gap, given the largest of the other distances.
func (s *Search) areWild(c *column, next float64) bool {
	squares, byClass := 0.0, map[int32]int64{}
	for _, x := range c.outliers {
		byClass[x.class]++
		others := s.moments.Count(int(x.class)) - byClass[x.class]
		if x.value >= c.low && x.value <= c.high || others <= byClass[x.class] {
			return false
		}
		// A few rows can lie close together by chance, about once in 10,000 by this factor.
		if x.distance < next*math.Pow(1e4, 1/float64(others-1)) {
			return false
		}
		squares += x.weight * x.distance * x.distance
	}
	return squares >= 2*c.squares
}

// A Fence holds the values of a feature that are not wild.
type Fence struct {
	Feature   int
	Low, High float64
	Places    []string // of the wild ones, such as "line 7 of iris.csv"
}

// Fences ends a search that has seen every row. There is a fence for each feature with wild values.
func (s *Search) Fences() (fences []Fence) {
	for _, c := range s.columns {
		if s.count(c) == 0 {
			continue
		}
		fence := Fence{Feature: c.feature, Low: c.low, High: c.high}
		for _, x := range c.outliers {
			fence.Places = append(fence.Places, x.where)
		}
		fences = append(fences, fence)
	}
	return fences
}
