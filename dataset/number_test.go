package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

// numbered returns each row's first feature by the row's number, as parts of batches give it.
func numbered(t *testing.T, s *dataset.Source) map[int64]float64 {
	t.Helper()
	found := map[int64]float64{}
	err := s.Scan(t.Context(), func(b *dataset.Batch) error {
		rows := b.Values.Rows()
		for _, part := range []*dataset.Batch{b.Slice(0, rows/2), b.Slice(rows/3, rows).Slice(rows/2-rows/3, rows-rows/3)} {
			for i := range part.Values.Rows() {
				found[part.Number(i)] = part.Values.Row(i)[0]
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestRowNumbersAreThoseOfPrediction(t *testing.T) {
	const rows = 40_000 // several blocks
	file := func(from int) string {
		return write(t, lines("x,w,class", rows, func(i int) string {
			x := float64(from+i) + 0.5
			return []string{
				",,", "\n", fmt.Sprint(x, ",0,a"), fmt.Sprint(x, ",1,"), fmt.Sprint(x, ",1,a"), fmt.Sprint(x, ",2,b"),
			}[i%6]
		}))
	}
	paths := []string{file(0), write(t, "x,w,class\n,,\n,,\n"), file(rows)}
	s, _ := dataset.OpenAll(paths, dataset.Options{Weight: "w"})
	trained := must(t, s, nil)
	under, err := s.Under(trained.report.Schema)
	predicted := must(t, under, err).Rows
	found := numbered(t, s)
	equal(t, len(trained.Rows), len(found))
	for number, x := range found {
		if predicted[number-1][0] != x {
			t.Fatalf("row %d holds %v in training, and %v in prediction", number, x, predicted[number-1][0])
		}
	}
}

func TestRowNumbersInMemory(t *testing.T) {
	records := [][]any{{1.5, "a"}, {nil, nil}, {3.5, nil}, {4.5, "b"}, {5.5, "a"}, {6.5, "b"}}
	s, _ := dataset.FromRecords([]string{"x", "class"}, slices.Values(records), dataset.Options{})
	equal(t, map[int64]float64{1: 1.5, 4: 4.5, 5: 5.5, 6: 6.5}, numbered(t, s))

	b := (&dataset.Batch{Values: matrix.New(5, 1)}).Slice(2, 5)
	equal(t, 4, b.Number(1))
}

func TestKeepLeavesTrainingAsItIs(t *testing.T) {
	row := func(i int) string { return fmt.Sprintf("p%02d,%d,0%d.50,%s,%s", i, i+1, i%7, ab(i/2), ab(i)) }
	text := lines("patient_id,n,x,town,class", 30, row)
	plain := read(t, text, dataset.Options{})
	s, err := fromText(text, dataset.Options{Keep: []string{"patient_id", "n", "x", "town", "class"}})
	for range 2 { // the scan that learns the schema, and a later one
		kept := must(t, s, err)
		equal(t, plain.contents, kept.contents)
		equal(t, plain.notes(), kept.notes())
		for j, field := range strings.Split(row(3), ",") {
			equal(t, field, kept.kept[j][3])
		}
	}
	err = s.Scan(t.Context(), func(b *dataset.Batch) error {
		equal(t, []string{"patient_id", "n", "x", "town", "class"}, b.KeptNames)
		return nil
	})
	equal(t, nil, err)
}
