package classify

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/discern/discern/internal/registry"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// maxNeighbours is the most rows that can vote.
const maxNeighbours = 500

func init() {
	Register(Method{
		Name: "knn", Summary: "a vote among the nearest rows; the model holds the training rows",
		Params: []Param{{
			Name: "k", Summary: "how many rows vote", Default: "5", Grid: []string{"1", "3", "5", "9", "15"},
			Check: checkNeighbours,
		}},
		Traits:    stats.Traits{Pooled: true, Columnwise: true},
		HoldsRows: true,
		Train:     trainKNN, Decode: decodeKNN,
	})
}

var checkNeighbours = registry.WholeNumber(1, maxNeighbours)

// knn takes a vote among the nearest rows by Euclidean distance. Rows that tie
// for the last place share it, so the order of the rows does not matter.
type knn struct {
	neighbours int
	rows       *Rows
	shares     []float64
	tree       *tree
}

func trainKNN(_ context.Context, t *Training) (Classifier, error) {
	neighbours, err := t.Settings.Int("k")
	if err != nil {
		return nil, err
	}
	rows, err := t.Rows()
	if err != nil {
		return nil, err
	}
	return newKNN(rows.distinct(), t.Classes.Len(), neighbours), nil
}

func newKNN(rows *Rows, classes, neighbours int) *knn {
	shares, total := make([]float64, classes), 0.0
	for i, k := range rows.Class {
		shares[k] += rows.Weight[i]
		total += rows.Weight[i]
	}
	for k := range shares {
		shares[k] = max(shares[k]/total, 1e-300)
	}
	return &knn{neighbours, rows, shares, newTree(rows.Values)}
}

func (c *knn) Votes() (*Rows, int) { return c.rows, c.neighbours }

// Score gives a class its votes, plus its share of one more so that no score is
// infinite.
func (c *knn) Score(scores, rows *matrix.Dense) {
	lists, k := make([]nearest, rows.Rows()), float64(c.neighbours)
	c.tree.search(rows, func(query, row int, distance float64) float64 {
		return lists[query].add(voter{distance, c.rows.Class[row], c.rows.Weight[row]}, k)
	})
	for i, b := range lists {
		votes := scores.Row(i)
		b.count(votes, k)
		for k, share := range c.shares {
			votes[k] = math.Log1p(votes[k] / share)
		}
	}
}

type voter struct {
	distance float64 // squared
	class    int32
	weight   float64
}

// tie is how close two squared distances are when only rounding parts them.
const tie = 1e-7

// nearest holds the nearest rows so far, nearest first.
type nearest []voter

// add offers a row, and returns the distance past which no row can matter.
func (b *nearest) add(v voter, neighbours float64) (reach float64) {
	voters := *b
	for i, old := range voters {
		if old.class == v.class && math.Abs(old.distance-v.distance) <= 1e-6*tie*v.distance {
			voters[i].weight += v.weight // Repeated rows must not lengthen the list.
			return b.trim(neighbours)
		}
	}
	voters = append(voters, v)
	for i := len(voters) - 1; i > 0 && voters[i].distance < voters[i-1].distance; i-- {
		voters[i], voters[i-1] = voters[i-1], voters[i]
	}
	*b = voters
	return b.trim(neighbours)
}

func (b *nearest) trim(neighbours float64) (reach float64) {
	reach, weight := math.Inf(1), 0.0
	for i, v := range *b {
		if v.distance > reach {
			*b = (*b)[:i]
			break
		}
		weight += v.weight
		if weight >= neighbours*(1-1e-12) {
			reach = min(reach, v.distance*(1+tie))
		}
	}
	return reach
}

// count writes each class's votes. Nearer rows count a hair more, which
// settles a drawn vote.
func (b nearest) count(votes []float64, neighbours float64) {
	clear(votes)
	left := neighbours
	for start, end := 0, 0; start < len(b) && left > 0; start = end {
		tied := b[start].weight
		for end = start + 1; end < len(b) && b[end].distance <= b[start].distance*(1+tie); end++ {
			tied += b[end].weight
		}
		taken := min(tied, left)
		worth := taken / tied * (1 + 1e-6*math.Exp(left-taken/2-neighbours))
		for _, v := range b[start:end] {
			votes[v.class] += v.weight * worth
		}
		left -= taken
	}
}

func (c *knn) Encode() State {
	labels := matrix.New(2, len(c.rows.Class))
	for i, k := range c.rows.Class {
		labels.Set(0, i, float64(k))
	}
	copy(labels.Row(1), c.rows.Weight)
	neighbours := matrix.FromRows([][]float64{{float64(c.neighbours)}})
	return State{"rows": c.rows.Values, "classes and weights": labels, "neighbours": neighbours}
}

func decodeKNN(s State, classes, dim int) (Classifier, error) {
	if s["rows"] == nil || s["rows"].Rows() == 0 {
		return nil, errors.New("it has no rows")
	}
	values, err := s.Matrix("rows", s["rows"].Rows(), dim)
	if err != nil {
		return nil, err
	}
	labels, err := s.Matrix("classes and weights", 2, values.Rows())
	if err != nil {
		return nil, err
	}
	neighbours := 5.0 // in model format 1, which did not store it
	if s["neighbours"] != nil {
		stored, err := s.Matrix("neighbours", 1, 1)
		if err != nil {
			return nil, err
		}
		neighbours = stored.At(0, 0)
	}
	if err := checkNeighbours(fmt.Sprint(neighbours)); err != nil {
		return nil, err
	}
	rows := &Rows{Values: values, Weight: labels.Row(1)}
	for i, k := range labels.Row(0) {
		if k < 0 || k >= float64(classes) || k != math.Trunc(k) || rows.Weight[i] <= 0 {
			return nil, errors.New("a row's class or weight is out of range")
		}
		rows.Class = append(rows.Class, int32(k))
	}
	return newKNN(rows, classes, int(neighbours)), nil
}
