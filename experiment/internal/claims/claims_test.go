package claims

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

func mustPass(t *testing.T, o Options, checks int) *Result {
	t.Helper()
	result, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	if !result.Passed() || len(result.Checks) != checks {
		t.Errorf("want %d checks that pass, got %+v", checks, result.Checks)
	}
	return result
}

func TestClaimsHoldOnRandomProblems(t *testing.T) {
	for seed := range uint64(3) {
		mustPass(t, Options{Seed: seed}, len(claims))
	}
}

func TestClaimsHoldOnOwnClasses(t *testing.T) {
	random := synthetic.Seeded(1)
	four := synthetic.Classes(random, 4, 5)
	shear := matrix.FromRows([][]float64{{1, 1, 0}, {1, 1.001, 0}, {0, 0, 1}})
	identity := matrix.Identity(2)
	for name, test := range map[string]struct {
		classes *stats.Classes
		skipped int
	}{
		"four classes":   {four, 0},
		"mixed units":    {four.Project(matrix.Diagonal([]float64{1e-9, 1, 1e9, 1, 1e4}), nil), 0},
		"nearly a plane": {synthetic.Classes(random, 2, 3).Project(shear, nil), 0},
		"one dimension":  {synthetic.Classes(random, 2, 1), 0},
		"no decoder":     {synthetic.Classes(random, 5, 2), 2},
		"equal means": {statstest.Must(stats.NewClasses([]float64{1, 2}, [][]float64{{1, 1}, {1, 1}},
			[]*matrix.Dense{identity, synthetic.Covariance(random, 2)})), 5},
		"mean at the origin": {statstest.Must(stats.NewClasses([]float64{1, 1}, [][]float64{{0, 0}, {1, 0}},
			[]*matrix.Dense{identity, identity})), 0},
		"mean at the centre": {statstest.Must(stats.NewClasses([]float64{1, 1, 1}, [][]float64{{-1, 0}, {0, 0}, {1, 0}},
			[]*matrix.Dense{identity, identity, identity})), 2},
	} {
		t.Run(name, func(t *testing.T) {
			mustPass(t, Options{Gaussians: test.classes}, len(claims)-test.skipped)
		})
	}
}

func TestRunRefuses(t *testing.T) {
	if _, err := Run(t.Context(), Options{Problems: -1}); err == nil {
		t.Error("took a negative number of problems")
	}
	flat := synthetic.Classes(synthetic.Seeded(1), 2, 2).Project(matrix.FromRows([][]float64{{1, 1}, {1, 1 + 1e-6}}), nil)
	if _, err := Run(t.Context(), Options{Gaussians: flat}); !errors.Is(err, stats.ErrSingular) {
		t.Errorf("nearly singular classes gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

// faults are mistakes in the library, with the checks that each must fail.
var faults = []struct {
	plant  func(r *library)
	checks []string
}{
	{func(r *library) {
		r.diagonalize = func(a, b *stats.Gaussian) (*stats.Diagonal, error) { return stats.Diagonalize(b, a) }
	}, []string{"Lemma 1", "Lemma 2", "Conjecture 1", "Corollary 2", "Equations 14, 15"}},
	{func(r *library) { r.ld = reduce.PCA }, []string{"Way back", "LD = FD"}},
	{func(r *library) { r.criterionLD = reduce.CriterionFD }, []string{"Theorem 1", "Corollary 3"}},
	{func(r *library) {
		r.criterionLD = func(c *stats.Classes, axes *matrix.Dense) (float64, error) {
			j, err := reduce.CriterionLD(c, axes)
			return j * c.Shares()[0] / c.Shares()[1], err
		}
	}, []string{"Corollary 1"}},
	{func(r *library) {
		r.chernoff = func(a, b *stats.Gaussian, beta float64) (float64, error) { return stats.Chernoff(a, b, 1-beta) }
	}, []string{"Equation 16"}},
	{func(r *library) { // The scale of the first paper's Table 2.
		r.chernoff = func(a, b *stats.Gaussian, beta float64) (float64, error) {
			k, err := stats.Chernoff(a, b, beta)
			return 2 * k / (beta * (1 - beta)), err
		}
	}, []string{"Chernoff bound"}},
	{func(r *library) { r.fd = reduce.LD }, []string{"Optimal decoder", "Capacity", "Greatest capacity"}},
	{func(r *library) {
		r.channel = func(c *stats.Classes) *reduce.Channel {
			channel := reduce.NewChannel(c)
			channel.Origin = c.Centre()
			return channel
		}
	}, []string{"Decoder h"}},
	{func(r *library) {
		r.criterionLD = func(*stats.Classes, *matrix.Dense) (float64, error) { return math.NaN(), nil }
	}, []string{"Theorem 1"}},
}

func TestChecksCanFail(t *testing.T) {
	failed := map[string]bool{}
	for _, fault := range faults {
		faulty := realLibrary
		fault.plant(&faulty)
		result := statstest.Must(faulty.run(t.Context(), Options{Problems: 10}))
		if result.Passed() {
			t.Errorf("the result passed despite the fault for %q", fault.checks)
		}
		for _, check := range result.Checks {
			if slices.Contains(fault.checks, check.Name) {
				failed[check.Name] = true
				if check.Passed {
					t.Errorf("%s missed its fault", check.Name)
				}
			}
		}
	}
	for _, c := range claims {
		if !failed[c.name] {
			t.Errorf("no fault is planted for %s", c.name)
		}
	}
}

func TestPicturePeaksAtFisher(t *testing.T) {
	for seed := range 10 {
		c := synthetic.Classes(synthetic.Seeded(seed), 2, 2)
		p := statstest.Must(newChannelPicture(c))
		peak := slices.Index(p.Capacities, slices.Max(p.Capacities))
		if !p.Own || math.Abs(p.Angles[peak]-p.FisherAngle) > 1 || p.Capacities[peak] > p.FisherCapacity || p.TangentCapacity > p.Capacities[peak] {
			t.Errorf("the peak is %v at %v°, but FD has %v at %v°", p.Capacities[peak], p.Angles[peak], p.FisherCapacity, p.FisherAngle)
		}
		axis := statstest.Must(reduce.FD(c, 1)).Axes.Row(0)
		statstest.Near(t, "FD's slope", math.Tan(p.FisherAngle*math.Pi/180), axis[1]/axis[0], 1e-9)
		statstest.Near(t, "the second mean", statstest.Minus(p.Means[1][:], p.Origin[:]).Row(0), p.Tangent[:], 1e-12)
	}
	if p := statstest.Must(newChannelPicture(nil)); p.Own || p.FisherCapacity < p.TangentCapacity+0.1 {
		t.Errorf("the illustration shows no gain: %+v", p)
	}
}

func TestTryReturnsErrorsAndHidesNoPanic(t *testing.T) {
	try := func(test func(*trial)) error {
		return claim{test: test}.try(&trial{random: synthetic.Seeded(1)}, nil, 0)
	}
	if err := try(func(*trial) { must(0, stats.ErrSingular) }); !errors.Is(err, stats.ErrSingular) {
		t.Errorf("a failed step gave %v", err)
	}
	defer func() {
		if cause := recover(); cause != "a bug" {
			t.Errorf("a panic came out as %v", cause)
		}
	}()
	try(func(*trial) { panic("a bug") })
}
