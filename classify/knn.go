package classify

import (
	"context"
	"errors"
	"math"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// neighbours is how many rows vote.
const neighbours = 5

func init() {
	Register(Method{
		Name: "knn", Summary: "a vote among the 5 nearest rows; the model holds the training rows",
		Traits:    stats.Traits{Pooled: true, Columnwise: true},
		HoldsRows: true,
		Train:     trainKNN, Decode: decodeKNN,
	})
}

// knn takes a vote among the nearest rows by Euclidean distance. Rows that tie
// for the last place share it, so the order of the rows does not matter.
type knn struct {
	rows   *Rows
	shares []float64
	tree   *tree
}

func trainKNN(_ context.Context, t *Training) (Classifier, error) {
	rows, err := t.Rows()
	if err != nil {
		return nil, err
	}
	return newKNN(rows, t.Classes.Len()), nil
}

func newKNN(rows *Rows, classes int) *knn {
	shares, total := make([]float64, classes), 0.0
	for i, k := range rows.Class {
		shares[k] += rows.Weight[i]
		total += rows.Weight[i]
	}
	for k := range shares {
		shares[k] = max(shares[k]/total, 1e-300)
	}
	return &knn{rows, shares, newTree(rows.Values)}
}

func (c *knn) Votes() (*Rows, int) { return c.rows, neighbours }

// Score gives a class its votes, plus its share of one more so that no score is
// infinite.
func (c *knn) Score(scores, rows *matrix.Dense) {
	ballots := make([]ballot, rows.Rows())
	c.tree.search(rows, func(query, row int, distance float64) float64 {
		return ballots[query].add(voter{distance, c.rows.Class[row], c.rows.Weight[row]})
	})
	for i, b := range ballots {
		votes := scores.Row(i)
		b.count(votes)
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

// A ballot holds the nearest rows so far, nearest first.
type ballot []voter

// add offers a row, and returns the distance past which no row can matter.
func (b *ballot) add(v voter) (reach float64) {
	voters := *b
	for i, old := range voters {
		if old.class == v.class && math.Abs(old.distance-v.distance) <= 1e-6*tie*v.distance {
			voters[i].weight += v.weight // Repeated rows must not lengthen the list.
			return b.trim()
		}
	}
	voters = append(voters, v)
	for i := len(voters) - 1; i > 0 && voters[i].distance < voters[i-1].distance; i-- {
		voters[i], voters[i-1] = voters[i-1], voters[i]
	}
	*b = voters
	return b.trim()
}

func (b *ballot) trim() (reach float64) {
	reach, weight := math.Inf(1), 0.0
	for i, v := range *b {
		if v.distance > reach {
			*b = (*b)[:i]
			break
		}
		if weight += v.weight; weight >= neighbours*(1-1e-12) {
			reach = min(reach, v.distance*(1+tie))
		}
	}
	return reach
}

// count writes each class's votes. Nearer rows count a hair more, which
// settles a drawn vote.
func (b ballot) count(votes []float64) {
	clear(votes)
	left := float64(neighbours)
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
	return State{"rows": c.rows.Values, "classes and weights": labels}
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
	rows := &Rows{Values: values, Weight: labels.Row(1)}
	for i, k := range labels.Row(0) {
		if k < 0 || k >= float64(classes) || k != math.Trunc(k) || rows.Weight[i] <= 0 {
			return nil, errors.New("a row's class or weight is out of range")
		}
		rows.Class = append(rows.Class, int32(k))
	}
	return newKNN(rows, classes), nil
}
