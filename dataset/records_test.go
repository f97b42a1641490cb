package dataset_test

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"

	"github.com/discern/discern/dataset"
)

func split(text string) (header []string, records [][]string) {
	for line := range strings.Lines(text) {
		records = append(records, strings.Split(strings.TrimSuffix(line, "\n"), ","))
	}
	return records[0], records[1:]
}

func TestRecordsReadAsCSVDoes(t *testing.T) {
	mixed := made(true, "PassengerId:serial", "x:real", "when:date", "who:name", "rare:sparse", "colour:colour",
		"grade:code", "class:text")
	for _, test := range []struct {
		text string
		o    dataset.Options
	}{
		{clean, dataset.Options{}},
		{replace(",", " , ", "4.9", "NA", "12", "<0.5", "elm\n6.5", "ELM\n ,,,\n6.5")(clean), dataset.Options{}},
		{mixed, dataset.Options{}},
		{mixed, dataset.Options{Categorical: []string{"grade"}, Weight: "x", Group: "who", Keep: []string{"when"}}},
		{mixed, dataset.Options{Shard: true, Count: "grade"}},
		{training, dataset.Options{NA: []string{"-9"}}},
		{training + ",,,,\n6,1,c,green,f\n", dataset.Options{Schema: trainedSchema(t)}},
	} {
		header, records := split(test.text)
		s, err := dataset.FromRecords(header, slices.Values(records), test.o)
		want, got := read(t, test.text, test.o), must(t, s, err)
		equal(t, want.contents, got.contents)
		equal(t, want.report.Schema, got.report.Schema)
		equal(t, replace("standard input", "the records")(want.notes()), got.notes())
		equal(t, []any{want.groups, want.kept, want.empty}, []any{got.groups, got.kept, got.empty})
	}
}

type species string

func (species) String() string { return "a species" }

func TestRecordsOfAnyType(t *testing.T) {
	day := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	all := [][]any{
		{1.5, true, day, species("oak")},
		{float32(2.5), false, &day, "elm"},
		{new(int8(-3)), nil, day, []byte("oak")},
		{uint(4), (*bool)(nil), day, species("elm")},
		{"5.5", true, day, "oak"},
		{nan, true, day, "oak"},
	}
	reused := func(yield func([]any) bool) {
		record := make([]any, 4)
		for i := range all {
			copy(record, all[i])
			if !yield(record) {
				return
			}
		}
	}
	s, err := dataset.FromRecords([]string{"x", "ok", "seen", "class"}, reused, dataset.Options{DropMissing: true})
	equal(t, contents{
		Features: []string{"x", "ok=(missing)", "ok=false", "ok=true"},
		Rows:     [][]float64{{1.5, 0, 0, 1}, {2.5, 0, 1, 0}, {-3, 1, 0, 0}, {4, 1, 0, 0}, {5.5, 0, 0, 1}},
		Labels:   []string{"oak", "elm", "oak", "elm", "oak"},
	}, must(t, s, err).contents)

	long := [][]int64{{5, 1 << 60}, {7, 1<<60 + 1}, {2, 1 << 60}}
	s, err = dataset.FromRecords([]string{"x", "class"}, slices.Values(long), dataset.Options{})
	equal(t, []string{"1152921504606846976", "1152921504606846977"}, must(t, s, err).report.Schema.Classes)
}

func TestBadRecords(t *testing.T) {
	header := []string{"x", "class"}
	for message, last := range map[string][]any{
		"row 5: it has 1 values":                {1.5},
		"record 5, value 2: a []int":            {1.5, []int{1}},
		`row 5, column "x": "tall" is not a`:    {"tall", "a"},
		`row 5, column "x": "+Inf" is infinite`: {math.Inf(1), "a"},
		"row 5: the text is not in UTF-8":       {1.5, "\xff"},
	} {
		records := [][]any{{1.5, "a"}, {nil, nil}, {2.5, "b"}, {3.5, "b"}, last}
		s, err := dataset.FromRecords(header, slices.Values(records), dataset.Options{})
		if err == nil {
			_, err = collect(t, s)
		}
		says(t, err, message)
	}
	failing := slices.Values([][]any{{io.ErrClosedPipe}})
	if _, err := dataset.FromRecords(header, failing, dataset.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	_, err := dataset.FromRecords(nil, failing, dataset.Options{})
	says(t, err, "0 names")
	_, err = dataset.FromRecords(header, failing, dataset.Options{Labels: "labels.csv"})
	says(t, err, "Options.Labels")
}

func TestFromReader(t *testing.T) {
	s, err := dataset.FromReader(iotest.HalfReader(strings.NewReader(gzipped(clean))), dataset.Options{})
	for range 2 {
		equal(t, cleanContents, must(t, s, err).contents)
	}
	streams := map[string]io.Reader{"labels": strings.NewReader("a\nb\na\n")}
	o := dataset.Options{Labels: "labels", Streams: streams}
	s, err = dataset.FromReader(strings.NewReader("x\n1.5\n2.5\n3.5\n"), o)
	equal(t, []string{"a", "b", "a"}, must(t, s, err).Labels)
	equal(t, 1, len(streams))

	s, _ = dataset.FromReader(iotest.ErrReader(io.ErrClosedPipe), dataset.Options{})
	if _, err := collect(t, s); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	_, err = dataset.FromReader(nil, dataset.Options{})
	says(t, err, "no reader")
}

func TestOpenFS(t *testing.T) {
	files := fstest.MapFS{
		"data/trees.csv.gz": {Data: []byte(gzipped(clean))},
		"-":                 {Data: []byte(npy(1, "<f8", true, "(3, 2)", []float64{1, 3, 5, -2, 4, 6}))},
		"labels":            {Data: []byte("a\nb\na\n")},
	}
	s, err := dataset.OpenFS(files, "data/trees.csv.gz", dataset.Options{})
	r := must(t, s, err)
	equal(t, cleanContents, r.contents)
	s, err = s.Under(r.report.Schema)
	equal(t, cleanContents, must(t, s, err).contents)

	s, err = dataset.OpenFS(files, "-", dataset.Options{Labels: "labels"})
	r = must(t, s, err)
	equal(t, [][]float64{{1, -2}, {3, 4}, {5, 6}}, r.Rows)
	equal(t, []string{"a", "b", "a"}, r.Labels)

	if _, err := dataset.OpenFS(files, "doc.go", dataset.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	s, err = dataset.OpenFS(files, "data", dataset.Options{})
	equal(t, cleanContents, must(t, s, err).contents)
}

func TestReadRecords(t *testing.T) {
	header, rows, err := dataset.ReadRecords(t.Context(), write(t, ";01;2\n01;0;1,5\n\nNA;2,25;\n"), dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"", "01", "2"}, header)
	equal(t, [][]string{{"01", "0", "1.5"}, {"NA", "2.25", ""}}, rows)

	header, rows, err = dataset.ReadRecords(t.Context(), "-", dataset.Options{Stdin: strings.NewReader("")})
	if header != nil || rows != nil || err != nil {
		t.Error(header, rows, err)
	}
	_, _, err = dataset.ReadRecords(t.Context(), write(t, "a,b\n1,2\n3,4\n5,6,7\n"), dataset.Options{})
	says(t, err, "line 4")
}

func TestEncodeAndRecord(t *testing.T) {
	schema, row := trainedSchema(t), make([]float64, 6)
	record, err := schema.Record(map[string]any{"SEX": nil, "leaf_size": 7, "colour": "Green", "other": 1})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []any{7, "Green", nil}, record)
	unknown, err := schema.Encode(row, record)
	equal(t, []any{[]float64{7, 0, 0, 1, 0, 0}, nil}, []any{row, err})
	equal(t, []dataset.Unknown{{Column: "colour", Value: "Green"}}, unknown)

	unknown, err = schema.Encode(row, []any{-9.0, new("RED"), species("m")})
	equal(t, []any{[]float64{nan, 0, 1, 0, 0, 1}, 0, nil}, []any{row, len(unknown), err})
	_, err = schema.Encode(row, []any{math.Inf(1), "red", "m"})
	says(t, err, "infinite")
	_, err = schema.Encode(row, []any{1, struct{}{}, "m"})
	says(t, err, `column "colour"`, "neither text nor a number")

	_, err = schema.Record(map[string]string{"sex": "m", "hue": "red"})
	says(t, err, `lacks "Leaf.Size" and "colour"`, `has "hue" and "sex"`)
	schema.Inputs[0].Optional, schema.Inputs[1].Optional = true, true
	texts, err := schema.Record(map[string]string{"sex": "m"})
	equal(t, []any{[]string{"", "", "m"}, nil}, []any{texts, err})

	floors := read(t, "floor,class\n1,a\n2,b\n1,a\n", dataset.Options{Categorical: []string{"floor"}}).report.Schema
	unknown, err = floors.Encode(row[:2], []float64{2})
	equal(t, []any{[]float64{0, 1}, 0, nil}, []any{row[:2], len(unknown), err})
}
