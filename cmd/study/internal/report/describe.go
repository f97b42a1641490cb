package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/experiment"
)

// The most of each thing that a description's tables show.
const (
	maxColumns     = 40
	maxAxes        = 10
	maxDetailed    = 3 // axes with their coefficients
	maxMeans       = 12
	maxPairs       = 10
	maxMeanHeading = 16
)

// Describe describes the classes and axes of a table or a model.
func Describe(r *experiment.Description) *Document {
	d := &Document{title: "Discriminant analysis", notes: Sentences(r.Notes)}
	d.records = func() [][]string { return describeRecords(r) }
	d.others = map[string]func() [][]string{
		"ranking":   func() [][]string { return rankingRecords(r.Ranking) },
		"centroids": func() [][]string { return centroidRecords(r) },
		"functions": func() [][]string { return functionRecords(r) },
		"tolerance": func() [][]string { return toleranceRecords(r) },
	}
	d.warn(r.Warnings, true)
	d.summarise(r)
	d.warn(r.Warnings, false)
	if r.Model != nil {
		d.showModel(r)
	}
	d.section("Which columns matter")
	d.showRanking(r.Ranking)
	columns := leadingColumns(r)
	d.section("Classes")
	d.showClasses(r, columns)
	if len(r.Axes) > 0 {
		d.section("Axes")
		d.showAxes(r)
		d.only(forFewClasses(r), func() { d.showCentroids(r) })
		d.drawShares(r)
		d.section("Columns")
		d.showImportance(r)
		d.drawLoadings(r, columns)
		d.showCoefficients(r, columns)
	}
	if len(r.Axes) == 0 {
		d.showImportance(r)
	}
	d.only(forFewClasses(r), func() { d.showFunctions(r, columns) })
	if len(r.Pairs) > 0 {
		d.section("Pairs of classes")
		d.showPairs(r)
		d.drawDistances(r)
	}
	return d
}

// forFewClasses keeps a table off the screen if the classes are many.
func forFewClasses(r *experiment.Description) medium {
	if len(r.Classes) > maxMeans {
		return onPage
	}
	return anywhere
}

func (d *Document) summarise(r *experiment.Description) {
	size := counted(len(r.Classes), "class") + " in " + counted(len(r.Columns)-len(r.References), "column")
	switch name := reducerName(r.Reducer); len(r.Axes) {
	case 0:
		d.say(lead, "%s.", size)
	case 1:
		d.say(lead, "%s, on one %s axis.", size, name)
	default:
		d.say(lead, "%s. The first of %s carries %s of their eigenvalues.",
			size, counted(len(r.Axes), name+" axis"), percent(r.Axes[0].Share))
	}
	if h := r.HeldOut; h != nil {
		d.say(sentence,
			"On held-out rows the linear classifier gets %s wrong, and always giving the largest class %s. "+
				"It recovers %s of the label's %s bits.", percent(h.Error), percent(h.BaselineError), fixed(h.Bits, 3),
			fixed(h.Entropy, 3))
	}
	if r.Advice != "" {
		d.say(sentence, "%s", r.Advice)
	}
	if m := r.BoxM; m != nil {
		d.say(sentence, "Box's M for equal covariances is %s: χ² %s on %s degrees of freedom (p-value %s).",
			digits(m.Statistic, 5), digits(m.ChiSquare, 5), weight(m.DF), pValue(m.P))
	}
	if c := r.Channel; c != nil && !c.HeldOut {
		capacity := "is undefined"
		if !math.IsNaN(float64(c.Capacity)) {
			capacity = "is " + fixed(c.Capacity, 3) + " nats"
		}
		d.say(sentence, "If the classes were Gaussian, FD as a decoder would recover %s of the label's %s bits; "+
			"the small-noise capacity %s.",
			fixed(c.Bits, 3), fixed(c.Entropy, 3), capacity)
	}
}

// showImportance ranks the columns by a learned metric, if there is one.
func (d *Document) showImportance(r *experiment.Description) {
	if r.Importance == nil {
		return
	}
	columns := make([]int, len(r.Columns))
	for j := range columns {
		columns[j] = j
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(r.Importance[b], r.Importance[a]) })
	t := new(table).words("column").numbers("", "share")
	for _, j := range first(columns, maxColumns) {
		t.add(label(r.Columns[j]), percent(r.Importance[j]))
	}
	d.show("Each column's share of the learned metric", t)
	d.sayCut(len(t.Rows), len(columns), "columns")
}

// leadingColumns returns the positions of the columns to show: all of them, or
// those with the largest loadings on the axes that are shown.
func leadingColumns(r *experiment.Description) []int {
	columns, sizes := make([]int, len(r.Columns)), make([]float64, len(r.Columns))
	for j := range columns {
		columns[j] = j
		for _, axis := range first(r.Axes, maxDetailed) {
			sizes[j] = max(sizes[j], math.Abs(axis.Loadings[j]))
		}
	}
	if len(columns) <= maxColumns {
		return columns
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return columns[:shortList]
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func (d *Document) showClasses(r *experiment.Description, columns []int) {
	classes := r.Classes
	if len(classes) > maxClasses {
		classes = classes[:shortList]
	}
	t := new(table).words("class").numbers("", "rows", "prior")
	for _, c := range classes {
		t.add(label(c.Name), weight(c.Size), fixed(c.Prior, 4))
	}
	d.show("Class sizes and priors", t.compact())
	d.sayCut(len(classes), len(r.Classes), "classes")

	classes = first(classes, maxMeans)
	t = new(table).words("column")
	for _, c := range classes {
		t.numbers("", glyph.Label(c.Name, maxMeanHeading))
	}
	for _, j := range columns {
		var means []float64
		for _, c := range classes {
			means = append(means, c.Mean[j])
		}
		t.add(append([]string{label(r.Columns[j])}, alike(means)...)...)
	}
	d.show("Class means", t)
	d.sayCut(len(classes), len(r.Classes), "classes")
	d.sayCut(len(columns), len(r.Columns), "columns")
}

func (d *Document) showAxes(r *experiment.Description) {
	t := new(table).numbers("", "axis", "eigenvalue", "share", "canonical correlation").
		numbers("this axis and those after it", "Wilks' lambda", "χ²", "df", "p")
	for i, axis := range first(r.Axes, maxAxes) {
		test := make([]string, 4)
		if w := axis.Wilks; w != nil {
			test = []string{digits(w.Statistic, 4), digits(w.ChiSquare, 4), weight(w.DF), pValue(w.P)}
		}
		eigenvalue := fixed(axis.Eigenvalue, 5)
		if axis.Eigenvalue < 1e-3 || axis.Eigenvalue >= 1e6 {
			eigenvalue = digits(axis.Eigenvalue, 3)
		}
		t.add(append([]string{strconv.Itoa(i + 1), eigenvalue, percent(axis.Share),
			fixed(axis.CanonicalCorrelation, 4)}, test...)...)
	}
	d.show(reducerName(r.Reducer)+"'s axes", t.compact())
	d.sayCut(len(t.Rows), len(r.Axes), "axes")
}

func axisName(i int) string { return fmt.Sprintf("axis %d", i+1) }

func (d *Document) showCoefficients(r *experiment.Description, columns []int) {
	t, axes := new(table).words("column"), first(r.Axes, maxDetailed)
	constants := []string{"(constant)"}
	for i, axis := range axes {
		t.numbers(axisName(i), "raw", "std.", "loading")
		constants = append(constants, digits(axis.Constant, 4), "", "")
	}
	for _, j := range columns {
		cells := []string{label(r.Columns[j])}
		for _, axis := range axes {
			cells = append(cells, digits(axis.Coefficients[j], 4), brief(axis.Standardized[j]),
				fixed(axis.Loadings[j], 3))
		}
		t.add(cells...)
	}
	t.numbers("", "tolerance")
	for i, j := range columns {
		t.Rows[i].Cells = append(t.Rows[i].Cells, "")
		if r.Tolerance != nil {
			t.Rows[i].Cells[len(t.Columns)-1] = fixed(r.Tolerance[j], 3)
		}
	}
	t.add(append(constants, "")...).Ruled = true
	d.show("Raw and standardised coefficients, and loadings (correlations within classes)", t.compact())
	d.sayWhatSignsFavour(r)
	if r.References != nil {
		d.say(aside, "A category with the coefficient 0 is the one that its column's others are measured against.")
	}
	d.sayCut(len(axes), len(r.Axes), "axes")
	d.sayCut(len(columns), len(r.Columns), "columns, by largest loading")
}

func (d *Document) showPairs(r *experiment.Description) {
	const nameWidth = 22
	t := new(table).words("first", "second").numbers("", "Mahalanobis", "Chernoff", "error bound", "δ", "h_max")
	for _, p := range first(r.Pairs, maxPairs) {
		t.add(glyph.Label(p.First, nameWidth), glyph.Label(p.Second, nameWidth),
			brief(p.Mahalanobis), brief(p.Chernoff), percent(max(float64(p.Bound), math.SmallestNonzeroFloat64)),
			brief(p.Delta),
			brief(p.HMax))
	}
	d.show("Distances between classes if they were Gaussian, hardest pair first", t.compact())
	if all := len(r.Classes) * (len(r.Classes) - 1) / 2; len(r.Pairs) < all {
		d.say(aside, "Shown: %d of %s pairs; --format json has the closest %d.", len(t.Rows), count(all), len(r.Pairs))
	} else {
		d.sayCut(len(t.Rows), all, "pairs")
	}
}

func describeRecords(r *experiment.Description) [][]string {
	records := [][]string{{"axis", "eigenvalue", "share", "constant", "column", "coefficients", "standardized",
		"loadings"}}
	for i, axis := range r.Axes {
		for j, name := range r.Columns {
			records = append(records, []string{strconv.Itoa(i + 1), exact(axis.Eigenvalue), exact(axis.Share),
				exact(axis.Constant),
				name, exact(axis.Coefficients[j]), exact(axis.Standardized[j]), exact(axis.Loadings[j])})
		}
	}
	return records
}
