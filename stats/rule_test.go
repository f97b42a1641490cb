package stats_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
	"github.com/discern/discern/stats/statstest"
	"github.com/discern/discern/stats/synthetic"
)

// literal is the rule for degenerate data, step by step on whole matrices.
type literal struct {
	shares, sizes []float64
	rows          float64
	columns       []int
	means         *matrix.Dense
	spreads       []*matrix.Dense // each class's covariance, then S_W
	centre, scale []float64
	gamma         float64
	alphas        []float64
}

func newLiteral(d table, unbiased bool) *literal {
	count, n := int(slices.Max(d.class))+1, d.rows.Cols()
	l := &literal{means: matrix.New(count, n)}
	within, lost := matrix.New(n, n), 0.0
	if unbiased {
		lost = 1
	}
	for k := range count {
		rows, weights := d.ofClass(k)
		mean, scatter := statstest.MeanAndScatter(rows, weights)
		copy(l.means.Row(k), mean.Row(0))
		within.AddScaled(1/sum(d.weight), scatter)
		size := effective(weights)
		scatter.Scale(size / (size - lost) / sum(weights))
		l.spreads, l.sizes, l.shares = append(l.spreads, scatter), append(l.sizes, size), append(l.shares, sum(weights)/sum(d.weight))
	}
	l.rows = sum(l.sizes)
	within.Scale(l.rows / (l.rows - lost*float64(count)))
	l.spreads = append(l.spreads, within)
	l.centre = matrix.Mul(statstest.Row(l.shares...), l.means).Row(0)
	for j := range n {
		l.columns, l.scale = append(l.columns, j), append(l.scale, 1)
	}
	return l
}

func (l *literal) within() *matrix.Dense { return l.spreads[len(l.shares)] }

func (l *literal) total() *matrix.Dense {
	_, between := statstest.MeanAndScatter(l.means, l.shares)
	return statstest.Mix(1, between, 1, l.within())
}

func (l *literal) keep(index []int) {
	var columns []int
	for _, j := range index {
		columns = append(columns, l.columns[j])
	}
	pick := func(v []float64) []float64 { return statstest.Row(v...).Select(nil, index).Row(0) }
	l.columns, l.centre, l.scale, l.means = columns, pick(l.centre), pick(l.scale), l.means.Select(nil, index)
	for k, s := range l.spreads {
		l.spreads[k] = s.Select(index, index)
	}
}

func (l *literal) scarce() bool { return l.rows-float64(len(l.shares)) < 2*float64(len(l.columns)) }

func singular(s *matrix.Dense) bool { return slices.Min(statstest.Must(eigen.Sym(s)).Values) <= 1e-8 }

func closedForm(m *matrix.Dense, rows float64) float64 {
	distance := statstest.Mix(1, m, -1, matrix.Identity(m.Rows())).Norm()
	return min(1, max(1/rows, (m.Norm()*m.Norm()+m.Trace()*m.Trace())/(rows*distance*distance)))
}

func (l *literal) standardise() {
	var varying []int
	for j, variance := range l.total().Diag() {
		if math.Sqrt(variance) > 8*0x1p-52*math.Abs(l.centre[j]) {
			varying = append(varying, j)
		}
	}
	l.keep(varying)
	for j, variance := range l.total().Diag() {
		l.scale[j] = 1 / max(math.Sqrt(l.within().At(j, j)), 1e-3*math.Sqrt(variance))
	}
	matrix.Standardize(l.means, l.means, nil, l.centre, l.scale)
	for k, s := range l.spreads {
		l.spreads[k] = matrix.Congruence(matrix.Diagonal(l.scale), s)
	}
}

func (l *literal) dropExplained() {
	total, kept := l.total(), []int{0}
	for j := 1; j < total.Rows(); j++ {
		cross := total.Select(kept, []int{j})
		explained := matrix.TMul(cross, statstest.Must(matrix.Factor(total.Select(kept, kept))).Solve(cross)).At(0, 0)
		if explained < (1-1e-8)*total.At(j, j) {
			kept = append(kept, j)
		}
	}
	l.keep(kept)
}

func (l *literal) apply(rule stats.Rule) {
	l.standardise()
	gamma, fixedGamma := rule.Shrink.Value()
	if !l.scarce() && gamma == 0 && !rule.Columnwise {
		l.dropExplained()
	}
	if !fixedGamma && l.scarce() {
		gamma = closedForm(l.within(), l.rows-float64(len(l.shares))+1)
	} else if !fixedGamma && singular(l.within()) {
		gamma = 1e-8
	}
	n, flat := float64(len(l.columns)), false
	for k, size := range l.sizes {
		flat = flat || size > n && singular(l.spreads[k])
	}
	troubled := flat || slices.Min(l.sizes) < 5*n
	for k, s := range l.spreads {
		l.spreads[k] = statstest.Mix(1-gamma, s, gamma, matrix.Identity(s.Rows()))
	}
	l.gamma = gamma
	alpha, fixedAlpha := rule.Pool.Value()
	if rule.Pooled || fixedAlpha && alpha == 0 || !fixedAlpha && !troubled {
		return
	}
	for k, size := range l.sizes {
		if !fixedAlpha {
			if alpha = 1; size > 2 {
				alpha = math.Pow(max(0, 5*n-size)/(5*n+3*size), 2)
			}
			if flat {
				whitened := matrix.Congruence(statstest.Must(eigen.InvSqrt(l.within())), l.spreads[k])
				alpha = max(alpha, min(0.25, closedForm(whitened, size)))
			}
		}
		l.alphas, l.spreads[k] = append(l.alphas, alpha), statstest.Mix(1-alpha, l.spreads[k], alpha, l.within())
	}
}

func (l *literal) check(t *testing.T, e *stats.Estimate) {
	t.Helper()
	if !slices.Equal(e.Columns, l.columns) {
		t.Fatalf("kept the columns %v, want %v", e.Columns, l.columns)
	}
	c := e.Classes
	statstest.Near(t, "centre", e.Centre, l.centre, 1e-12)
	statstest.Near(t, "scale", e.Scale, l.scale, 1e-12)
	statstest.Near(t, "γ", e.Shrink, l.gamma, 1e-12)
	statstest.Near(t, "α", e.Pool, l.alphas, 1e-7) // γ = 1e-8 leaves the whitening eight digits.
	statstest.Near(t, "shares", c.Shares(), l.shares, 1e-13)
	statstest.Near(t, "means", c.Means(), l.means, 1e-12)
	statstest.Near(t, "S_W", c.Within(), l.within(), 1e-12)
	statstest.Near(t, "S_W's diagonal", c.WithinVariances(), l.within().Diag(), 1e-12)
	axes := synthetic.Matrix(synthetic.Seeded(1), 2, c.Dim())
	for k := range c.Len() {
		statstest.Near(t, "covariance", c.Covariance(k), l.spreads[k], 1e-8)
		statstest.Near(t, "variances", c.Variances(k), l.spreads[k].Diag(), 1e-8)
		statstest.Near(t, "projected covariance", c.Project(axes, nil).Covariance(k), matrix.Congruence(axes, l.spreads[k]), 1e-8)
	}
}

func constant([]float64, int32) float64       { return 0.1 }
func explained(x []float64, _ int32) float64  { return 2*x[0] - x[1] + 5 }
func gulf(x []float64, k int32) float64       { return x[0] + 500*float64(k) }
func separating(_ []float64, k int32) float64 { return float64(k) }

// tightened shrinks the second class nearly to a point.
func tightened(d table) table {
	for j := range d.rows.Cols() {
		d = d.with(j, func(x []float64, k int32) float64 { return x[j] / (1 + 99*float64(k)) })
	}
	return d
}

// heavy gives the listed classes' rows the weight 9.
func heavy(d table, classes ...int32) table {
	for i, k := range d.class {
		if slices.Contains(classes, k) {
			d.weight[i] = heavyCount
		}
	}
	return d
}

func TestRuleMatchesItsLiteralForm(t *testing.T) {
	plenty, mostlyConstant := newTable(1, 5, 60, 45, 80), newTable(5, 40, 15, 16)
	for j := 4; j < 40; j++ {
		mostlyConstant = mostlyConstant.with(j, constant)
	}
	rules := []stats.Rule{
		{}, {Pooled: true}, {Columnwise: true},
		{Shrink: stats.Fixed(0.2)}, {Pool: stats.Fixed(0.3)}, {Pool: stats.Fixed(0)}, {Shrink: stats.Fixed(0.1), Pool: stats.Fixed(1)},
	}
	for name, test := range map[string]struct {
		table
		note string // a part of the default rule's notes
	}{
		"textbook":                {plenty, ""},
		"weighted":                {plenty.weighted(), ""},
		"tiny column":             {plenty.with(1, func(x []float64, _ int32) float64 { return x[1] * 1e-30 }), ""},
		"nearly explained":        {plenty.with(3, func(x []float64, _ int32) float64 { return x[0] + 1e-2*x[3] }), ""},
		"constant column":         {plenty.with(1, constant), `1 constant column: "2"`},
		"constant to rounding":    {plenty.with(1, func(x []float64, _ int32) float64 { return 1 + math.Copysign(0x1p-51, x[0]) }), `1 constant column: "2"`},
		"one tight class":         {tightened(newTable(2, 5, 60, 9)), "Pooled"},
		"wide, one tight class":   {heavy(tightened(newTable(2, 30, 24, 3)), 1), "Pooled"},
		"explained column":        {plenty.with(3, explained), `1 column that earlier columns explain: "4"`},
		"explained beside a gulf": {plenty.with(0, gulf).with(3, func(x []float64, _ int32) float64 { return x[0] + 3e-3*x[3] }), `explain: "4"`},
		"tight class of two rows": {tightened(newTable(2, 3, 60, 2)), "Pooled"},
		"separating column":       {plenty.with(2, separating), `no class varies in "3"`},
		"separating mix":          {plenty.with(2, func(x []float64, k int32) float64 { return x[0] + float64(k) }), "a combination"},
		"flat in one class":       {plenty.with(2, func(x []float64, k int32) float64 { return x[2] * float64(k) }), `1 class ("1")`},
		"class of 5n rows":        {newTable(2, 5, 60, 25), ""},
		"class of 5n - 1 rows":    {newTable(2, 5, 60, 24), `1 class ("2")`},
		"class of two rows":       {newTable(2, 3, 60, 2, 30), `1 class ("2")`},
		"N - K = 2n":              {newTable(3, 8, 9, 9), "Pooled"},
		"N - K = 2n - 1":          {newTable(3, 8, 9, 8).with(3, explained), "Shrank"},
		"wide":                    {newTable(4, 30, 8, 5, 7).with(3, constant), "Shrank"},
		"wide and weighted":       {newTable(4, 25, 8, 12).weighted().with(0, separating), "Shrank"},
		"wide and heavy":          {heavy(newTable(4, 25, 8, 12), 0, 1), "explain"},
		"wide with constants":     {mostlyConstant.with(3, explained), "explain"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, unbiased := range []bool{false, true} {
				estimator := statstest.Must(stats.NewEstimator(test.moments(), stats.Options{Unbiased: unbiased}))
				for _, rule := range rules {
					t.Logf("unbiased %v, %+v", unbiased, rule)
					want := newLiteral(test.table, unbiased)
					want.apply(rule)
					want.check(t, statstest.Must(estimator.Estimate(rule)))
				}
				notes := strings.Trim(fmt.Sprint(statstest.Must(estimator.Estimate(stats.Rule{})).Notes), "[]")
				if !strings.Contains(notes, test.note) || test.note == "" && notes != "" {
					t.Errorf("the notes are %q, want %q", notes, test.note)
				}
			}
		})
	}
}

func sameEstimate(t *testing.T, got, want *stats.Estimate, tolerance float64) {
	t.Helper()
	statstest.Near(t, "γ and α", append([]float64{got.Shrink}, got.Pool...), append([]float64{want.Shrink}, want.Pool...), tolerance)
	statstest.Near(t, "shares", got.Classes.Shares(), want.Classes.Shares(), tolerance)
	statstest.Near(t, "means", got.Classes.Means(), want.Classes.Means(), tolerance)
	for k := range want.Classes.Len() {
		statstest.Near(t, "covariance", got.Classes.Covariance(k), want.Classes.Covariance(k), tolerance)
	}
}

func TestRuleIgnoresUnits(t *testing.T) {
	for _, d := range []table{newTable(1, 6, 40, 8).with(3, explained).with(4, constant), newTable(2, 20, 5, 6).with(3, separating)} {
		want := statstest.Estimate(d.moments(), stats.Rule{})
		for j := range d.rows.Cols() {
			d = d.with(j, func(x []float64, _ int32) float64 { return (x[j] + 7) * math.Pow(1e20, float64(j%7-3)) })
		}
		sameEstimate(t, statstest.Estimate(d.moments(), stats.Rule{}), want, 1e-10)
	}
}

func TestSpanHoldsAllThatDiffers(t *testing.T) {
	d := newTable(1, 30, 6, 7, 5)
	d.rows.View(0, 0, 1, 30).CopyFrom(statstest.Mix(0.003, d.rows.View(0, 0, 1, 30), 0.997, d.rows.View(1, 0, 1, 30)))
	d.class[0] = d.class[1] // Nearly a copy, which still adds a dimension.
	m := d.moments()
	rule := stats.Rule{Pool: stats.Fixed(0.4)}
	wide, ordinary := statstest.Estimate(m, rule).Classes, statstest.Estimate(statstest.Scatters(m), rule).Classes
	inside, lift := wide.Span()
	if !wide.Wide() || ordinary.Wide() || inside.Dim() != 17 {
		t.Fatalf("Wide gives %v and %v, and the span has %d dimensions", wide.Wide(), ordinary.Wide(), inside.Dim())
	}
	basis := lift(matrix.Identity(17))
	statstest.Near(t, "the basis's Gram matrix", matrix.MulT(basis, basis), matrix.Identity(17), 1e-8)
	statstest.Near(t, "means", matrix.Mul(inside.Means(), basis), ordinary.Means(), 1e-8)
	statstest.Near(t, "covariance", inside.Covariance(1), matrix.Congruence(basis, ordinary.Covariance(1)), 1e-8)
	statstest.Near(t, "loadings", wide.Loadings(basis), ordinary.Loadings(basis), 1e-10)
}

func TestSafeguardsTurnedOff(t *testing.T) {
	off := stats.Rule{Shrink: stats.Fixed(0), Pool: stats.Fixed(0)}
	for name, d := range map[string]table{"wide": newTable(1, 20, 5, 6), "separated": newTable(1, 4, 30, 30).with(1, separating)} {
		inside, _ := statstest.Estimate(d.moments(), off).Classes.Span()
		if _, err := inside.WithinFactor(); !errors.Is(err, stats.ErrSingular) {
			t.Errorf("%s: S_W gave %v", name, err)
		}
		if _, err := statstest.Must(stats.NewEstimator(d.moments(), stats.Options{})).Estimate(stats.Rule{Shrink: stats.Fixed(0)}); !errors.Is(err, stats.ErrSingular) {
			t.Errorf("%s: pooling gave %v", name, err)
		}
	}
	estimator := statstest.Must(stats.NewEstimator(newTable(1, 4, 30, 4).moments(), stats.Options{ClassNames: []string{"many", "few"}}))
	c := statstest.Must(estimator.Estimate(off)).Classes
	statstest.Must(c.Factor(0))
	if _, err := c.Gaussian(1); !errors.Is(err, stats.ErrSingular) || !strings.Contains(err.Error(), `"few"`) {
		t.Errorf("a flat class gave %v", err)
	}
	if _, err := estimator.Estimate(stats.Rule{Pool: stats.Fixed(1.5)}); err == nil {
		t.Error("pooled by 1.5")
	}
}

func TestEstimatorNamesWhatIsWrong(t *testing.T) {
	d := newTable(1, 2, 5, 5)
	all := func(value float64) *stats.Moments {
		return d.with(1, func(x []float64, _ int32) float64 { return x[1] * value }).moments()
	}
	for _, test := range []struct {
		moments *stats.Moments
		want    string
	}{
		{d.moments().Select([]int{0}, nil), "found 1 class"},
		{d.moments().Select([]int{0, -1}, nil), `class "2" has no rows`},
		{d.with(0, constant).with(1, constant).moments(), "no column varies"},
		{all(math.NaN()), `column "b"`}, {all(1e200), `column "b"`}, {all(1e-200), `column "b"`},
	} {
		if _, err := stats.NewEstimator(test.moments, stats.Options{ColumnNames: []string{"a", "b"}}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestAmountAsText(t *testing.T) {
	for _, want := range []stats.Amount{{}, stats.Fixed(0), stats.Fixed(0.1), stats.Fixed(1)} {
		got := stats.Fixed(0.5)
		if err := json.Unmarshal(statstest.Must(json.Marshal(want)), &got); err != nil || got != want || statstest.Must(stats.ParseAmount(want.String())) != want {
			t.Errorf("%v came back as %v, %v", want, got, err)
		}
	}
	for _, text := range []string{"", "-0.1", "1.1", "NaN", "much"} {
		if _, err := stats.ParseAmount(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
