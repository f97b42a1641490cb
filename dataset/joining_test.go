package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// join merges a source's rows into a report, which it passes through JSON.
func join(t *testing.T, earlier *dataset.Report, s *dataset.Source, err error) *dataset.Report {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	s, err = s.Joining(earlier)
	report := must(t, s, err).report
	if earlier != nil {
		if report, _, err = dataset.Merge(earlier, report); err != nil {
			t.Fatal(err)
		}
	}
	return stored(t, report)
}

func settlesAs(t *testing.T, want *result, joined *dataset.Report) {
	t.Helper()
	got, _, err := joined.Settle()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, want.report.Schema, got.Schema)
	equal(t, want.report.Rows, got.Rows)
}

func TestJoinedRowsEqualOnePass(t *testing.T) {
	mixed := made(true, "id:serial", "x:real", "when:date", "who:name", "colour:colour",
		"n:code", "class:text") + "7,1.5,2020-02-02,someone,green,1,c\n"
	ages := lines("age,class", 40, func(i int) string { return fmt.Sprint(20+i*i*i%47, ",", ab(i)) })
	for name, test := range map[string]struct {
		text  string
		first int // rows before those that join one at a time
		o     dataset.Options
	}{
		"mixed":     {mixed, 12, dataset.Options{}},
		"options":   {mixed, 12, dataset.Options{Count: "n", Features: []string{"x", "colour"}, NA: []string{"red"}}},
		"one class": {clean, 2, dataset.Options{}},
		"integers":  {ages, 1, dataset.Options{}},
		"blank":     {"x,z,class\n1.5,,a\n2.5,p,b\n3.5,p,a\n4.5,q,b\n5.5,q,b\n", 1, dataset.Options{}},
	} {
		t.Run(name, func(t *testing.T) {
			rows := slices.Collect(strings.Lines(test.text))
			s, err := fromText(strings.Join(rows[:1+test.first], ""), test.o)
			report := join(t, nil, s, err)
			for i, row := range rows[1+test.first:] {
				s, err = fromText(rows[0][:i%2*len(rows[0])]+row, dataset.Options{}) // with and without a header
				report = join(t, report, s, err)
			}
			settlesAs(t, read(t, test.text, test.o), report)
		})
	}
}

func TestColumnsThatWereLeftOutStayOut(t *testing.T) {
	text := made(true, "x:real", "when:date", "who:name", "rare:sparse", "class:text")
	report := read(t, text, dataset.Options{}).report
	want := report.Schema
	for range 4 {
		s, err := fromText(text, dataset.Options{})
		report = join(t, report, s, err)
	}
	got, _, err := report.Settle()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, want, got.Schema)
}

func TestJoiningKeepsCodesApart(t *testing.T) {
	const first, more = "x,class\n1.5,401.9\n2.5,401.9\n", "3.5,250\n4.5,250.0\n5.5,250\n"
	s, err := fromText(more, dataset.Options{})
	report := join(t, read(t, first, dataset.Options{Shard: true}).report, s, err)
	settlesAs(t, read(t, first+more, dataset.Options{}), report)
}

func TestJoiningLIBSVMAddsIndices(t *testing.T) {
	const first, more = "1 1:1\n2 2:2\n", "1 4:4\n"
	s, err := fromText(more, dataset.Options{})
	report := join(t, read(t, first, dataset.Options{Shard: true}).report, s, err)
	settlesAs(t, read(t, first+more, dataset.Options{}), report)
}

func TestJoiningRowsInMemory(t *testing.T) {
	rows := [][]float64{{1, 2}, {2, nan}, {3, 5}, {4, 1}, {5, 7}, {6, 3}}
	labels, weights := []int{3, 3, 3, 1, 2, 1}, []float64{1, 2, 3, 4, 5, 6}
	for _, names := range [][]string{nil, {"id", "z"}} {
		var report *dataset.Report
		for i := range rows {
			s, err := dataset.FromRows(rows[i:i+1], labels[i:i+1], dataset.Columns{Names: names, Weights: weights[:1]})
			report = join(t, report, s, err)
		}
		s, err := dataset.FromRows(rows, labels, dataset.Columns{Names: names, Weights: weights})
		settlesAs(t, must(t, s, err), report)

		s, err = fromText("id,z,label,weight\n7,8,4,1\n", dataset.Options{Label: "label", Weight: "weight"})
		if names != nil {
			equal(t, []string{"1", "2", "3", "4"}, join(t, report, s, err).Schema.Classes)
		}
	}

	file := read(t, clean, dataset.Options{}).report
	s, err := dataset.FromRows([][]float64{{1, 2, 3}}, []string{"ash"}, dataset.Columns{})
	settlesAs(t, read(t, clean+"1,2,3,ash\n", dataset.Options{}), join(t, file, s, err))
}

func TestBadJoins(t *testing.T) {
	trained := read(t, clean, dataset.Options{}).report
	s, _ := fromText("length,kind\n1.5,oak\n", dataset.Options{})
	joining, _ := s.Joining(trained)
	_, err := collect(t, joining)
	says(t, err, `lacks: "width" and "depth"`)

	other, err := joining.Under(read(t, "length,kind\n1.5,a\n2.5,b\n3.5,b\n", dataset.Options{}).report.Schema)
	applied := must(t, other, err).report
	for _, report := range []*dataset.Report{applied, {}} {
		_, err = s.Joining(report)
		says(t, err, "not that of a scan for training")
	}
}
