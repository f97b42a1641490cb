package dataset_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/discern/discern/dataset"
)

// contents is all that a scan delivered, in the schema's order.
type contents struct {
	Features []string
	Rows     [][]float64
	Labels   []string // "" for none, and "?" for one that the schema lacks
	Weights  []float64
}

type result struct {
	contents
	report  *dataset.Report
	classes []int32
	counts  []float64
	groups  []uint64
	kept    [][]string
	texts   []string
	batches []int
	empty   []int // the rows with nothing in them
	rescans int
}

func (r *result) notes() string { return fmt.Sprint(r.report.Notes()) }

// collect reads a source as a trainer would, learning the schema in the same pass.
func collect(t testing.TB, s *dataset.Source) (*result, error) {
	r := new(result)
	report, err := s.Read(t.Context(), dataset.Pass{
		Visit:   r.add,
		Restart: func() { *r = result{rescans: r.rescans + 1} },
	})
	if err != nil {
		return nil, err
	}
	if len(r.classes) != len(r.Rows) || report.Rows != int64(len(r.Rows)) {
		t.Fatalf("%d rows, %d classes, and %d in the report", len(r.Rows), len(r.classes), report.Rows)
	}
	r.report = report
	r.sort()
	return r, nil
}

func (r *result) add(b *dataset.Batch) error {
	for i := range b.Values.Rows() {
		if b.Empty != nil && b.Empty[i] {
			r.empty = append(r.empty, len(r.Rows))
		}
		r.Rows = append(r.Rows, slices.Clone(b.Values.Row(i)))
	}
	r.classes = append(r.classes, b.Class...)
	r.Weights = append(r.Weights, b.Weight...)
	r.counts = append(r.counts, b.Count...)
	r.groups = append(r.groups, b.Group...)
	r.texts = append(r.texts, b.Label...)
	r.batches = append(r.batches, b.Values.Rows())
	r.kept = append(r.kept, make([][]string, len(b.Kept)-len(r.kept))...)
	for k, column := range b.Kept {
		r.kept[k] = append(r.kept[k], column...)
	}
	return nil
}

// skim makes one pass, and keeps only the report.
func skim(t testing.TB, s *dataset.Source) (*dataset.Report, error) {
	return s.Read(t.Context(), dataset.Pass{Visit: discard, Restart: func() {}})
}

func (r *result) sort() {
	schema, order := r.report.Schema, r.report.Order
	for _, feature := range schema.Features() {
		r.Features = append(r.Features, feature.Name)
	}
	for i, row := range r.Rows {
		r.Rows[i] = reorder(row, order.Features)
		switch k := slices.Index(order.Classes, int(r.classes[i])); {
		case r.classes[i] < 0:
			r.Labels = append(r.Labels, "")
		case k < 0:
			r.Labels = append(r.Labels, "?")
		default:
			r.Labels = append(r.Labels, schema.Classes[k])
		}
	}
}

func reorder(row []float64, order []int) []float64 {
	sorted := make([]float64, len(order))
	for j, from := range order {
		if from >= 0 && from < len(row) {
			sorted[j] = row[from]
		}
	}
	return sorted
}

func must(t testing.TB, s *dataset.Source, err error) *result {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	r, err := collect(t, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func fromText(text string, o dataset.Options) (*dataset.Source, error) {
	o.Stdin = strings.NewReader(text)
	return dataset.Open("-", o)
}

func read(t testing.TB, text string, o dataset.Options) *result {
	t.Helper()
	s, err := fromText(text, o)
	return must(t, s, err)
}

// refused checks that text is refused with a message that holds each of the parts.
func refused(t *testing.T, text string, o dataset.Options, parts ...string) {
	t.Helper()
	s, err := fromText(text, o)
	if err == nil {
		_, err = collect(t, s)
	}
	says(t, err, parts...)
}

func says(t *testing.T, message any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(message), part) {
			t.Errorf("%q is not in: %v", part, message)
		}
	}
}

func equal[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	w.Write([]byte(text))
	w.Close()
	return packed.String()
}

// lines returns a header, if it is not empty, and n rows.
func lines(header string, n int, row func(i int) string) string {
	var text strings.Builder
	if header != "" {
		text.WriteString(header + "\n")
	}
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func ab(i int) string { return "ab"[i%2:][:1] }

func settled(r *dataset.Report) error {
	_, _, err := r.Settle()
	return err
}
