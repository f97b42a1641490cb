package classifytest

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats/statstest"
)

func TestBuiltInsPass(t *testing.T) {
	for _, name := range classify.Names() {
		if err := TestMethod(t.Context(), statstest.Must(classify.Lookup(name))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type scoreFunc func(scores, rows *matrix.Dense)

func (f scoreFunc) Score(scores, rows *matrix.Dense) { f(scores, rows) }

var sound = statstest.Must(classify.Lookup("quadratic"))

// scoring returns a method that is sound but for how it scores.
func scoring(score func(sound classify.Classifier, scores, rows *matrix.Dense)) classify.Method {
	return classify.Method{Train: func(ctx context.Context, t *classify.Training) (classify.Classifier, error) {
		c, err := sound.Train(ctx, t)
		return scoreFunc(func(scores, rows *matrix.Dense) { score(c, scores, rows) }), err
	}}
}

// afterwards returns a method that scores soundly, and then does damage.
func afterwards(damage func(scores, rows *matrix.Dense)) classify.Method {
	return scoring(func(c classify.Classifier, scores, rows *matrix.Dense) {
		c.Score(scores, rows)
		damage(scores, rows)
	})
}

func decoding(decode func(s classify.State, classes, dim int) (classify.Classifier, error)) classify.Method {
	return classify.Method{Train: sound.Train, Decode: decode}
}

// sharingScratch returns a method whose calls of Score share one scratch
// matrix. An atomic holds it, so that the race detector leaves the fault to the
// check, and each call makes way for the others before it reads it back.
func sharingScratch() classify.Method {
	var scratch atomic.Pointer[matrix.Dense]
	return scoring(func(c classify.Classifier, scores, rows *matrix.Dense) {
		scratch.Store(rows)
		for range 20 {
			runtime.Gosched()
		}
		c.Score(scores, scratch.Load())
	})
}

func TestEachCheckCanFail(t *testing.T) {
	covered := map[string]bool{}
	for _, test := range []struct {
		check, cause string
		method       classify.Method
	}{
		{"training", "panic", classify.Method{}},
		{"training", "neither", classify.Method{Train: func(context.Context, *classify.Training) (classify.Classifier, error) { return nil, nil }}},
		{"shapes", "panic", afterwards(func(_, rows *matrix.Dense) { rows.Row(0) })},
		{"shapes", "not cleared", scoring(func(c classify.Classifier, scores, rows *matrix.Dense) {
			old := scores.Clone()
			c.Score(scores, rows)
			scores.AddScaled(1, old)
		})},
		{"finite scores", "infinite", afterwards(func(scores, _ *matrix.Dense) {
			for i := range scores.Rows() {
				scores.Set(i, 0, math.Log(math.Exp(scores.At(i, 0))))
			}
		})},
		{"accuracy", "wrong class", afterwards(func(scores, _ *matrix.Dense) { scores.Scale(-1) })},
		{"batch equals single row", "in place of", afterwards(func(scores, rows *matrix.Dense) { scores.Scale(1 / float64(rows.Rows())) })},
		{"inputs unchanged", "scored rows", afterwards(func(_, rows *matrix.Dense) { rows.Zero() })},
		{"inputs unchanged", "training data", classify.Method{Train: func(ctx context.Context, t *classify.Training) (classify.Classifier, error) {
			slices.Sort(statstest.Must(t.Rows()).Class)
			return sound.Train(ctx, t)
		}}},
		{"concurrent use", "in place of", sharingScratch()},
		{"save and load", "no Encode", classify.Method{Train: afterwards(func(_, _ *matrix.Dense) {}).Train, Decode: sound.Decode}},
		{"save and load", "empty state", decoding(func(classify.State, int, int) (classify.Classifier, error) { return nil, nil })},
		{"save and load", "other dimensions", decoding(func(s classify.State, classes, dim int) (classify.Classifier, error) {
			if s["means"] != nil {
				dim = s["means"].Cols()
			}
			return sound.Decode(s, classes, dim)
		})},
		{"save and load", "in place of", decoding(func(s classify.State, classes, dim int) (classify.Classifier, error) {
			s["offsets"] = matrix.New(1, classes)
			return sound.Decode(s, classes, dim)
		})},
	} {
		covered[test.check] = true
		err := TestMethod(t.Context(), test.method)
		var failure *Failure
		if !errors.As(err, &failure) || !slices.ContainsFunc(strings.Split(err.Error(), "\n"), func(line string) bool {
			return strings.HasPrefix(line, test.check+": ") && strings.Contains(line, test.cause)
		}) {
			t.Errorf("want %s to fail with %q, got: %v", test.check, test.cause, err)
		}
	}
	for _, c := range checks {
		if !covered[c.Name] {
			t.Errorf("no broken classifier for %s", c.Name)
		}
	}
}
