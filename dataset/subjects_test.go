package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/discern/discern/dataset"
)

// withIDs returns a table whose first columns, and whose class, a function gives for each row.
func withIDs(names string, rows int, row func(i int) (ids any, class string)) string {
	return lines(names+",x,class", rows, func(i int) string {
		ids, class := row(i)
		return fmt.Sprintf("%v,%d.5,%s", ids, i*i%17, class)
	})
}

func TestGroupedByID(t *testing.T) {
	order := rand.New(rand.NewPCG(1, 2)).Perm(200)
	cycle := func(i int) (any, string) { return i%40 + 1, ab(i) }
	runs := func(i int) (any, string) { return fmt.Sprint("P", i/5), ab(i / 5) }
	for name, c := range map[string]struct {
		names  string
		rows   int
		row    func(i int) (any, string)
		column string
		groups int
	}{
		"in turn":       {"patient_id", 200, cycle, "patient_id", 40},
		"a plain id":    {"id", 200, cycle, "id", 40},
		"text, in runs": {"PatientID", 200, runs, "PatientID", 40},
		"subject":       {"Subject", 200, cycle, "Subject", 40},
		"speaker":       {"speaker", 200, runs, "speaker", 40},
		"shuffled": {"subject_id", 200, func(i int) (any, string) {
			return 1000 + 37*(order[i]/4), ab(i)
		}, "subject_id", 50},
		"some recur": {"id", 200, func(i int) (any, string) { return i % 190, ab(i) }, "id", 190},
		"some of very many recur": {"id", 100_000, func(i int) (any, string) {
			return fmt.Sprint("c", i%99_800), ab(i)
		}, "id", 99_800},
		"blanks stand alone": {"id", 60, func(i int) (any, string) {
			return []any{i / 4, i / 4, "", "NA"}[i%4], ab(i / 4)
		}, "id", 15 + 30},
		"the coarsest": {"visit_id,patient_id,site_id", 120, func(i int) (any, string) {
			return fmt.Sprint(i/2, ",", i/6, ",", i%3), ab(i)
		}, "patient_id", 20},
		"by its values": {"bird", 120, func(i int) (any, string) { return i / 3, ab(i / 60) }, "bird", 40},
		"text in each class": {"patient_id", 60, func(i int) (any, string) {
			return fmt.Sprint("P", i%30), ab(i / 30)
		}, "patient_id", 30},

		"distinct":            {"id", 200, func(i int) (any, string) { return order[i], ab(i) }, "", 0},
		"long and distinct":   {"id", 200, func(i int) (any, string) { return 1<<60 + int64(i), ab(i) }, "", 0},
		"distinct or blank":   {"id", 200, func(i int) (any, string) { return []any{i, "", ""}[i%3], ab(i) }, "", 0},
		"restarts by class":   {"id", 100, func(i int) (any, string) { return i%50 + 1, ab(i / 50) }, "", 0},
		"classes interleaved": {"id", 100, func(i int) (any, string) { return i / 2, ab(i) }, "", 0},
		"an index, joined":    {"", 100, func(i int) (any, string) { return i % 50, ab(order[i]) }, "", 0},
		"too few":             {"patient_id", 200, func(i int) (any, string) { return i / 50, ab(i) }, "", 0},
		"the label again": {"class_id", 120, func(i int) (any, string) {
			return i % 6, fmt.Sprint("k", i%6)
		}, "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := fromText(withIDs(c.names, c.rows, c.row), dataset.Options{})
			plain := must(t, s, err)
			equal(t, []string{"x"}, plain.Features)
			grouped, column := s.GroupedByID()
			if column != c.column || (grouped == nil) != (column == "") {
				t.Fatalf("grouped by %q, want %q", column, c.column)
			}
			if grouped == nil {
				return
			}
			got := must(t, grouped, nil)
			equal(t, plain.report.Schema, got.report.Schema)
			equal(t, true, slices.EqualFunc(plain.Rows, got.Rows, slices.Equal) && grouped.Grouped() && !s.Grouped())
			equal(t, c.groups, len(slices.Compact(slices.Sorted(slices.Values(got.groups)))))
			if again, _ := grouped.GroupedByID(); again != nil {
				t.Error("a source with groups was grouped again")
			}
		})
	}
}

func TestIDsAcrossFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for want, class := range map[string]func(i int) string{
		"":   func(int) string { return ab(random.IntN(2)) }, // Each file counts its own rows.
		"id": ab,                                             // Each file has the same subjects again.
	} {
		file := func() string {
			return write(t, withIDs("id", 50, func(i int) (any, string) { return i + 1, class(i) }))
		}
		s, err := dataset.OpenAll([]string{file(), file()}, dataset.Options{Keep: []string{"id"}})
		must(t, s, err)
		_, column := s.GroupedByID()
		equal(t, want, column)
	}
}

func TestColumnsThatNameIndividuals(t *testing.T) {
	subjects := func(n int) string {
		return withIDs("subject", 100, func(i int) (any, string) { return fmt.Sprint("s", i%n), ab(i / 3) })
	}
	equal(t, 1+4, len(read(t, subjects(4), dataset.Options{}).Features))
	equal(t, 1+20, len(read(t, subjects(20), dataset.Options{Features: []string{"subject", "x"}}).Features))

	// Such a column is the label only if no other can be.
	row := func(i int) string { return fmt.Sprintf("s%d,%d.5,%s", i%12, i, ab(i)) }
	text := lines("speaker,x,mood", 60, row)
	equal(t, "mood", read(t, text, dataset.Options{}).report.Schema.Label)
	equal(t, "speaker", read(t, text, dataset.Options{Ignore: []string{"mood"}}).report.Schema.Label)
}
