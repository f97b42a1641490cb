package dataset_test

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
)

// hugeNumber matches what would declare a table too wide to try quickly.
var hugeNumber = regexp.MustCompile(`\d{5}(:|L?\s*,?\s*\))`)

// checkReading holds that a table is refused, or else read consistently: the
// values are finite, and a later scan, a shard and its schema all agree.
func checkReading(t *testing.T, text string) {
	if hugeNumber.MatchString(text) {
		return
	}
	if shard, _ := fromText(text, dataset.Options{Shard: true}); shard != nil {
		if r, err := collect(t, shard); err == nil {
			whole, _, err := dataset.Merge(stored(t, r.report), r.report)
			if err != nil {
				t.Fatal(err)
			}
			settled(whole)
		}
	}
	s, _ := fromText(text, dataset.Options{DropMissing: true})
	r, err := collect(t, s)
	if err != nil {
		return
	}
	for _, row := range r.Rows {
		if slices.ContainsFunc(row, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			t.Fatalf("row %v", row)
		}
	}
	if slices.Contains(r.Labels, "") || slices.Contains(r.Labels, "?") && !slices.Contains(r.report.Schema.Classes, "?") {
		t.Fatalf("labels %q", r.Labels)
	}
	equal(t, r.contents, must(t, s, nil).contents)
	if err := settled(stored(t, r.report)); err != nil {
		t.Fatal(err)
	}
	under, err := s.Under(r.report.Schema)
	if err != nil {
		t.Fatal(err)
	}
	if applied, err := collect(t, under); err == nil {
		applied.notes()
	}
}

func FuzzDelimited(f *testing.F) {
	for _, change := range awkward {
		f.Add(change(clean))
	}
	f.Add(cleanRows)
	f.Add(training)
	f.Fuzz(checkReading)
}

func FuzzARFF(f *testing.F) {
	f.Add(sampleARFF[len("% It's a comment.\n@RELATION"):])
	f.Add("\n@attribute x real\n@attribute c {a,b}\n@data\n1,a,{2}\n2,b\n{0 3}\n")
	f.Fuzz(func(t *testing.T, text string) { checkReading(t, "@relation "+text) })
}

func FuzzLIBSVM(f *testing.F) {
	f.Add(sampleLIBSVM)
	f.Add("2 0:1 7:nan\n")
	f.Fuzz(func(t *testing.T, text string) { checkReading(t, "1 1:1\n"+text) })
}

func FuzzNPY(f *testing.F) {
	for _, file := range []string{
		sampleNPY, npy(2, ">i2", true, "(3, 2)", []int16{1, 3, 5, 0, 1, 1}), npy(1, "<U1", false, "(3, 2)", []rune("1a2b3a")),
	} {
		f.Add(file[len("\x93NUMPY"):])
	}
	f.Fuzz(func(t *testing.T, text string) { checkReading(t, "\x93NUMPY"+text) })
}

// A schema that is valid reads anything without a panic.
func FuzzSchema(f *testing.F) {
	for _, schema := range []*dataset.Schema{trainedSchema(f), read(f, sampleLIBSVM, dataset.Options{}).report.Schema} {
		data, _ := json.Marshal(schema)
		for _, text := range []string{training, "7,red,m\n", sampleLIBSVM} {
			f.Add(data, text)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		var schema dataset.Schema
		if json.Unmarshal(data, &schema) != nil || schema.Check() != nil || schema.Fields > 1000 {
			return
		}
		schema.Class(text)
		schema.Encode(make([]float64, len(schema.Features())), slices.Repeat([]string{text}, len(schema.Inputs)))
		for _, shard := range []bool{false, true} {
			s, err := fromText(text, dataset.Options{Schema: &schema, Shard: shard})
			if err != nil {
				t.Fatal(err)
			}
			if r, err := collect(t, s); err == nil {
				r.notes()
			}
		}
	})
}

// A report that loads can be merged and settled without a panic.
func FuzzReport(f *testing.F) {
	var others []*dataset.Report
	for _, text := range []string{"", cleanHeader, clean, cleanRows, training, sampleLIBSVM} {
		r := read(f, text, dataset.Options{Shard: true}).report
		data, _ := json.Marshal(r)
		others = append(others, r)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r := new(dataset.Report)
		if json.Unmarshal(data, r) != nil {
			return
		}
		r.Notes()
		settled(r)
		for _, other := range append(slices.Clip(others), r) {
			if whole, orders, err := dataset.Merge(r, other); err == nil {
				settled(whole)
				if slices.Max(append(orders[0].Features, -1)) >= len(r.Schema.Features()) {
					t.Fatalf("order %v", orders[0])
				}
			}
		}
	})
}
