package experiment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// Describe analyses a table's summary. Of the spec it uses all but Classifier;
// the reducer defaults to FD. Unbiased changes only the raw coefficients, centroids and
// classification functions. What would not hold on new rows is left out, with a note.
func Describe(ctx context.Context, summary *model.Summary, spec model.Spec) (*Description, error) {
	summary, err := summary.Settle()
	if err != nil {
		return nil, err
	}
	fitter, err := summary.Fitter(ctx)
	if err != nil {
		return nil, err
	}
	spec.Classifier, spec.Calibrate, spec.Temperature, spec.Uncalibrated = "", false, 0, true
	if spec.Resolved().Reducer == reduce.None && spec.Dim > 0 {
		spec.Reducer = reduce.Fisher
	}
	scaled, err := fitter.Fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	spec.Unbiased = false
	m, err := fitter.Fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	d := describeAxes(m, scaled)
	d.Notes = slices.Concat(summary.Notes(), m.Notes(), d.Notes)

	// The rest is about each class's own covariance.
	own := spec
	own.Reducer, own.Dim, own.Classifier = "", 0, classify.Quadratic
	estimate, _, err := fitter.Estimate(ctx, own)
	if err != nil {
		return nil, err
	}
	for _, n := range estimate.Notes {
		d.Notes = note.AppendNew(d.Notes, n)
	}
	check, err := newCheck(ctx, summary, fitter, spec)
	if err != nil {
		return nil, err
	}
	d.addTolerance(ctx, fitter, m, spec)
	if why := check.whyFlattered(m); why != "" {
		d.leaveOut("The tests, canonical correlations and distances are left out: " + why + ".")
		check.replaceClaims(d)
		return d, nil
	}
	if m.Sizes() != nil {
		d.addTests(ctx, fitter, own, estimate)
	}
	inside, _ := estimate.Classes.Span()
	d.Channel, err = summariseChannel(inside)
	if err != nil {
		return nil, err
	}
	d.Pairs, err = closestPairs(ctx, inside, len(estimate.Columns))
	if err != nil {
		return nil, err
	}
	var worthTrying bool
	d.Advice, worthTrying = advise(d.Pairs, d.BoxM)
	if estimate.Pool != nil && slices.Min(estimate.Pool) == 1 {
		d.Advice, worthTrying = "LD cannot help: the class covariances are pooled fully, so it equals FD.", false
	}
	return d, check.verifyClaims(ctx, d, estimate.Classes.Shape(), worthTrying)
}

// addTolerance needs a pooled covariance that was not shrunk.
func (d *Description) addTolerance(ctx context.Context, fitter *model.Fitter, m *model.Model, spec model.Spec) {
	spec.Reducer, spec.Dim = "", 0
	e, _, err := fitter.Estimate(ctx, spec)
	if err != nil || e.Shrink > 0 {
		return
	}
	factor, err := e.Classes.WithinFactor()
	if err != nil {
		return
	}
	precisions, variances := factor.Inverse().Diag(), e.Classes.WithinVariances()
	for _, feature := range shownFeatures(m) {
		tolerance := math.NaN()
		if j, used := slices.BinarySearch(e.Columns, feature); used {
			tolerance = 1 / (precisions[j] * variances[j])
		}
		d.Tolerance = append(d.Tolerance, Number(tolerance))
	}
}

func shownFeatures(m *model.Model) []int {
	return slices.Sorted(slices.Values(append(m.Used(), m.References()...)))
}

// DescribeModel gives what a fitted model knows of the same. The tests and the
// distances between classes need the data.
func DescribeModel(m *model.Model) (*Description, error) {
	d, spec := describeAxes(m, m), m.Spec()
	d.Model, d.Notes = &spec, append(m.Notes(), d.Notes...)
	d.Rule, d.Expected = &Rule{Costs: m.Costs(), Reject: m.Rejection()}, m.Expectation()
	d.Rule.Positive, d.Rule.Threshold = m.Threshold()
	d.Training = &Training{Label: m.Schema().Label, HoldsRows: m.HoldsRows()}
	for _, class := range d.Classes {
		d.Training.Rows += class.Size
	}
	for _, input := range m.Schema().Inputs {
		d.Training.Inputs = append(d.Training.Inputs, input.Name)
	}
	if !d.canonical() || len(d.Axes) == 0 {
		return d, nil
	}
	if why := new(check).whyFlattered(m); why != "" || d.mostlyChance() {
		d.leaveOut("The canonical correlations and bits are left out: " + cmp.Or(why,
			"chance accounts for much of them") + ".")
		new(check).replaceClaims(d)
		return d, nil
	}
	// On FD's axes the noise is the identity.
	axes, err := m.Axes()
	if err != nil {
		return nil, err
	}
	noise := slices.Repeat([]*matrix.Dense{matrix.Identity(len(d.Axes))}, len(d.Classes))
	reduced, err := stats.NewClasses(m.Shares(), axes.Apply(m.Means()).ToRows(), noise)
	if err != nil {
		return nil, err
	}
	d.Channel, err = summariseChannel(reduced)
	return d, err
}

// canonical reports whether the axes are canonical variates, as FD's are.
func (d *Description) canonical() bool {
	method, _ := reduce.Lookup(d.Reducer) // A loaded model's reducer need not be registered.
	return method.Canonical
}

func (d *Description) leaveOut(why string) {
	d.Notes = append(d.Notes, note.New(note.LeftOut, "%s", why))
}

// describeAxes describes m, but takes the raw coefficients from scaled.
func describeAxes(m, scaled *model.Model) *Description {
	used := shownFeatures(m)
	d := &Description{Warnings: []Warning{}, Reducer: m.Lead().Reducer, Axes: []Axis{}, Ranking: m.Ranking()}
	if m.Lead().Prepare == model.PrepareNormal {
		d.Notes = append(d.Notes,
			note.New(note.Assumed, "The means and coefficients are those of the columns' normal scores."))
	}
	if d.Reducer == reduce.None {
		d.Reducer = reduce.Fisher
	}
	inputs, means, sizes, priors := m.Features(), m.Means().Select(nil, used), m.Sizes(), m.Priors()
	for _, j := range used {
		d.Columns = append(d.Columns, inputs[j])
	}
	for _, j := range m.References() {
		d.References = append(d.References, inputs[j])
	}
	functions, constants := scaled.Functions()
	if importance := m.Importance(); importance != nil {
		for _, j := range used {
			d.Importance = append(d.Importance, importance[j])
		}
	}
	for k, name := range m.Classes() {
		size := Number(math.NaN())
		if sizes != nil {
			size = Number(sizes[k])
		}
		d.Classes = append(d.Classes, ClassSummary{Name: name, Size: size, Prior: priors[k], Mean: means.Row(k)})
		if functions != nil {
			d.Classes[k].Function = &Function{constants[k], functions.Select([]int{k}, used).Row(0)}
		}
	}
	axes, err := m.Axes()
	raw, rawErr := scaled.Axes()
	if err != nil || rawErr != nil || len(raw.Values) != len(axes.Values) {
		d.leaveOut("FD has no axis: the class means are equal. LD may still separate the classes by their spread.")
		return d
	}
	for k, centroid := range raw.Apply(m.Means()).ToRows() {
		d.Classes[k].Centroid = centroid
	}
	if axes.OfMetric {
		d.Reducer = LearnedMetric
	}
	total := 0.0
	for _, value := range axes.Values {
		total += value
	}
	for i, value := range axes.Values {
		row := func(m *matrix.Dense) []float64 { return m.Select([]int{i}, used).Row(0) }
		axis := Axis{
			Eigenvalue: value, Share: value / max(total, math.SmallestNonzeroFloat64),
			CanonicalCorrelation: Number(math.NaN()),
			Constant:             -matrix.Dot(raw.Axes.Row(i), raw.Centre),
			Coefficients:         row(raw.Axes), Standardized: row(axes.Standardized), Loadings: row(axes.Loadings),
		}
		if d.canonical() {
			axis.CanonicalCorrelation = Number(math.Sqrt(value / (1 + value)))
		}
		d.Axes = append(d.Axes, axis)
	}
	return d
}

// addTests adds Wilks' lambda and Box's M, where their theory holds.
func (d *Description) addTests(ctx context.Context, fitter *model.Fitter, spec model.Spec, estimate *stats.Estimate) {
	if spec.Robust {
		d.leaveOut("Wilks' lambda and Box's M are left out: they do not hold for robust estimates.")
		return
	}
	if estimate.Shrink > 0 {
		d.leaveOut("Wilks' lambda and Box's M are left out: they do not hold for shrunken covariances.")
		return
	}
	sizes, rows := estimate.Classes.Sizes(), estimate.Classes.Shape().Rows
	if fd, err := reduce.FD(estimate.Classes, 0); err == nil && d.canonical() {
		for i, test := range stats.Wilks(fd.Values, rows, len(estimate.Columns), len(sizes))[:len(d.Axes)] {
			d.Axes[i].Wilks = &test
		}
	}
	spec.Shrink, spec.Pool = stats.Amount{}, stats.Fixed(0)
	unpooled, _, err := fitter.Estimate(ctx, spec)
	if err == nil {
		if test, err := stats.BoxM(unpooled.Classes, sizes); err == nil {
			d.BoxM = &test
			return
		}
	}
	d.leaveOut("Box's M is left out: a class's own covariance is singular.")
}

func summariseChannel(c *stats.Classes) (*ChannelSummary, error) {
	bits, err := reduce.Bits(c)
	if err != nil {
		return nil, err
	}
	s := &ChannelSummary{Capacity: Number(math.NaN()), Bits: bits}
	for _, share := range c.Shares() {
		s.Entropy -= share * math.Log2(share)
	}
	s.Bits = min(s.Bits, s.Entropy)
	if fd, err := reduce.FD(c, c.Len()-1); err == nil {
		channel := reduce.NewChannel(c.Project(fd.Axes, fd.Centre))
		if decoder, err := channel.OptimalDecoder(); err == nil {
			if capacity, err := channel.Capacity(decoder); err == nil {
				s.Capacity = Number(capacity)
			}
		}
	}
	return s, nil
}
