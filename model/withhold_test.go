package model_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/model/internal/matrixfile"
	"github.com/discern/discern/stats"
)

// momentsFile summarises a sheet as a shard.
func (s sheet) momentsFile(t *testing.T, withRows bool) string {
	t.Helper()
	summary := must(model.Summarize(t.Context(), textSource(s.csv(), dataset.Options{Shard: true})))
	if withRows {
		summary = summary.WithRows()
	}
	var file strings.Builder
	if err := summary.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// recovered tries to read the last two numbers of some row from a moments file. It takes
// each column and each sum or difference of two, and supposes that this is
// constant but for one row. That row is then the class's mean plus a multiple of the
// covariances with the combination.
func recovered(t *testing.T, file string, s sheet) (found int) {
	var header struct {
		Table struct{ Schema dataset.Schema }
	}
	var raw jsontext.Value
	matrices, _, err := matrixfile.Format{Name: "discern-moments", Version: 2}.Read(strings.NewReader(file), &raw)
	must(0, cmp.Or(err, json.Unmarshal(raw, &header)))
	features := header.Table.Schema.Features()
	x := slices.IndexFunc(features, func(f dataset.Feature) bool { return f.Name == "x" })
	column := slices.Index(s.names, "x")
	known := map[int]bool{}
	var points [][2]float64
	for _, row := range s.rows {
		points = append(points, [2]float64{must(strconv.ParseFloat(row[column], 64)), must(strconv.ParseFloat(row[column+1], 64))})
	}
	try := func(atX, atY float64) {
		for i, point := range points {
			if math.Abs(atX-point[0]) < 1e-6 && math.Abs(atY-point[1]) < 1e-6 {
				known[i] = true
			}
		}
	}
	for k, class := range header.Table.Schema.Classes {
		name := fmt.Sprintf("class %d/", k+1)
		mean, scatter := matrices[name+"mean"].Row(0), matrices[name+"scatter"]
		try(mean[x], mean[x+1])
		if factor := matrices[name+"factor"]; factor != nil {
			scatter = matrix.TMul(factor, factor)
			for _, row := range factor.ToRows() {
				try(mean[x]+row[x], mean[x+1]+row[x+1])
			}
		}
		n := 0.0
		for _, row := range s.rows {
			if row[len(row)-1] == class {
				n++
			}
		}
		var combine func(weights []float64, from, left int)
		combine = func(weights []float64, from, left int) {
			if along := scatter.MulVec(weights); matrix.Dot(along, weights) > 1e-9 {
				step := math.Sqrt(matrix.Dot(along, weights) * n / (n - 1))
				try(mean[x]+along[x]/step, mean[x+1]+along[x+1]/step)
			}
			for j := from; j < len(weights) && left > 0; j++ {
				for _, weights[j] = range []float64{1, -1} {
					combine(weights, j+1, left-1)
				}
				weights[j] = 0
			}
		}
		if scatter != nil {
			combine(make([]float64, len(mean)), 0, 2)
		}
	}
	return len(known)
}

func TestNoRowCanBeReadFromMoments(t *testing.T) {
	s := sites(9, 200)
	once := func(odd, usual any) func(int, []string) any {
		return func(i int, _ []string) any { return map[bool]any{true: odd, false: usual}[i == 2] }
	}
	tiny := s.changed(func(i int, row []string) []string {
		row[4] = map[bool]string{true: "c", false: row[4]}[i < 3]
		return row
	})
	for name, leaky := range map[string]sheet{
		"a rare category":        s.set(2, "site", "secret"),
		"a blank":                s.set(2, "site", ""),
		"another class's site":   s.set(2, "site", "east"),
		"a flag set once":        s.with("flag", once(1, 0)),
		"one odd amount":         s.with("amount", once(1234.5, 7)),
		"a flag in a tiny class": tiny.with("flag", once(1, 0)),
		"a site in a tiny class": tiny.set(0, "shift", "day").set(1, "shift", "day").set(2, "shift", "night"),
		"columns that near agree": s.with("copy", func(i int, row []string) any {
			return map[bool]string{true: "p", false: "q"}[row[3] == "day" != (i == 2)]
		}),
		"nested categories": s.with("region", func(_ int, row []string) any { return map[bool]string{true: "p", false: "q"}[row[2] == "north"] }).
			set(2, "site", "secret").set(2, "region", "p"),
		"addresses": s.with("mail", func(i int, _ []string) any { return fmt.Sprint("secret", min(i, 80), "@example.org") }),
	} {
		if recovered(t, leaky.momentsFile(t, true), leaky) == 0 {
			t.Errorf("%s: no row is found even when nothing is withheld", name)
		}
		file := leaky.momentsFile(t, false)
		if found := recovered(t, file, leaky); found > 0 || regexp.MustCompile(`secret[^8]|1234\.5`).MatchString(file) {
			t.Errorf("%s: %d rows were read back, or a value is in the file:\n%.3000s", name, found, file)
		}
		m := must(must(model.LoadSummary(strings.NewReader(file))).Fit(t.Context(), model.Spec{}))
		if got, want := leaky.errorRate(t, m), leaky.errorRate(t, leaky.fit(t, model.Spec{})); got > want+0.03 {
			t.Errorf("%s: the error is %.3f from the file, and %.3f from the rows", name, got, want)
		}
	}
}

// In small classes, what is withheld must not turn a column of noise into a separator.
func TestWithholdingMakesNoFalseSeparation(t *testing.T) {
	s := sites(3, 18).changed(func(i int, row []string) []string {
		row[2], row[3] = "north", []string{"day", "night"}[(i/2/5+i)%2] // five of one and four of the other
		return row
	}).with("code", func(i int, _ []string) any { return (min(1, i/2) + i) % 2 })
	m := must(must(model.LoadSummary(strings.NewReader(s.momentsFile(t, false)))).Fit(t.Context(), model.Spec{Shrink: stats.Fixed(0)}))
	if notes := fmt.Sprint(m.Notes()); strings.Contains(notes, "separate perfectly") {
		t.Error(notes)
	}
}

func TestMomentsHoldNoTraceOfIDsOrText(t *testing.T) {
	file := func(names func(i int) string) string {
		return sites(1, 300).with("note", func(i int, _ []string) any { return names(i) }).momentsFile(t, false)
	}
	for _, distinct := range []int{300, 90} { // too many to be categories, and few enough
		one := file(func(i int) string { return fmt.Sprint("ann", i%distinct) })
		if other := file(func(i int) string { return fmt.Sprint("bob", i%distinct) }); one != other {
			t.Errorf("%d names: the file depends on what they are", distinct)
		}
	}
}

func TestOnlyTinyClassesAreRefused(t *testing.T) {
	for rows, refused := range map[int]bool{1: true, 2: true, 3: false} {
		s := clouds(rand.New(rand.NewPCG(1, 1)), 20, 30, 2)
		copy(s.labels, slices.Repeat([]string{"tiny"}, rows))
		summary := must(model.Summarize(t.Context(), s.source()))
		var file bytes.Buffer
		if err := summary.Save(&file); refused {
			wantError(t, err, `"tiny" has only one or two rows`)
			continue
		}
		// A factor loses nothing, though it is not the rows.
		if text := file.String(); strings.Contains(text, `/rows"`) || strings.Contains(text, fmt.Sprint(s.rows[0][0])) {
			t.Error("the file holds rows")
		}
		loaded := must(model.LoadSummary(&file))
		for _, spec := range bothGaussians {
			spec.Shrink, spec.Pool = stats.Fixed(0.3), stats.Fixed(0.5) // Held-out rows would choose for the table.
			wantSame(t, spec, s.posteriors(t, must(loaded.Fit(t.Context(), spec))), s.posteriors(t, s.fit(t, spec)), 1e-9)
		}
	}
}

func TestMixedShardsEqualOnePass(t *testing.T) {
	whole := sites(10, 1400).with("amount", func(i int, _ []string) any { return map[bool]float64{true: float64(i) + 0.5, false: 3}[i%13 == 0] })
	odd := whole.set(0, "site", "").set(900, "site", "typo")
	for s, withRows := range map[*sheet]bool{&whole: false, &odd: true} {
		var parts []*model.Summary
		for rows := range slices.Chunk(s.rows, 500) {
			parts = append(parts, must(model.LoadSummary(strings.NewReader(sheet{s.names, rows}.momentsFile(t, withRows)))))
		}
		merged := must(model.Merge(parts...))
		for _, spec := range append(ownSpreads, model.Spec{}, model.Spec{Shrink: stats.Fixed(0.3)}) {
			wantSame(t, spec, s.posteriors(t, must(merged.Fit(t.Context(), spec))), s.posteriors(t, s.fit(t, spec)), toleranceFor(spec, 1e-9))
		}
	}
}

func TestModelsSayWhetherTheyHoldRows(t *testing.T) {
	long, wide := example("iris"), clouds(rand.New(rand.NewPCG(1, 1)), 12, 40, 2)
	single := example("iris")
	single.labels[0] = "typo"
	own := model.Spec{Classifier: "quadratic", Pool: stats.Fixed(0.5)}
	for m, want := range map[*model.Model]bool{
		long.fit(t, model.Spec{}): false, wide.fit(t, own): false,
		long.fit(t, model.Spec{Classifier: "knn"}): true, single.fit(t, model.Spec{}): true,
	} {
		loaded := must(model.Load(bytes.NewReader(saved(m))))
		if err := loaded.Export(io.Discard, model.ExportOptions{Language: "go"}); loaded.HoldsRows() != want || (err != nil) != want {
			t.Errorf("%+v: holds rows: %v; export: %v", m.Spec(), loaded.HoldsRows(), err)
		}
	}

	// A wide model's basis must not be the rows themselves, made orthogonal one by one.
	m := wide.fit(t, own)
	matrices, _, err := matrixfile.Format{Name: "discern-model", Version: 2}.Read(bytes.NewReader(saved(m)), new(jsontext.Value))
	basis := must(matrices, err)["projection"].Transpose()
	for i, row := range wide.rows {
		row = slices.Clone(row)
		matrix.Axpy(-1, m.Means().Row(i%2), row)
		centred := matrix.FromSlice(1, 40, row)
		centred.ScaleCols(matrices["scale"].Row(0))
		if along := matrix.MulT(centred, basis); max(slices.Max(along.Row(0)), -slices.Min(along.Row(0))) > 0.99*centred.Norm() {
			t.Errorf("row %d is a vector of the basis", i)
		}
	}
}

// However much is withheld of the text columns, the numbers keep their moments, and noise
// stays noise. A mean that moved would also give the hidden row away.
func TestWithholdingLeavesTheNumbersTrue(t *testing.T) {
	for _, rows := range []int{12, 60, 400} {
		random := rand.New(rand.NewPCG(1, 2))
		s := sites(5, rows)
		for j := range 12 {
			s = s.with(fmt.Sprint("text", j), func(int, []string) any { return fmt.Sprint("v", int(math.Pow(random.Float64(), 6)*5)) })
		}
		whole := must(model.Summarize(t.Context(), textSource(s.csv(), dataset.Options{Shard: true})))
		loaded := must(model.LoadSummary(strings.NewReader(s.momentsFile(t, false))))
		for k := range 2 {
			numbers := func(s *model.Summary) stats.Stored {
				x := slices.IndexFunc(s.Schema().Features(), func(f dataset.Feature) bool { return f.Name == "x" })
				return must(s.Moments().Select([]int{k}, []int{x, x + 1}).Store())[0]
			}
			wantSame(t, rows, numbers(loaded).Mean, numbers(whole).Mean, 1e-12)
			wantSame(t, rows, numbers(loaded).Scatter, numbers(whole).Scatter, 1e-9)
		}
		wantNote(t, must(loaded.Fit(t.Context(), model.Spec{})), "withhold", `"text1"`)
	}
}

// Four rows in one class and five in the other is no difference between them.
func TestWithholdingInventsNoDifference(t *testing.T) {
	s := sites(5, 200).with("kind", func(i int, _ []string) any { return map[bool]string{true: "rare", false: "usual"}[i < 9] })
	m := must(must(model.LoadSummary(strings.NewReader(s.momentsFile(t, false)))).Fit(t.Context(), model.Spec{Classifier: "diagonal-linear"}))
	means := m.Means().Select(nil, []int{slices.Index(m.Inputs(), "kind=rare")})
	wantSame(t, "shares", means, matrix.FromRows([][]float64{{0.05}, {0.04}}), 1e-12)
}
