package dataset_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// stored returns a report that has been through JSON.
func stored(t testing.TB, r *dataset.Report) *dataset.Report {
	t.Helper()
	data, err := json.Marshal(r)
	var back dataset.Report
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &back
}

// merged reads shards, and returns their rows in the merged schema's terms.
func merged(t *testing.T, o dataset.Options, shards ...string) (contents, *dataset.Report, error) {
	t.Helper()
	o.Shard = true
	var parts []*result
	var reports []*dataset.Report
	for _, text := range shards {
		r := read(t, text, o)
		parts, reports = append(parts, r), append(reports, stored(t, r.report))
	}
	whole, orders, err := dataset.Merge(reports...)
	if err != nil {
		return contents{}, nil, err
	}
	var all contents
	for _, feature := range whole.Schema.Features() {
		all.Features = append(all.Features, feature.Name)
	}
	for p, part := range parts {
		names := map[string]string{}
		for k, from := range orders[p].Classes {
			if from >= 0 {
				names[part.report.Schema.Classes[from]] = whole.Schema.Classes[k]
			}
		}
		for i, row := range part.Rows {
			if name, kept := names[part.Labels[i]]; kept {
				all.Rows, all.Labels = append(all.Rows, reorder(row, orders[p].Features)), append(all.Labels, name)
			}
		}
	}
	whole = stored(t, whole)
	return all, whole, settled(whole)
}

func TestShardsEqualOnePass(t *testing.T) {
	const header = "id,x,colour,class\n"
	rows := []string{"1,1.5,red,b\n2,2.5,red,b\n", "3,3.5,Red,B\n4,4.5,,a\n5,5.5,blue,a\n6,,blue,a\n", "7,,green,a\n"}
	one := read(t, header+strings.Join(rows, "")+"8,8.5,red,c\n", dataset.Options{DropMissing: true})
	got, report, err := merged(t, dataset.Options{DropMissing: true}, "", header, header+rows[0], header+rows[1], header+rows[2], "Class,colour,X\nc,red,8.5\n")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, one.contents, got)
	equal(t, one.report.Schema, report.Schema)
	equal(t, one.report.Notes()[1:], report.Notes()[1:])

	twice, _, err := dataset.Merge(report, report)
	if err != nil || twice.Rows != 2*report.Rows {
		t.Fatal(twice, err)
	}
	// With a schema, shards need no header, and an empty column keeps its kind.
	got, _, err = merged(t, dataset.Options{DropMissing: true, Schema: one.report.Schema}, rows[0], header+rows[1], rows[2], "8,8.5,red,c\n", "9,9.5,,a\n")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, one.Features, got.Features)
	equal(t, append(one.Rows, []float64{9.5, 1, 0, 0}), got.Rows)
}

func TestLIBSVMShards(t *testing.T) {
	shards := []string{"1 1:1\n2 2:2\n", "1 4:4\n", "2 0:5 1:6\n"}
	got, _, err := merged(t, dataset.Options{}, shards...)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, read(t, strings.Join(shards, ""), dataset.Options{}).contents, got)
}

func TestSettledShardsHaveTheColumnsOfOnePass(t *testing.T) {
	shard := func(header string, from int, column func(i int) any) string {
		return lines(header, 60, func(i int) string { return fmt.Sprint(column(from+i), ",", i, ".5,", ab(i)) })
	}
	counter, name := func(i int) any { return i }, func(i int) any { return fmt.Sprint("p", i) }
	blank := func(int) any { return "" }
	for what, shards := range map[string][]string{
		"a counter":             {shard("", 0, counter), shard("", 60, counter)},
		"a named counter":       {shard("k,x,class", 0, counter), shard("k,x,class", 0, counter)},
		"free text":             {shard("k,x,class", 0, name), shard("k,x,class", 60, name)},
		"a blank category":      {shard("k,x,class", 0, blank), shard("k,x,class", 0, func(i int) any { return ab(i / 2) })},
		"a blank column":        {shard("k,x,class", 0, blank), shard("k,x,class", 0, blank)},
		"whole and other codes": {"x,class\n1.5,1.0\n2.5,1.0\n", "x,class\n1.5,1\n2.5,1.5\n3.5,1\n4.5,1.5\n"},
	} {
		_, report, err := merged(t, dataset.Options{}, shards...)
		if err != nil {
			t.Fatal(what, err)
		}
		got, _, _ := report.Settle()
		whole, err := dataset.OpenAll([]string{write(t, shards[0]), write(t, shards[1])}, dataset.Options{})
		equal(t, must(t, whole, err).report.Schema, got.Schema)
	}
}

func TestShardsAreRefused(t *testing.T) {
	const good = "x,z,class\n1.5,1.5,a\n2.5,2.5,b\n"
	for _, test := range []struct{ shards, parts []string }{
		{[]string{good, "x,w,class\n1.5,1.5,a\n"}, []string{"columns differ", `"w"`}},
		{[]string{good, "x,class\n1.5,a\n"}, []string{"columns differ", `"z"`}},
		{[]string{good, "x,w,class\n"}, []string{"columns differ", `"w"`}},
		{[]string{good, "x,z,class\n1.5,p,a\n"}, []string{`"z" holds numbers in some`, "Options.Categorical"}},
		{[]string{good, "x,z,label\n1.5,1.5,a\n"}, []string{"different labels", "Options.Label"}},
		{[]string{good, "x,z,class\n1.5,,a\n2.5,,a\n3.5,,b\n"}, []string{`"z" (mostly empty)`, "Options.Ignore"}},
		{[]string{"x,class\n1.5,250\n2.5,250.0\n", "x,class\n1.5,401.9\n"}, []string{`"250" and "250.0"`, "codes"}},
		{[]string{"x,z,kind\n1.5,p,a\n2.5,p,b\n3.5,p,a\n", "x,z,kind\n1.5,q,a\n2.5,q,b\n3.5,q,a\n"}, []string{"could each be the label"}},
		{[]string{"x,class\n1.5,a\n", "x,class\n2.5,a\n"}, []string{"at least two classes"}},
		{[]string{good, good, "x,z,class\n1.5,,c\n"}, []string{`every row of class "c"`}},
		{[]string{"", ""}, []string{"no rows"}},
	} {
		_, _, err := merged(t, dataset.Options{DropMissing: true}, test.shards...)
		says(t, err, test.parts...)
	}
	_, _, err := dataset.Merge(read(t, good, dataset.Options{Shard: true}).report, read(t, good, dataset.Options{Shard: true, NA: []string{"0"}}).report)
	says(t, err, "different Options.NA")
}

func TestStoredReportIsCheckedAndBounded(t *testing.T) {
	r := read(t, lines("", 20000, func(i int) string { return fmt.Sprint(i, ",1.5,", ab(i)) }), dataset.Options{Shard: true})
	data, _ := json.Marshal(r.report)
	if len(data) > 16<<10 {
		t.Errorf("%d bytes", len(data))
	}
	for _, change := range [][2]string{
		{`"rows":20000`, `"rows":1`}, {`"read":20000`, `"read":-1`}, {`"a":10000`, `"a":9999`}, {`["a","b"]`, `["b","a"]`},
		{`"use":"label"`, `"use":"number"`}, {`"use":"number"`, `"use":"other"`}, {`"evidence"`, `"other"`}, {`"column 2"`, `"column 1"`},
	} {
		if err := json.Unmarshal([]byte(replace(change[0], change[1])(string(data))), new(dataset.Report)); err == nil {
			t.Errorf("%s was accepted", change[1])
		}
	}
}
