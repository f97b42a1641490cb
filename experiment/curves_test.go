package experiment_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// For two classes with one covariance, D apart in n dimensions, the linear rule fitted to m rows of each
// errs by more than Φ(-D/2). Okamoto (1963) gives the excess to first order in 1/m.
func TestLinearCurveFollowsOkamoto(t *testing.T) {
	const n, distance, each = 4, 2.0, 100
	classes := must(stats.NewClasses([]float64{1, 1}, [][]float64{{1e6, 0, 0, 0}, {1e6 + distance, 0, 0, 0}},
		[]*matrix.Dense{matrix.Identity(n), matrix.Identity(n)}))
	r := must(experiment.Paper(t.Context(), experiment.PaperOptions{
		Gaussians: classes, Reducers: []string{"fd"}, Classifiers: []string{"linear"}, TrainSizes: []int{2 * each},
		Replicates: 1000,
	}))
	density := math.Exp(-distance*distance/8) / math.Sqrt(2*math.Pi)
	excess := density * ((distance/8+(n-1)/(2*distance))/each + (n-1)*distance/4/(2*each-2))
	p := r.Curves[0]
	near(t, "the known error", p.KnownError, special.NormalTail(distance/2), 1e-9)
	near(t, "the fitted error", p.Error, p.KnownError+excess, float64(p.High-p.Low)) // four standard errors
	if width := float64(p.High - p.Low); width > excess/5 {
		t.Errorf("the interval is %v wide, for an excess of %v", width, excess)
	}
}

// Class 2 is far wider along the last column, and the means are close along the first.
func TestLDOvertakesFD(t *testing.T) {
	wide := matrix.Diagonal([]float64{1, 1, 1, 1, 1, 25})
	classes := must(stats.NewClasses([]float64{1, 1}, [][]float64{make([]float64, 6), {1, 0, 0, 0, 0, 0}},
		[]*matrix.Dense{matrix.Identity(6), wide}))
	r := must(experiment.Paper(t.Context(), experiment.PaperOptions{
		Gaussians: classes, Classifiers: []string{"quadratic"}, TrainSizes: []int{20_000, 4, 100}, Replicates: 20,
	}))
	if c := r.Crossings[0]; len(r.Crossings) != 1 || c.Winner != "ld" || c.TrainSize != 100 {
		t.Errorf("crossings %+v; want LD ahead from 100 rows", r.Crossings)
	}
	for curve := range slices.Chunk(r.Curves, 3) {
		if curve[0].TrainSize != 4 || !(curve[0].Error > curve[1].Error && curve[1].Error > curve[2].Error) {
			t.Errorf("the curve does not fall: %+v", curve)
		}
		near(t, "the curve's end", curve[2].Error, curve[2].KnownError, 0.001)
		near(t, "its limit", curve[2].KnownError, r.Replicates.Mean[curve[2].Reducer+"_quadratic"], 1e-12)
	}
}

func TestEachDimensionIsAsItWouldBeAlone(t *testing.T) {
	o := experiment.PaperOptions{
		Shares: []float64{2, 1, 1}, Sizes: []int{4, 6}, Dims: []int{3, 1}, TrainSizes: []int{30}, Replicates: 2, Samples: 500,
	}
	text := func(value any) string { return string(must(json.Marshal(value))) }
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	both := must(experiment.Paper(t.Context(), o))
	runtime.GOMAXPROCS(1)
	o.Dims, o.Dim = nil, 3
	alone, third := must(experiment.Paper(t.Context(), o)), both.OtherDims[0]
	if text(alone.Replicates) != text(third.Replicates) || text(alone.Curves) != text(both.Curves[4:]) {
		t.Errorf("alone:\n%s\nbeside another:\n%s", text(alone), text(both))
	}
	if third.Axes["fd"] != 2 || third.Axes["ld"] != 3 || !strings.Contains(third.Conclusions[0], "FD on 2 axes") {
		t.Errorf("axes %v, conclusions %q", third.Axes, third.Conclusions)
	}
	if len(both.Problems) != 2*2*2*2 || !slices.Equal(both.Problems[0].Shares, []float64{0.5, 0.25, 0.25}) {
		t.Errorf("%d problems, of which the first is %+v", len(both.Problems), both.Problems[0])
	}
}

func init() {
	linear := must(classify.Lookup("linear"))
	classify.Register(classify.Method{
		Name: "hungry",
		Train: func(ctx context.Context, t *classify.Training) (classify.Classifier, error) {
			if sizes := t.Classes.Sizes(); sizes != nil && sizes[0] < 10 {
				return nil, errors.New("too few rows")
			}
			return linear.Train(ctx, t)
		},
	})
}

func TestACurveStartsWhereItsMethodCan(t *testing.T) {
	r := must(experiment.Paper(t.Context(), experiment.PaperOptions{
		Sizes: []int{3}, Classifiers: []string{"hungry"}, TrainSizes: []int{8, 100}, Replicates: 3, Samples: 100,
	}))
	if p := r.Curves[0]; p.Failed != 3 || p.Reason != "hungry: too few rows" || !math.IsNaN(float64(p.Error)) {
		t.Errorf("at 8 rows: %+v", p)
	}
	if p := r.Curves[1]; p.Failed != 0 || !(p.Error > 0 && p.Error < 0.5) {
		t.Errorf("at 100 rows: %+v", p)
	}
}

func TestMeansOnALineGiveFDOneAxis(t *testing.T) {
	spread := matrix.Identity(2)
	classes := must(stats.NewClasses([]float64{1, 1, 1}, [][]float64{{0, 0}, {1, 1}, {2, 2}},
		[]*matrix.Dense{spread, spread, spread}))
	r := must(experiment.Paper(t.Context(), experiment.PaperOptions{Gaussians: classes, Dim: 2, Replicates: 1}))
	if r.Axes["fd"] != 1 {
		t.Errorf("axes %v", r.Axes)
	}
	near(t, "the error", r.Replicates.Mean["fd_linear"], 4.0/3*special.NormalTail(math.Sqrt2/2), 1e-12)
}

func BenchmarkLearningCurves(b *testing.B) {
	for b.Loop() {
		must(experiment.Paper(b.Context(), experiment.PaperOptions{TrainSizes: []int{50, 100, 200, 500, 1000, 2000}}))
	}
}
