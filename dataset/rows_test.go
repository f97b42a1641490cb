package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

// batches is a program's own Rows. Like many, it wraps the errors that it passes on.
type batches struct {
	schema *dataset.Schema
	list   []*dataset.Batch
	err    error // with which a scan ends
}

func (b *batches) Schema(context.Context) (*dataset.Schema, error) { return b.schema, nil }

func (b *batches) Scan(_ context.Context, visit func(*dataset.Batch) error) error {
	for i, batch := range b.list {
		if err := visit(batch); err != nil {
			return fmt.Errorf("batch %d: %v", i, err)
		}
	}
	return b.err
}

func values(rows ...[]float64) *matrix.Dense { return matrix.FromRows(rows) }

func shoes() *batches {
	return &batches{
		schema: &dataset.Schema{
			Inputs:  []dataset.Input{{Name: "size"}, {Name: "colour", Categories: []string{"red", "NA", "blue"}}},
			Classes: []string{"b", "a", "unused"},
		},
		list: []*dataset.Batch{
			{Values: matrix.New(0, 4)},
			{
				Values: values([]float64{1, 1, 0, 0}, []float64{2, 0, 0, 1}, []float64{nan, 1, 0, 0}),
				Class:  []int32{0, 1, 0}, Weight: []float64{1, 6, 1}, Count: []float64{2, 3, 1},
				Group: []uint64{7, 8, 7},
			},
			{
				Values: values(
					[]float64{4, 0, 1, 0}, []float64{5, nan, nan, nan}, []float64{6, 1, 0, 0}, []float64{7, 1, 0, 0}),
				Class: []int32{1, 0, -1, 0}, Weight: []float64{1, 4, 1, 0}, Count: []float64{1, 1, 1, 0},
				Group: []uint64{8, 7, 9, 9},
			},
		},
	}
}

func TestAProgramsRowsReadAsAFileDoes(t *testing.T) {
	const text = `size,colour,label,w,n
1,red,b,0.5,2
2,blue,a,2,3
,red,b,1,1
4,"NA",a,1,1
5,,b,4,1
6,red,,1,1
7,red,b,0,0
`
	want := read(t, text, dataset.Options{Weight: "w", Count: "n"})
	s, err := dataset.From(t.Context(), shoes())
	got := must(t, s, err)
	equal(t, want.contents, got.contents)
	equal(t, []float64{2, 3, 1, 1, 1}, got.counts)
	if g := got.groups; !s.Grouped() || !s.Counted() || g[0] != g[4] || g[1] != g[3] || g[0] == g[1] {
		t.Errorf("groups %v", g)
	}
	says(t, got.notes(), "1 row with no label", "1 row of weight 0")
	equal(t, got.contents, must(t, s, nil).contents)

	s, err = s.Under(want.report.Schema)
	equal(t, []string{"b", "a", "b", "a", "b", "", "b"}, must(t, s, err).Labels)
	if same, _ := dataset.From(t.Context(), s); same != s {
		t.Error("a Source was wrapped")
	}
}

func TestAProgramsColumnsAreAllUsed(t *testing.T) {
	const rows, towns = 600, 300
	town, day := dataset.Input{Name: "town"}, dataset.Input{Name: "day", Categories: []string{"2020-01-01"}}
	for k := range towns {
		town.Categories = append(town.Categories, fmt.Sprint("t", 1000+k))
	}
	batch := &dataset.Batch{Values: matrix.New(rows, 2+towns)}
	for i := range rows {
		row := batch.Values.Row(i)
		row[0], row[1], row[2+i%towns] = float64(i), 1, 1
		batch.Class = append(batch.Class, int32(i/towns))
	}
	schema := &dataset.Schema{Inputs: []dataset.Input{{Name: "id"}, day, town}, Classes: []string{"a", "b"}}
	s, err := dataset.From(t.Context(), &batches{schema: schema, list: []*dataset.Batch{batch}})
	whole := must(t, s, err)
	if !slices.Equal(batch.Values.Row(rows-1), whole.Rows[rows-1]) {
		t.Errorf("the last row has changed; there are %d features", len(whole.Features))
	}
	s, err = s.Joining(nil)
	equal(t, whole.Features, must(t, s, err).Features)
}

func TestRowsThatOutlastTheFirstGuess(t *testing.T) {
	batch := &dataset.Batch{Values: matrix.New(1000, 200), Class: slices.Repeat([]int32{0, 1}, 500)}
	schema := &dataset.Schema{Inputs: make([]dataset.Input, 200), Classes: []string{"a", "b"}}
	s, err := dataset.From(t.Context(), &batches{schema: schema, list: slices.Repeat([]*dataset.Batch{batch}, 10)})
	if err != nil {
		t.Fatal(err)
	}
	if report, err := skim(t, s); err != nil || report.Rows != 10000 {
		t.Fatal(report, err)
	}
	stop := errors.New("stop")
	if err := s.Scan(t.Context(), func(*dataset.Batch) error { return stop }); err != stop {
		t.Errorf("got %v", err)
	}
}

func TestBadRows(t *testing.T) {
	for message, spoil := range map[string]func(*batches){
		"no columns":                func(b *batches) { b.schema = nil },
		"list of categories":        func(b *batches) { b.schema.Inputs[1].Categories = []string{} },
		`"red" is there twice`:      func(b *batches) { b.schema.Inputs[1].Categories[2] = "red" },
		`"b" is there twice`:        func(b *batches) { b.schema.Classes[1] = "b" },
		"is not UTF-8":              func(b *batches) { b.schema.Inputs[0].Name = "\xff" },
		"schema's 4 features":       func(b *batches) { b.list[2].Values = matrix.New(4, 3) },
		"does not have the schema":  func(b *batches) { b.list[0] = nil },
		"for each row":              func(b *batches) { b.list[2].Class = b.list[2].Class[1:] },
		"if the first batch":        func(b *batches) { b.list[2].Weight = nil },
		"the class 3":               func(b *batches) { b.list[2].Class[0] = 3 },
		`row 4, column "size"`:      func(b *batches) { b.list[2].Values.Row(0)[0] = math.Inf(1) },
		`row 2, column "colour"`:    func(b *batches) { b.list[1].Values.Row(1)[1] = 1 },
		"indicators":                func(b *batches) { b.list[1].Values.Row(0)[1] = 0.5 },
		"the weight -1 is negative": func(b *batches) { b.list[2].Weight[0] = -1 },
		"whole number":              func(b *batches) { b.list[2].Count[0] = 1.5 },
		"no labels":                 func(b *batches) { b.list[1].Class, b.list[2].Class = nil, nil },
		"no rows":                   func(b *batches) { b.list = nil },
		"the connection broke":      func(b *batches) { b.err = errors.New("the connection broke") },
	} {
		rows := shoes()
		spoil(rows)
		s, err := dataset.From(t.Context(), rows)
		if err == nil {
			_, err = collect(t, s)
		}
		says(t, err, message)
	}
	for _, none := range []dataset.Rows{nil, (*dataset.Source)(nil)} {
		_, err := dataset.From(t.Context(), none)
		says(t, err, "no data")
	}
}
