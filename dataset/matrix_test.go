package dataset_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

type shade int

func (shade) String() string { return "a shade" }

func TestSlices(t *testing.T) {
	s, err := dataset.FromRows(cleanContents.Rows, cleanContents.Labels, dataset.Columns{Names: cleanContents.Features})
	equal(t, cleanContents, must(t, s, err).contents)

	rows := [][]float64{{1}, {2}, {3}, {4}, {5}, {6}}
	s, err = dataset.FromRows(rows, []int{10, -1, 2, 1000, -7, 10}, dataset.Columns{Weights: []float64{1, 2, 3, 4, 5, 6}, Groups: []string{"p", "q", "p", "q", "r", "r"}})
	r := must(t, s, err)
	equal(t, contents{[]string{"column 1"}, rows, []string{"10", "-1", "2", "1000", "-7", "10"}, []float64{1, 2, 3, 4, 5, 6}}, r.contents)
	equal(t, []string{"-7", "-1", "2", "10", "1000"}, r.report.Schema.Classes)
	if !s.Grouped() || r.groups[0] != r.groups[2] || r.groups[0] == r.groups[1] || settled(r.report) != nil {
		t.Errorf("groups %v, report %v", r.groups, settled(r.report))
	}
	s, err = dataset.FromRows(rows, []shade{2, 1, 2, 1, 2, 1}, dataset.Columns{})
	equal(t, []string{"1", "2"}, must(t, s, err).report.Schema.Classes)
}

func TestMatrixIsNotCopied(t *testing.T) {
	x := matrix.FromRows(cleanContents.Rows)
	s, _ := dataset.FromMatrix(x, cleanContents.Labels, dataset.Columns{})
	under, _ := s.Under(must(t, s, nil).report.Schema)
	for _, s := range []*dataset.Source{s, under} {
		s.Scan(t.Context(), func(b *dataset.Batch) error {
			if &b.Values.Row(0)[0] != &x.Row(0)[0] {
				t.Error("the batch is a copy")
			}
			return nil
		})
		equal(t, cleanContents.Labels, must(t, s, nil).Labels)
	}
}

func TestUntidySlicesReadAsFilesDo(t *testing.T) {
	rows := [][]float64{{1, nan}, {nan, nan}, {3, nan}, {4, 1}, {5, nan}, {6, 2}, {7, nan}}
	s, err := dataset.FromRows(rows, []string{"a", "a", " b", "b", "", "b", "b"}, dataset.Columns{Names: []string{"x", "z"}, Weights: []float64{1, 1, 2, 3, 1, 0, 4}})
	want := read(t, "x,z,w,label\n1,,1,a\n,,1,a\n3,,2, b\n4,1,3,b\n5,,1,\n6,2,0,b\n7,,4,b\n", dataset.Options{Weight: "w"})
	equal(t, [][]float64{{1}, {nan}, {3}, {4}, {7}}, want.Rows)
	equal(t, want.contents, must(t, s, err).contents)
}

func TestLateNaNInAMatrix(t *testing.T) {
	const rows, columns = 2200, 1000 // two batches
	x, labels := matrix.New(rows, columns), make([]int, rows)
	for i := range rows {
		x.Row(i)[0], labels[i] = float64(i), i%2
	}
	x.Row(rows - 2)[5] = nan
	s, err := dataset.FromMatrix(x, labels, dataset.Columns{})
	r := must(t, s, err)
	equal(t, []int{rows, 1, rows - 2}, []int{len(r.Rows), r.rescans, int(r.Rows[rows-2][0])})
	s, err = s.Under(r.report.Schema)
	r = must(t, s, err)
	equal(t, []float64{rows - 2, 0, 0, 0, 0, nan}, r.Rows[rows-2][:6])
	says(t, r.notes(), "Read 2200 rows", "missing in 1 row")
}

func TestLabelsThatAppearLate(t *testing.T) {
	const rows = 150_000 // three stretches, which meet the labels in different orders
	labels, want := make([]int, rows), make([]string, rows)
	for i := range labels {
		labels[i] = 9 - i/40_000 - i%3
		want[i] = strconv.Itoa(labels[i])
	}
	s, err := dataset.FromMatrix(matrix.New(rows, 1), labels, dataset.Columns{})
	r := must(t, s, err)
	equal(t, []string{"4", "5", "6", "7", "8", "9"}, r.report.Schema.Classes)
	if !slices.Equal(want, r.Labels) || settled(r.report) != nil {
		t.Errorf("the labels changed, or the report is wrong: %v", settled(r.report))
	}
}

func TestAVisitorMayCheckThatValuesAreFinite(t *testing.T) {
	for _, test := range []struct {
		value          float64
		rows, restarts int
	}{{1, 4, 0}, {nan, 4, 1}, {math.Inf(1), 0, 1}} {
		s, _ := dataset.FromRows([][]float64{{1}, {2}, {test.value}, {4}}, []int{0, 0, 1, 1}, dataset.Columns{})
		rows, restarts := 0, 0
		_, err := s.Read(t.Context(), dataset.Pass{
			Visit:   func(b *dataset.Batch) error { rows += b.Values.Rows(); return nil },
			Restart: func() { rows, restarts = 0, restarts+1 },
			Finite:  func() bool { return false },
		})
		if rows != test.rows || restarts != test.restarts || (err != nil) != math.IsInf(test.value, 0) {
			t.Errorf("with %v: %d rows after %d restarts, and %v", test.value, rows, restarts, err)
		}
	}
}

func TestSlicesUnderASchema(t *testing.T) {
	schema := read(t, "x,floor,class\n1.5,1,a\n2.5,2,b\n3.5,1,a\n", dataset.Options{Categorical: []string{"floor"}}).report.Schema
	for _, test := range []struct {
		rows  [][]float64
		names []string
	}{
		{[][]float64{{7, 2}, {nan, 3}}, nil},
		{[][]float64{{2, 0, 7}, {3, 0, nan}}, []string{"Floor", "other", "X"}},
	} {
		s, _ := dataset.FromRows(test.rows, []string{"B", "c"}, dataset.Columns{Names: test.names})
		s, err := s.Under(schema)
		r := must(t, s, err)
		equal(t, [][]float64{{7, 0, 1}, {nan, 0, 0}}, r.Rows)
		equal(t, []string{"b", "?"}, r.Labels)
	}
	s, _ := dataset.FromRows[int](cleanContents.Rows, nil, dataset.Columns{})
	schema = read(t, clean, dataset.Options{}).report.Schema
	schema.Inputs[1].Optional = true
	s, err := s.Under(schema)
	r := must(t, s, err)
	equal(t, make([]string, 6), r.Labels)
	equal(t, [][]float64{{5.1, nan, -1}, {4.9, nan, 0.25}}, r.Rows[:2])
}

func TestBadSlices(t *testing.T) {
	rows := [][]float64{{1}, {2}, {3}}
	for message, test := range map[string]struct {
		rows    [][]float64
		labels  []int
		columns dataset.Columns
	}{
		"row 2: it has 2 values":              {rows: [][]float64{{1}, {2, 3}}},
		"no rows":                             {},
		"2 labels for 3 rows":                 {rows: rows, labels: []int{1, 2}},
		"2 names for 1 columns":               {rows: rows, columns: dataset.Columns{Names: []string{"a", "b"}}},
		"no labels":                           {rows: rows},
		"at least two classes":                {rows: rows, labels: []int{1, 1, 1}},
		"a different label on every row":      {rows: rows, labels: []int{1, 2, 3}},
		`row 3, column 1: "-Inf" is infinite`: {rows: [][]float64{{1}, {2}, {math.Inf(-1)}}, labels: []int{1, 2, 1}},
		"the weight -1 is negative":           {rows, []int{1, 2, 1}, dataset.Columns{Weights: []float64{1, -1, 1}}},
	} {
		s, err := dataset.FromRows(test.rows, test.labels, test.columns)
		if err == nil {
			_, err = collect(t, s)
		}
		says(t, err, message)
	}
}

func TestGapsInAMatrixReadAsInAFile(t *testing.T) {
	for text, rows := range map[string][][]float64{
		"x,z,label\n1,,a\n,,a\n3,5,b\n4,1,b\n5,2,a\n": {{1, nan}, {nan, nan}, {3, 5}, {4, 1}, {5, 2}},
		"x,z,label\n1,,a\n,,a\n3,,b\n4,1,b\n6,2,a\n":  {{1, nan}, {nan, nan}, {3, nan}, {4, 1}, {6, 2}}, // z is left out
	} {
		s, err := dataset.FromRows(rows, []string{"a", "a", "b", "b", "a"}, dataset.Columns{Names: []string{"x", "z"}})
		equal(t, read(t, text, dataset.Options{Features: []string{"x", "z"}[:len(must(t, s, err).Features)]}).contents,
			must(t, s, err).contents)
		equal(t, 1+strings.Count(text, "3,5"), len(must(t, s, err).Features))
	}
}

func TestLongSlicesAreSharedAndWatched(t *testing.T) {
	const count, columns = 2200, 1000 // two batches
	rows, labels := make([][]float64, count), make([]int, count)
	for i := range rows {
		rows[i], labels[i] = slices.Repeat([]float64{float64(i)}, columns), i%2
	}
	s, err := dataset.FromRows(rows, labels, dataset.Columns{})
	if !slices.EqualFunc(rows, must(t, s, err).Rows, slices.Equal) {
		t.Error("other rows were delivered")
	}
	for _, row := range rows {
		clear(row)
	}
	says(t, s.Scan(t.Context(), func(*dataset.Batch) error { return nil }), "the rows have changed")
}
