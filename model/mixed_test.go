package model_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats"
)

// A sheet is a table of text whose last column is the label.
type sheet struct {
	names []string
	rows  [][]string
}

// sites draws two classes in x and y, with a text column that says a little and
// one that says nothing. The classes' spreads differ.
func sites(seed uint64, count int) sheet {
	random := rand.New(rand.NewPCG(seed, 12))
	s := sheet{names: []string{"x", "y", "site", "shift", "class"}}
	for i := range count {
		k := i % 2
		site := []string{"north", "south", "west", "north", "east"}[random.IntN(4)+k]
		x, y := random.NormFloat64()+1.5*float64(k), random.NormFloat64()*(1+float64(k))
		s.rows = append(s.rows, []string{fmt.Sprint(x), fmt.Sprint(y), site, []string{"day", "night"}[random.IntN(2)], "ab"[k:][:1]})
	}
	return s
}

// changed returns the sheet with f applied to a copy of each row.
func (s sheet) changed(f func(i int, row []string) []string) sheet {
	s.rows = slices.Clone(s.rows)
	for i, row := range s.rows {
		s.rows[i] = f(i, slices.Clone(row))
	}
	return s
}

// with returns the sheet with another first column.
func (s sheet) with(name string, value func(i int, row []string) any) sheet {
	s.names = append([]string{name}, s.names...)
	return s.changed(func(i int, row []string) []string { return append([]string{fmt.Sprint(value(i, row))}, row...) })
}

func (s sheet) set(row int, column, value string) sheet {
	return s.changed(func(i int, fields []string) []string {
		if i == row {
			fields[slices.Index(s.names, column)] = value
		}
		return fields
	})
}

func (s sheet) csv() string {
	var text strings.Builder
	for _, row := range append([][]string{s.names}, s.rows...) {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	return text.String()
}

func (s sheet) fit(t *testing.T, spec model.Spec) *model.Model {
	t.Helper()
	m, err := model.Fit(t.Context(), textSource(s.csv(), dataset.Options{}), spec)
	if err != nil {
		t.Fatalf("fitting %+v: %v", spec, err)
	}
	return m
}

// predict returns each row's answer, and its posteriors.
func (s sheet) predict(t *testing.T, m *model.Model) (labels []string, posteriors *matrix.Dense) {
	t.Helper()
	return predictAll(t, m, textSource(s.csv(), dataset.Options{}))
}

func readPredictions(text string) (labels []string, posteriors *matrix.Dense) {
	var rows [][]float64
	for _, record := range must(csv.NewReader(strings.NewReader(text)).ReadAll())[1:] {
		var row []float64
		for _, field := range record[1:] {
			row = append(row, must(strconv.ParseFloat(cmp.Or(field, "-1"), 64)))
		}
		labels, rows = append(labels, record[0]), append(rows, row)
	}
	return labels, matrix.FromRows(rows)
}

func (s sheet) posteriors(t *testing.T, m *model.Model) *matrix.Dense {
	t.Helper()
	_, posteriors := s.predict(t, m)
	return posteriors
}

// share returns the share of the rows whose answer passes a test, given their label.
func (s sheet) share(t *testing.T, m *model.Model, test func(answer, label string) bool) (share float64) {
	answers, _ := s.predict(t, m)
	for i, row := range s.rows {
		if test(answers[i], row[len(row)-1]) {
			share += 1 / float64(len(s.rows))
		}
	}
	return share
}

func (s sheet) errorRate(t *testing.T, m *model.Model) float64 {
	return s.share(t, m, func(answer, label string) bool { return answer != label })
}

var ownSpreads = []model.Spec{
	{Classifier: "quadratic"}, {Classifier: "diagonal-quadratic"}, {Classifier: "quadratic", Pool: stats.Fixed(0.01)},
	{Reducer: "ld", Dim: 2, Classifier: "quadratic"}, {Reducer: "chernoff", Dim: 2, Classifier: "quadratic"},
}

func TestOddCellsDoNotSpoilAClassSpread(t *testing.T) {
	// 1,300 rows a class, so that some are counted in blocks and some are still held.
	clean, test := sites(1, 2600), sites(2, 2000)
	flagged := func(value, usual any, rows ...int) func(int, []string) any {
		return func(i int, _ []string) any {
			if slices.Contains(rows, i) {
				return value
			}
			return usual
		}
	}
	sixTypos := clean
	for i := range 6 {
		sixTypos = sixTypos.set(2*i, "site", "wset")
	}
	for _, spec := range ownSpreads {
		want := test.errorRate(t, clean.fit(t, spec))
		for name, tables := range map[string][2]sheet{
			"a blank and a typo":       {clean.set(0, "site", "").set(2, "site", "wset"), test},
			"a category in one class":  {sixTypos, test},
			"a flag set once":          {clean.with("flag", flagged(1, 0, 0)), test.with("flag", flagged(1, 0))},
			"a code that is mostly -7": {clean.with("flag", flagged(3.5, -7, 2, 2598)), test.with("flag", flagged(1, -7))},
		} {
			if got := tables[1].errorRate(t, tables[0].fit(t, spec)); math.Abs(got-want) > 0.01 {
				t.Errorf("%s, %+v: the error is %.3f; want %.3f", name, spec, got, want)
			}
		}
	}
}

// With one two-valued column, the location model is a regression on it with one slope
// for all classes, and each class's own variance around that.
func TestQuadraticWithAFlagIsTheLocationModel(t *testing.T) {
	s := sites(3, 200)
	var z, x [2][]float64
	for i, row := range s.rows {
		z[i%2], x[i%2] = append(z[i%2], float64(len(row[3])-3)/2), append(x[i%2], must(strconv.ParseFloat(row[1], 64)))
	}
	mean := func(v []float64) float64 { return matrix.Dot(v, slices.Repeat([]float64{0.01}, 100)) }
	covariance := func(u, v []float64) float64 { return matrix.Dot(u, v)/100 - mean(u)*mean(v) }
	zz := (covariance(z[0], z[0]) + covariance(z[1], z[1])) / 2
	slope := (covariance(z[0], x[0]) + covariance(z[1], x[1])) / 2 / zz
	density := func(k int, atZ, atX float64) float64 {
		own := covariance(x[k], x[k]) - 2*slope*covariance(z[k], x[k]) + slope*slope*covariance(z[k], z[k])
		dz := atZ - mean(z[k])
		dx := atX - mean(x[k]) - slope*dz
		return math.Exp(-dz*dz/zz/2-dx*dx/own/2) / math.Sqrt(own)
	}
	data := textSource(s.csv(), dataset.Options{Features: []string{"y", "shift"}})
	m := must(model.Fit(t.Context(), data, model.Spec{Classifier: "quadratic"}))
	got, want := must(m.Posteriors([]float64{1.3, 0, 1}))[0], density(0, 1, 1.3)/(density(0, 1, 1.3)+density(1, 1, 1.3))
	if math.Abs(got-want) > 1e-12 {
		t.Errorf("the posterior is %v; want %v", got, want)
	}
}

func TestUnknownCategoriesAreNeutral(t *testing.T) {
	s := sites(4, 600).set(1, "site", "").set(3, "site", "rare")
	probes := sheet{names: s.names}
	for _, site := range []string{"new", "", "rare", "NA"} {
		probes.rows = append(probes.rows, []string{"0.7", "1", site, "day", "a"})
	}
	counts := map[string]float64{}
	for _, row := range s.rows {
		counts[row[2]]++
	}
	for _, spec := range everySpec() {
		m := s.fit(t, spec)
		// The inputs are x, y, the six sites, and the two shifts.
		expected := []float64{0.7, 1, 0, counts["east"] / 598, counts["north"] / 598, 0, counts["south"] / 598, counts["west"] / 598, 1, 0}
		want := must(m.Posteriors(expected))
		wantSame(t, spec, probes.posteriors(t, m), matrix.FromRows(slices.Repeat([][]float64{want}, 4)), 1e-12)
		for _, fill := range []float64{0, math.NaN()} {
			row := slices.Concat(expected[:2], slices.Repeat([]float64{fill}, 6), expected[8:])
			wantSame(t, spec, matrix.FromSlice(1, 2, must(m.Posteriors(row))), matrix.FromSlice(1, 2, want), 1e-12)
		}
		if got, want := must(m.PredictRecord(probes.rows[0][:4])), must(m.Predict(expected)); got != want {
			t.Errorf("%+v: a record gets %q; want %q", spec, got, want)
		}
	}
	wantNote(t, s.fit(t, model.Spec{}), `"site=rare"`, "unknown")
}

func TestRareCategoriesTrainAsTheirExpectedValues(t *testing.T) {
	s := sites(5, 1500).set(0, "shift", "odd").set(1499, "shift", "odd")
	nights := 0.0
	for _, row := range s.rows {
		if row[3] == "night" {
			nights++
		}
	}
	numeric := s.changed(func(_ int, row []string) []string {
		row[3] = fmt.Sprint(map[string]float64{"night": 1, "odd": nights / 1498}[row[3]])
		return row
	})
	wantSame(t, "linear", s.posteriors(t, s.fit(t, model.Spec{})), numeric.posteriors(t, numeric.fit(t, model.Spec{})), 1e-10)
}

func TestNamesAndOrderChangeNoPosterior(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for seed, count := range []int{300, 14} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		s := sites(uint64(seed), count).with("flag", func(i int, _ []string) any { return max(0, 2-i) }).set(5, "site", "").set(6, "site", "odd")
		renamed := s.changed(func(_ int, row []string) []string {
			for _, j := range []int{3, 4, 5} {
				row[j] = strings.Map(func(r rune) rune { return 'z' - (r - 'a') }, row[j])
			}
			return row
		})
		reordered := s.changed(func(_ int, row []string) []string { slices.Reverse(row); return row })
		reordered.names = slices.Clone(s.names)
		slices.Reverse(reordered.names)
		shuffled := s.changed(func(_ int, row []string) []string { return row })
		random.Shuffle(count, func(i, j int) { shuffled.rows[i], shuffled.rows[j] = shuffled.rows[j], shuffled.rows[i] })
		for _, spec := range everySpec() {
			for _, amounts := range []model.Spec{{}, {Shrink: stats.Fixed(0.7)}, {Pool: stats.Fixed(0.5)}, {Select: 2}, {Select: 5, Shrink: stats.Fixed(0.1)}} {
				spec.Shrink, spec.Pool, spec.Select = amounts.Shrink, amounts.Pool, amounts.Select
				want, tolerance := s.posteriors(t, s.fit(t, spec)), toleranceFor(spec, 1e-7)
				wantSame(t, []any{"names", count, spec}, renamed.posteriors(t, renamed.fit(t, spec)).Select(nil, []int{1, 0}), want, tolerance)
				wantSame(t, []any{"columns", count, spec}, s.posteriors(t, reordered.fit(t, spec)), want, tolerance)
				wantSame(t, []any{"rows", count, spec}, s.posteriors(t, shuffled.fit(t, spec)), want, tolerance)
			}
		}
	}
}

func TestRejectionIsGivenTheFlags(t *testing.T) {
	rare := func(i int, _ []string) any { return []string{"rare", "usual"}[min(1, i%100/3)] }
	train, test := sites(6, 4000).with("kind", rare), sites(7, 4000).with("kind", rare)
	onlyRare := sheet{names: test.names}
	for _, row := range test.rows {
		if row[0] == "rare" {
			onlyRare.rows = append(onlyRare.rows, row)
		}
	}
	far := test.changed(func(_ int, row []string) []string { return append([]string{row[0], "40"}, row[2:]...) })
	rejected := func(answer, _ string) bool { return answer == "" }
	for _, spec := range ownSpreads {
		m := must(must(model.Load(bytes.NewReader(saved(train.fit(t, spec))))).WithRejection(0.01))
		// A row must be far from both classes, so fewer than 1% are.
		if all, some := test.share(t, m, rejected), onlyRare.share(t, m, rejected); all < 0.001 || all > 0.013 || some > 0.04 {
			t.Errorf("%+v rejects %.4f of the rows, and %.4f of a rare category's", spec, all, some)
		}
		if share := far.share(t, m, rejected); share < 0.999 {
			t.Errorf("%+v rejects only %.4f of the far rows", spec, share)
		}
	}
	onlyText := must(model.Fit(t.Context(), textSource(train.csv(), dataset.Options{Features: []string{"kind", "site"}}), model.Spec{}))
	if share := test.share(t, must(must(model.Load(bytes.NewReader(saved(onlyText)))).WithRejection(0.5)), rejected); share > 0 {
		t.Errorf("with only categories, %.4f of the rows are rejected", share)
	}
}

func TestASmallRemainderCanBeTheSignal(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	timed := func(duration func(k int) float64) (s sample) {
		for i := range 400 {
			start := 1.7e9 + 3e7*random.Float64()
			s.rows, s.labels = append(s.rows, []float64{start, start + duration(i%2)}), append(s.labels, "ab"[i%2:][:1])
		}
		return s
	}
	longer := timed(func(k int) float64 { return 100 + 60*float64(k) + 10*random.NormFloat64() })
	for _, spec := range []model.Spec{{}, {Classifier: "quadratic"}, {Reducer: "ld"}, {Reducer: "fd", Classifier: "knn"}, {Select: 2}} {
		if wrong := longer.wrong(longer.fit(t, spec)); wrong > 4 {
			t.Errorf("%+v: %d of 400 are wrong", spec, wrong)
		}
	}
	wider := timed(func(k int) float64 { return 1e4 + (10+490*float64(k))*random.NormFloat64() })
	if wrong := wider.wrong(wider.fit(t, model.Spec{Classifier: "quadratic"})); wrong > 20 {
		t.Errorf("with durations that differ in spread, %d of 400 are wrong", wrong)
	}
	for name, duration := range map[string]func(int) float64{
		"noise":    func(int) float64 { return 100 + 10*random.NormFloat64() },
		"constant": func(int) float64 { return 100.1 },
	} {
		if used := timed(duration).fit(t, model.Spec{}).Used(); len(used) != 1 {
			t.Errorf("a remainder that is %s is kept: %v", name, used)
		}
	}
}

func TestNearestMeanHasEqualPriors(t *testing.T) {
	s := clouds(rand.New(rand.NewPCG(2, 2)), 90, 2, 3)
	s.labels = slices.Repeat([]string{"a", "b", "b"}, 30)
	m := s.fit(t, model.Spec{Classifier: "nearest-mean"})
	wantSame(t, "equal", s.posteriors(t, must(m.WithPriors(map[string]float64{"a": 1, "b": 1}))), s.posteriors(t, m), 1e-15)
	middle := matrix.Mul(matrix.FromSlice(1, 2, []float64{0.5, 0.5}), m.Means())
	wantSame(t, "midway", sample{rows: middle.ToRows()}.posteriors(t, m), matrix.FromSlice(1, 2, []float64{0.5, 0.5}), 1e-12)
}

func TestAmountsOutOfRangeAreRefused(t *testing.T) {
	for _, spec := range []model.Spec{{Shrink: stats.Fixed(math.NaN())}, {Pool: stats.Fixed(2)}, {Pool: stats.Fixed(math.NaN())}} {
		_, err := model.Fit(t.Context(), example("iris").source(), spec)
		wantError(t, err, "from 0 to 1")
	}
}

// A column that is zero but in a rare class is no flag: its spread there is the signal.
func TestRareClassKeepsItsOwnSpread(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var s sample
	for i := range 2000 {
		row, label := []float64{random.NormFloat64(), 0}, "usual"
		if i%13 == 0 {
			row[1], label = 3*random.NormFloat64(), "rare"
		}
		s.rows, s.labels = append(s.rows, row), append(s.labels, label)
	}
	if wrong := s.wrong(s.fit(t, model.Spec{Classifier: "quadratic"})); wrong > 20 {
		t.Errorf("%d of 2000 rows are wrong", wrong)
	}
}
