package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/discern/discern/cmd/study/internal/glyph"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/safetext"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

func inert(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == 0x202e })
}

func TestTextFitsTheScreenAndStaysText(t *testing.T) {
	for name, s := range samples() {
		text := written(t, s.doc.WriteText)
		if !inert(text) || strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Errorf("%s:\n%q", name, text)
		}
		for line := range strings.SplitSeq(text, "\n") {
			if glyph.Width(line) > 100 || strings.HasSuffix(line, " ") {
				t.Errorf("%s: line %q", name, line)
			}
		}
		if most, lines := 140, strings.Count(text, "\n"); lines > most || name == "paper-own" && lines > 45 {
			t.Errorf("%s takes %d lines", name, lines)
		}
	}
}

// mentions checks for phrases, however the text is wrapped and spaced.
func mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if !strings.Contains(flat, phrase) {
			t.Errorf("no %q in\n%s", phrase, text)
		}
	}
}

func TestTextSaysWhatItCut(t *testing.T) {
	for name, phrase := range map[string]string{
		"describe-wide": "15 of 2,308 columns, by largest loading; --format json has all",
		"describe-200":  "10 of 19,900 pairs; --format json has the closest 496",
		"describe-26":   "12 of 26 classes",
		"evaluate-200":  "15 of 200 classes",
	} {
		mentions(t, written(t, samples()[name].doc.WriteText), phrase)
	}
}

func TestPaperSetsThePublishedFiguresUnderItsOwn(t *testing.T) {
	mentions(t, written(t, samples()["paper-own"].doc.WriteText),
		"n FD LD gap FD LD gap FD LD gap FD LD δ h_max", "paper 0.275 0.133 0.282 0.335 1.070 5.770 0.500")
}

func TestTheoryShowsAFailure(t *testing.T) {
	d := Theory(&experiment.TheoryResult{Checks: []experiment.Check{
		{Name: "A", Claim: "true", Residual: 2e-16, Tolerance: 1e-9, Passed: true}, {Name: "B", Claim: "false", Residual: 0.25, Tolerance: 1e-9}}})
	mentions(t, written(t, d.WriteText), "1 of 2 checks failed.", "A holds 2.0e-16 1e-09 true", "B FAILS 2.5e-01 1e-09 false")
}

// ranking returns a comparison whose n-th candidate has n axes and n% error.
func ranking(count int) *experiment.Comparison {
	c := &experiment.Comparison{Rows: 1500, Classes: []string{"a", "b"}, Notes: []dataset.Note{{Text: "A note."}},
		Plan:   experiment.Plan{Folds: 10, Repeats: 1, Metric: experiment.ErrorRate},
		Honest: experiment.Interval{Mean: 0.015, Low: 0.01, High: 0.03}}
	for n := 1; n <= count; n++ {
		c.Results = append(c.Results, experiment.Result{Spec: model.Spec{Reducer: "ld", Dim: n, Classifier: "linear"},
			Dim: n, Loss: float64(n) / 100, LossStandardError: 0.005})
	}
	c.Best = c.Results[count-1]
	return c
}

func TestCompareText(t *testing.T) {
	c := ranking(2)
	c.Results[0].Shrink, c.Results[0].TestError = stats.Fixed(0.1), new(float64)
	c.Best, c.ByDim, c.BaselineError = c.Results[0], c.Results, 0.4
	c.Blocks, c.Dependent = &experiment.Result{Loss: 0.2, LossStandardError: 0.04}, true
	c.Failures = []experiment.Failure{
		{Reducer: "fd", Dim: 2, Classifier: "mine", Reason: "it panicked"},
		{Reducer: "fd", Dim: 3, Classifier: "mine", Reason: "it panicked"}}
	fit := "study fit " + strings.Repeat("long name ", 12) + "-o m.json"
	want := `Use the linear classifier on 1 LD axis (shrink 0.1): its error is 1.00% ± 0.50%.
That is by 10-fold cross-validation of 1,500 rows in 2 classes.
A choice among 2 is flattered by luck: an honest estimate is 1.50% (95%: 1.00% to 3.00%).
Always giving the largest class would get 40.00% wrong.
On the test data its error is 0.00%.
It is the lowest, and nothing simpler comes within one standard error.

Warning: on contiguous blocks of each class its error is 20.00% ± 4.00%, which is much worse.
Neighbouring rows are alike, so shuffled folds flatter every candidate. Compare again with --group
COLUMN, if a column says which rows belong together, or with --split blocks.

Ranked by error (* recommended)
rank  reducer  dim  classifier  error  std. error  test error  settings
─────────────────────────────────────────────────────────────────────────
 * 1  ld         1  linear      1.00%       0.50%       0.00%  shrink 0.1
   2  ld         2  linear      2.00%       0.50%

The best for each dimension
reducer  dim  classifier  error  std. error  test error  settings
───────────────────────────────────────────────────────────────────
ld         1  linear      1.00%       0.50%       0.00%  shrink 0.1
ld         2  linear      2.00%       0.50%

2 candidates could not be scored
candidate              reason
──────────────────────────────────
fd 2, mine and 1 more  it panicked

To fit the recommendation:
  ` + fit + "\n"
	if diff := cmp.Diff(want, written(t, Compare(Comparison{Comparison: c, FitCommand: fit}).WriteText)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyALongRankingIsCut(t *testing.T) {
	for candidates, want := range map[int]int{24: 24, 25: 11} { // Ten, and the recommendation.
		text := written(t, Compare(Comparison{Comparison: ranking(candidates), FitCommand: ""}).WriteText)
		if got := strings.Count(text, " ld "); got != want {
			t.Errorf("%d candidates give %d rows, want %d:\n%s", candidates, got, want, text)
		}
	}
}

func TestTableAlignsWideAndCombiningCharacters(t *testing.T) {
	table := new(table).words("class").numbers("rows", "a", "b")
	table.add("東京都", "1", "200")
	table.add("e\u0301", "3000", "4")
	want := "        ─ rows ──\nclass      a    b\n─────────────────\n東京都     1  200\ne\u0301       3000    4\n"
	if diff := cmp.Diff(want, table.text()); diff != "" {
		t.Error(diff)
	}
}

func TestAWideTableGoesOnBelow(t *testing.T) {
	cells := numbered("cell", 40)
	table := new(table).words("name").numbers("group", numbered("c", 40)...)
	table.add(append([]string{"row"}, cells...)...)
	var got []string
	for line := range strings.SplitSeq(table.text(), "\n") {
		if rest, ok := strings.CutPrefix(line, "row "); ok && len(line) <= 100 {
			got = append(got, strings.Fields(rest)...)
		}
	}
	if diff := cmp.Diff(cells, got); diff != "" {
		t.Error(diff)
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "12345 7890": "12345 7890", "12345 7890 x": "12345 7890\nx", "a  b\n\nc": "a  b\n\nc",
		"12345678901234": "12345678901234", "東京都の非常に長い": "東京都の非\n常に長い", strings.Repeat(" ", 12) + "東 b": "            東\n            b",
	} {
		if got := Wrap(text, 10); got != want {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	got := []string{fixed(-0.0001, 2), digits(9.9996, 4), digits(-0.00123456, 3), digits(123456.7, 3), digits(2e-9, 2), digits(math.Inf(1), 3),
		percent(1e-7), percent(math.NaN()), count(1234567), count(123), weight(49.99999999999), weight(2.26), weight(0.0042), exact(1e-7), exact(2e6),
		strings.Join(alike([]float64{-12.3456, 0.004}), " ")}
	want := []string{"0.00", "10.00", "-0.00123", "123457", "2.0e-09", "+Inf",
		"<0.01%", "", "1,234,567", "123", "50", "2.3", "0.0042", "1e-07", "2000000", "-12.35 0.00"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// jsonRows returns the objects in a result's JSON that its CSV must hold.
func jsonRows(name string, result any) (rows []map[string]any) {
	if r, ok := result.(*experiment.BenchmarkResult); ok {
		return benchmarkRows(r)
	}
	var all map[string]json.RawMessage
	must(0, json.Unmarshal(must(json.Marshal(result)), &all))
	command, _, _ := strings.Cut(name, "-")
	key := map[string]string{"paper": "rows", "theory": "checks", "compare": "results", "evaluate": "per_class", "describe": "axes"}[command]
	if all["curves"] != nil {
		key = "curves"
	}
	must(0, json.Unmarshal(all[key], &rows))
	return rows
}

func TestCSVHoldsExactlyWhatJSONDoes(t *testing.T) {
	for name, s := range samples() {
		text := written(t, safeCSV(s.doc))
		records := must(csv.NewReader(strings.NewReader(text)).ReadAll()) // It refuses ragged rows.
		rows, each := jsonRows(name, s.result), 1
		if d, ok := s.result.(*experiment.Description); ok {
			each = len(d.Columns)
		}
		if len(records) != 1+each*len(rows) || !inert(text) || strings.Contains(text, "\n=1+1") || strings.Contains(text, ",=1+1") {
			t.Fatalf("%s, with %d rows:\n%.2000q", name, len(rows), text)
		}
		for i, record := range records[1:] {
			for j, key := range records[0] {
				want := rows[i/each][key]
				if list, ok := want.([]any); ok {
					want = list[i%each]
				}
				number, isNumber := want.(float64)
				got, err := strconv.ParseFloat(record[j], 64)
				if isNumber && (err != nil || got != number) || want == nil && record[j] != "" && key != "axis" && key != "column" {
					t.Fatalf("%s: row %d has %s = %q, want %v", name, i, key, record[j], want)
				}
			}
		}
	}
}

func safeCSV(d *Document) func(io.Writer) error {
	return func(w io.Writer) error { return d.WriteCSV(w, new(safetext.CSV)) }
}
