package classifytest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/conformance"
	"github.com/discern/discern/matrix"
)

// score returns c's scores for a copy of the rows.
func (t *trial) score(c classify.Classifier, rows *matrix.Dense) *matrix.Dense {
	scores := matrix.New(rows.Rows(), t.classes)
	c.Score(scores, rows.Clone())
	return scores
}

// sameScores allows for rounding, and for a constant added to a row.
func sameScores(got, want *matrix.Dense) error {
	for i := range want.Rows() {
		g, w := got.Row(i), want.Row(i)
		size := 1 + got.View(i, 0, 1, len(g)).Norm() + want.View(i, 0, 1, len(w)).Norm()
		for k := range w {
			if !(math.Abs((g[k]-g[0])-(w[k]-w[0])) <= 1e-9*size) {
				return fmt.Errorf("a row's scores are %.6g in place of %.6g", g, w)
			}
		}
	}
	return nil
}

// filler stands where Score should not read.
const filler = 1e6

// framed returns a view into a larger matrix that is full of filler.
func framed(rows, cols int) *matrix.Dense {
	return matrix.FromSlice(rows+2, cols+2, slices.Repeat([]float64{filler}, (rows+2)*(cols+2))).View(1, 1, rows, cols)
}

func (t *trial) shapes() error {
	for _, count := range []int{0, 1, 3, t.rows.Rows()} {
		rows := framed(count, t.dim)
		rows.CopyFrom(t.rows.View(0, 0, count, t.dim))
		want := t.score(t.classifier, rows)
		scores := framed(count, t.classes)
		for i := range count {
			scores.Set(i, 0, -filler)
		}
		t.classifier.Score(scores, rows)
		if err := sameScores(scores, want); err != nil {
			return fmt.Errorf("given views, and scores that were not cleared, %w", err)
		}
	}
	return nil
}

func (t *trial) finite() error {
	for _, factor := range []float64{0, 1, 1e3, -1e6} {
		rows := t.rows.Clone()
		rows.Scale(factor)
		if !t.score(t.classifier, rows).Finite() {
			return fmt.Errorf("a score is NaN or infinite for rows like the training ones, times %g", factor)
		}
	}
	return nil
}

func (t *trial) accuracy() error {
	wrong := 0
	for i, scores := range t.score(t.classifier, t.rows).ToRows() {
		if slices.Index(scores, slices.Max(scores)) != int(t.class[i]) {
			wrong++
		}
	}
	if wrong > len(t.class)/10 {
		return fmt.Errorf("%d of %d rows went to the wrong class", wrong, len(t.class))
	}
	return nil
}

func (t *trial) singleRows() error {
	alone := matrix.New(t.rows.Rows(), t.classes)
	for i := range t.rows.Rows() {
		copy(alone.Row(i), t.score(t.classifier, t.rows.View(i, 0, 1, t.dim)).Row(0))
	}
	return sameScores(alone, t.score(t.classifier, t.rows))
}

func (t *trial) inputsUnchanged() error {
	rows := t.rows.Clone()
	t.classifier.Score(matrix.New(rows.Rows(), t.classes), rows)
	switch {
	case !slices.Equal(t.trainingData(), t.before):
		return errors.New("the training data changed")
	case !slices.Equal(flatten(rows), flatten(t.rows)):
		return errors.New("the scored rows changed")
	}
	return nil
}

// concurrent scores side by side first, so that lazy setup is also put to the
// test.
func (t *trial) concurrent() error {
	const workers, rounds = 4, 8
	part := func(i int) *matrix.Dense { return t.rows.View(i, 0, t.rows.Rows()-workers*rounds, t.dim) }
	got, errs := make([]*matrix.Dense, workers*rounds), make([]error, workers*rounds)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(got); i += workers {
				errs[i] = conformance.Guarded(func() error {
					got[i] = t.score(t.classifier, part(i))
					return nil
				})
			}
		})
	}
	group.Wait()
	for i, err := range errs {
		if err == nil {
			err = sameScores(got[i], t.score(t.classifier, part(i)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) saveAndLoad() error {
	if t.method.Decode == nil {
		return nil
	}
	encoder, ok := t.classifier.(classify.Encoder)
	if !ok {
		return errors.New("the method has Decode, but its classifier has no Encode")
	}
	state := classify.State{}
	for name, m := range encoder.Encode() {
		if m == nil || !m.Finite() {
			return fmt.Errorf("the matrix %q is nil or not finite", name)
		}
		state[name] = m.Clone()
	}
	if _, err := t.method.Decode(classify.State{}, t.classes, t.dim); err == nil {
		return errors.New("an empty state was accepted")
	}
	if _, err := t.method.Decode(state, t.classes, t.dim+3); err == nil {
		return errors.New("a state of other dimensions was accepted")
	}
	loaded, err := t.method.Decode(state, t.classes, t.dim)
	if err != nil {
		return err
	}
	return sameScores(t.score(loaded, t.rows), t.score(t.classifier, t.rows))
}
