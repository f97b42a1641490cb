package experiment_test

import (
	"encoding/json"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/special"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// The wanted means come from 1,000 repeats in NumPy. Each tolerance is three
// standard errors, as the spread of single runs gives them.
func TestReplicatesAgreeWithNumPy(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	r := must(experiment.Paper(t.Context(), experiment.PaperOptions{}))
	within := func(i experiment.Interval) float64 {
		return 3 * float64(i.High-i.Low) / 3.92 * math.Sqrt(1.0/200+1.0/1000)
	}
	for key, want := range map[string]float64{
		"fd_quadratic": 0.298, "ld_quadratic": 0.117, "fd_linear": 0.305, "ld_linear": 0.371,
		"chernoff_fd": 0.138, "chernoff_ld": 0.778, "scaled_chernoff_fd": 1.17, "scaled_chernoff_ld": 6.60,
	} {
		near(t, key, r.Replicates.Mean[key], want, within(r.Replicates.Runs[key]))
	}
	for key, want := range map[string]float64{"quadratic": 0.41, "linear": 0.11, "chernoff": 0.49} {
		near(t, "mean ρ for "+key, r.Replicates.Spearman[key].Mean, want, within(r.Replicates.Spearman[key]))
	}
	near(t, "median δ", r.Replicates.MedianDelta, 0.57, 0.05)
	if len(r.Conclusions) < 4 || !strings.HasPrefix(r.Conclusions[0], "Holds: LD beats FD with the quadratic") {
		t.Errorf("conclusions %q", r.Conclusions)
	}
}

func TestPaperIsTheSameOnAnyNumberOfCores(t *testing.T) {
	run := func(seed uint64) string {
		o := experiment.PaperOptions{Seed: seed, Replicates: 3, Samples: 500, Sizes: []int{5, 10, 40}, Classifiers: []string{"quadratic", "knn"}}
		return string(must(json.Marshal(must(experiment.Paper(t.Context(), o)))))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := run(1)
	runtime.GOMAXPROCS(5)
	if run(1) != one {
		t.Error("five cores give another result than one")
	}
	if strings.Replace(run(2), `"seed":2`, `"seed":1`, 1) == one {
		t.Error("another seed gives the same result")
	}
}

// With one covariance and equal shares the least error is Φ(-D/2).
func TestPaperOnKnownGaussians(t *testing.T) {
	spread := matrix.Diagonal([]float64{1, 4})
	classes := must(stats.NewClasses([]float64{1, 1}, [][]float64{{0, 0}, {1.2, 3.2}}, []*matrix.Dense{spread, spread}))
	r := must(experiment.Paper(t.Context(), experiment.PaperOptions{
		Gaussians: classes, Reducers: []string{"chernoff", "none"}, Classifiers: []string{"linear", "knn"},
	}))
	figures, least := r.Rows[0].Figures, special.NormalTail(1)
	near(t, "the linear error", figures["chernoff_linear"], least, 0.015) // four standard errors
	near(t, "the distance", figures["chernoff_none"], 4.0/8, 1e-12)
	if knn := figures["none_knn"]; knn < least || knn > 1.3*least {
		t.Errorf("knn's error is %v; want a little above %v", knn, least)
	}
}
