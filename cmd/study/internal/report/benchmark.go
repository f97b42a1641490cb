package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
)

// The most methods and pairs that a benchmark's tables show.
const (
	maxMethods     = 12
	maxMethodPairs = 28
)

// significance is the level at which a benchmark's sentences call a difference real.
const significance = 0.05

// A benchmark is a result, with the order and the names in which it is shown.
type benchmark struct {
	*experiment.BenchmarkResult
	ranked []int    // the methods, best first
	tables []string // their names, shortened
}

// Benchmark describes a comparison of methods across tables.
func Benchmark(r *experiment.BenchmarkResult) *Document {
	b := benchmark{BenchmarkResult: r, tables: shortNames(r.Tables)}
	for m := range r.Methods {
		b.ranked = append(b.ranked, m)
	}
	slices.SortStableFunc(b.ranked, func(i, j int) int { return cmp.Compare(r.MeanRanks[i], r.MeanRanks[j]) })
	d := &Document{title: "Benchmark", records: b.records, notes: BenchmarkNotes(r)}
	d.say(lead, "%s on %s, by %s (seed %d).",
		counted(len(r.Methods), "method"), counted(len(r.Tables), "table"), planName(r.Plan), r.Plan.Seed)
	if len(r.Failures) > 0 {
		names := each(r.Failures, func(f experiment.TableFailure) string { return f.Table })
		d.say(warning, "Left out %s that failed: %s.", counted(len(names), "table"), phrase.Join(names))
	}
	d.only(onPage, func() { b.conclude(d) })
	b.showLosses(d)
	b.showRanks(d)
	b.showPairs(d)
	b.showGaps(d)
	d.only(onScreen, func() { b.conclude(d) })
	return d
}

// BenchmarkNotes says how each table was read, and then why any was left out.
func BenchmarkNotes(r *experiment.BenchmarkResult) (sentences []string) {
	for i, name := range shortNames(r.Tables) {
		for _, text := range Sentences(r.Details[i].Notes) {
			if !strings.Contains(text, r.Tables[i]) {
				text = name + ": " + text
			}
			sentences = append(sentences, text)
		}
	}
	for _, f := range r.Failures {
		sentences = append(sentences, fmt.Sprintf("Left out %s: %s.", f.Table, f.Reason))
	}
	return sentences
}

// shortNames takes off the folders and the endings that all the paths share.
func shortNames(paths []string) []string {
	names := slices.Clone(paths)
	cutFromAll := func(part string, cut func(name, part string) (string, bool)) bool {
		lacks := func(name string) bool {
			rest, found := cut(name, part)
			return !found || rest == ""
		}
		if part == "" || slices.ContainsFunc(names, lacks) {
			return false
		}
		for i := range names {
			names[i], _ = cut(names[i], part)
		}
		return true
	}
	for more := true; more; {
		more = cutFromAll(names[0][:strings.IndexAny(names[0], `/\`)+1], strings.CutPrefix)
	}
	for more := true; more; {
		more = cutFromAll(filepath.Ext(names[0]), strings.CutSuffix)
	}
	return names
}

// name returns a method's name as a table shows it.
func (b benchmark) name(method int) string { return glyph.Label(b.Methods[method], 44) }

func (b benchmark) conclude(d *Document) {
	if len(b.Methods) < 2 {
		return
	}
	best := b.ranked[0]
	d.say(sentence, "The best mean rank, %s, is that of %s.", fixed(b.MeanRanks[best], 2), b.name(best))
	finding := "finds no clear difference among the methods"
	if b.Friedman.P <= significance {
		finding = "finds that the methods differ"
	}
	d.say(sentence, "Friedman's test %s (χ² = %s on %s df, p = %s).",
		finding, fixed(b.Friedman.Statistic, 2), fixed(b.Friedman.DF, 0), pValue(b.Friedman.P))
	const fewestTables = 6 // Five wins of five have p = 0.0625.
	parted := slices.DeleteFunc(slices.Clone(b.Pairs), func(p experiment.MethodPair) bool { return !differs(p) })
	if len(b.Tables) < fewestTables {
		d.say(sentence, "Wilcoxon's test cannot reach the 5%% level with fewer than %d tables.", fewestTables)
	} else {
		d.say(sentence, "Wilcoxon's test, with Holm's correction, parts %s of %s at the 5%% level.",
			count(len(parted)), counted(len(b.Pairs), "pair"))
	}
}

func differs(p experiment.MethodPair) bool { return p.AdjustedP <= significance }

func (b benchmark) showLosses(d *Document) {
	shown := slices.Sorted(slices.Values(first(b.ranked, maxMethods)))
	t := new(table).words("table").numbers("", "rows", "columns", "classes")
	for _, m := range shown {
		group, name := "", b.Methods[m]
		if spec := b.Specs[m]; spec.Dim > 0 { // Its name starts with these.
			group = spec.Reducer + " " + strconv.Itoa(spec.Dim)
			name = strings.TrimPrefix(name, group+" ")
		}
		t.numbers(label(group), glyph.Label(name, 44))
	}
	for i, details := range b.Details {
		cells := []string{label(b.tables[i]), count(details.Rows), count(details.Columns), count(details.Classes)}
		for _, m := range shown {
			cells = append(cells, withAxes(loss(b.Plan.Metric, b.Losses[i][m]), b.Axes[i][m], b.Specs[m].Dim))
		}
		t.add(cells...)
	}
	d.section("Each table")
	d.show("Cross-validated "+metricName(b.Plan.Metric), t)
	var short []string
	for m, spec := range b.Specs {
		fewer := slices.DeleteFunc(slices.Clone(b.Axes), func(axes []int) bool { return axes[m] >= spec.Dim })
		if len(fewer) > 0 {
			short = append(short, b.name(m)+" on "+counted(len(fewer), "table"))
		}
	}
	if short != nil {
		d.say(aside, "%s That is fewer than were asked for: %s.", fewerAxesKey, phrase.Join(short))
	}
	d.sayCut(len(shown), len(b.Methods), "methods, by mean rank")
}

func (b benchmark) showRanks(d *Document) {
	if len(b.Methods) < 2 {
		return
	}
	metric := b.Plan.Metric
	t := new(table).words("method").numbers("", "mean rank", "mean "+metricName(metric))
	for _, m := range first(b.ranked, maxMethods) {
		mean := 0.0
		for _, losses := range b.Losses {
			mean += losses[m] / float64(len(b.Losses))
		}
		t.add(b.name(m), fixed(b.MeanRanks[m], 2), loss(metric, mean))
	}
	d.section("Ranks")
	d.show("Ranked across the tables", t)
	d.say(aside, "Mean ranks that are over %s apart differ at the 5%% level, by Nemenyi's test.",
		fixed(b.CriticalDifference, 2))
	d.sayCut(len(t.Rows), len(b.Methods), "methods")
	b.drawRanks(d)
}

func (b benchmark) showPairs(d *Document) {
	if len(b.Pairs) == 0 {
		return
	}
	pairs := slices.Clone(b.Pairs)
	if len(pairs) > maxMethodPairs {
		slices.SortStableFunc(pairs, func(x, y experiment.MethodPair) int { return cmp.Compare(x.P, y.P) })
	}
	t := new(table).words("method", "against").numbers("", "wins", "losses", "ties", "p", "Holm's p")
	for _, p := range first(pairs, maxMethodPairs) {
		t.add(b.name(p.A), b.name(p.B), count(p.Wins), count(p.Losses), count(p.Ties),
			pValue(p.P), pValue(p.AdjustedP)).Marked = differs(p)
	}
	d.section("Pairs")
	d.show("Each pair, with Wilcoxon's signed-rank test", t)
	d.sayCut(len(t.Rows), len(pairs), "pairs, by p")
}

func (b benchmark) showGaps(d *Document) {
	if len(b.Gaps) == 0 {
		return
	}
	t := new(table).words("method", "gap").numbers("with δ", "ρ", "p").numbers("with h_max", "ρ", "p")
	add := func(name, gap string, delta, hMax experiment.Correlation) {
		t.add(name, gap, fixed(delta.Rho, 2), pValue(float64(delta.P)), fixed(hMax.Rho, 2), pValue(float64(hMax.P)))
	}
	for _, g := range first(b.Gaps, maxMethods) {
		add(b.name(g.LD), "size", g.Delta, g.HMax)
		add("", "FD less LD", g.SignedDelta, g.SignedHMax)
	}
	d.section("What predicts the gap")
	d.show(fmt.Sprintf("Spearman's ρ for the gap in %s between FD and LD, across %s",
		metricName(b.Plan.Metric), counted(b.Gaps[0].Tables, "two-class table")), t)
	d.sayCut(len(t.Rows)/2, len(b.Gaps), "pairs")
	b.drawGaps(d)
}

func (b benchmark) records() [][]string {
	records := [][]string{{"table", "method", "axes", "error", "loss", "rows", "columns", "classes", "delta", "h_max"}}
	for i, d := range b.Details {
		for m, method := range b.Methods {
			records = append(records, []string{
				b.Tables[i], method, strconv.Itoa(b.Axes[i][m]), exact(b.Errors[i][m]), exact(b.Losses[i][m]),
				fmt.Sprint(d.Rows), strconv.Itoa(d.Columns), strconv.Itoa(d.Classes), exact(d.Delta), exact(d.HMax),
			})
		}
	}
	return records
}
