package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// made returns a table of 40 rows from columns written as "name:kind".
func made(header bool, columns ...string) string {
	kinds := map[string]func(i int) any{
		"real":   func(i int) any { return float64(i*7%40) + 0.5 },
		"text":   func(i int) any { return ab(i) },
		"colour": func(i int) any { return []string{"red", "blue", "", "red"}[i%4] },
		"code":   func(i int) any { return i % 3 },
		"serial": func(i int) any { return 1000 + i*7%40*13 },
		"year":   func(i int) any { return 2001 + i%3 },
		"date":   func(i int) any { return fmt.Sprintf("2020-01-0%d", 1+i%3) },
		"month":  func(i int) any { return fmt.Sprintf("%d Jan 2020", 1+i%3) },
		"name":   func(i int) any { return fmt.Sprint("name ", i) },
		"sparse": func(i int) any { return []string{"1", "", "", "2", "NA"}[i%5] },
		"remark": func(i int) any { return []string{"the nest was never seen again", "", ""}[i%3] },
		"flag":   func(i int) any { return []string{"yes", "", ""}[i%3] },
		"same":   func(int) any { return "only" },
	}
	var names []string
	for _, c := range columns {
		if name, _, _ := strings.Cut(c, ":"); header {
			names = append(names, name)
		}
	}
	return lines(strings.Join(names, ","), 40, func(i int) string {
		var fields []string
		for _, c := range columns {
			fields = append(fields, fmt.Sprint(kinds[c[strings.Index(c, ":")+1:]](i)))
		}
		return strings.Join(fields, ",")
	})
}

func TestChoosingTheLabel(t *testing.T) {
	for _, test := range []struct{ text, label string }{
		{made(true, "x:real", "Target:code", "sex:text"), "Target"},
		{made(true, "x:real", "y:code", "sex:text"), "y"},
		{made(true, "x:real", "y:real", "kind:text"), "kind"},
		{made(true, "x:real", "y:code", "label:text"), "label"},
		{made(true, "target:real", "class:text"), "class"},
		{made(true, "built:year", "when:date", "rare:sparse", "grade:code", "x:real", "site:same"), "grade"},
		{made(false, "code", "real", "real"), "column 1"},
		{made(false, "text", "real", "code"), "column 3"},
	} {
		equal(t, test.label, read(t, test.text, dataset.Options{}).report.Schema.Label)
	}
	two := made(true, "x:real", "sex:text", "grade:code")
	refused(t, two, dataset.Options{}, `"sex" and "grade" could each be the label`, "Options.Label")
	equal(t, "sex", read(t, two, dataset.Options{Label: "SEX"}).report.Schema.Label)
	equal(t, "grade", read(t, two, dataset.Options{Label: "3"}).report.Schema.Label)
	equal(t, "grade", read(t, two, dataset.Options{Features: []string{"x", "sex"}}).report.Schema.Label)
	refused(t, two, dataset.Options{Label: "4"}, `Options.Label "4" is not a column`, `"x", "sex" and "grade"`)
	refused(t, two, dataset.Options{Label: "sex", Features: []string{"sex"}}, "both Options.Label and Options.Features")
	refused(t, made(false, "text", "code", "real"), dataset.Options{}, "column 1 and column 2")
	refused(t, made(true, "x:real", "built:year"), dataset.Options{}, "no column looks like a label")
	refused(t, made(true, "x:real", "class:same"), dataset.Options{}, `every row has the label "only"`)
	refused(t, made(false, "real", "same"), dataset.Options{}, "at least two classes")
	refused(t, made(true, "x:real", "class:name"), dataset.Options{}, "a different label on every row")
	refused(t, made(false, "real", "name"), dataset.Options{}, "a different label on every row")
	equal(t, []string{"a", "b", "b"}, read(t, "0,a\n1,b\n1,b\n", dataset.Options{}).Labels)
}

func TestChoosingFeatures(t *testing.T) {
	text := made(true, "PassengerId:serial", "index:serial", "mass:serial", "ID2:real", "when:date", "day:month", "who:name",
		"rare:sparse", "remark:remark", "flag:flag", "colour:colour", "grade:code", "class:text")
	r := read(t, text, dataset.Options{})
	equal(t, []string{"mass", "ID2", "flag=(missing)", "flag=yes", "colour=(missing)", "colour=blue", "colour=red", "grade"}, r.Features)
	equal(t, [][]float64{{1000, 0.5, 0, 1, 0, 0, 1, 0}, {1091, 7.5, 1, 0, 0, 1, 0, 1}, {1182, 14.5, 1, 0, 1, 0, 0, 2}}, r.Rows[:3])
	says(t, r.notes(), `"PassengerId" and "index": an id`, `"when" and "day": a date`, `"who" and "remark": free text`, `"rare": mostly empty`)
	equal(t, []dataset.Feature{{Name: "colour=(missing)", Input: 3}, {Name: "colour=blue", Input: 3}, {Name: "colour=red", Input: 3}},
		r.report.Schema.Features()[4:7])

	equal(t, []string{"PassengerId", "when=2020-01-01", "when=2020-01-02", "when=2020-01-03"},
		read(t, text, dataset.Options{Features: []string{"when", "passengerid"}}).Features)
	equal(t, []string{"mass", "grade=0", "grade=1", "grade=2"},
		read(t, text, dataset.Options{Ignore: []string{"4-11"}, Categorical: []string{"grade"}}).Features)
	equal(t, []string{"mass"}, read(t, text, dataset.Options{Features: []string{"3-4"}, Ignore: []string{"ID2"}}).Features)
	refused(t, text, dataset.Options{Label: "class", Ignore: []string{"class"}}, "both Options.Label and Options.Ignore")
	refused(t, text, dataset.Options{Categorical: []string{"12-14"}}, `Options.Categorical "12-14" is not a column`)
	refused(t, made(true, "id:serial", "class:text"), dataset.Options{}, "no column is left", "an id")

	equal(t, []string{"column 2"}, read(t, made(false, "serial", "real", "text"), dataset.Options{}).Features)
	equal(t, []string{"column 1"}, read(t, made(false, "serial", "text"), dataset.Options{}).Features)
	equal(t, []string{"column 1", "column 2"}, read(t, made(false, "real", "serial", "text"), dataset.Options{}).Features)

	for _, rows := range []int{40, 300} {
		tickets := lines("x,ticket,class", rows, func(i int) string { return fmt.Sprintf("%d.5,%s%d,%s", i, []string{"PC ", "", ""}[i%3], i, ab(i)) })
		equal(t, []string{"x"}, read(t, tickets, dataset.Options{}).Features)
	}
}

func TestNamesOfIDs(t *testing.T) {
	for name, id := range map[string]bool{
		"ID": true, "customer_id": true, "userID": true, "row.names": true, "Unnamed: 0": true, "Sample code number": true, "#": true, "S.No": true,
		"acid": false, "ID2": false, "width": false, "number of rooms": false, "heat index": false,
	} {
		text := "x," + name + ",class\n1.5,1,a\n2.5,2,b\n3.5,3,a\n"
		if left := len(read(t, text, dataset.Options{}).Features) == 1; left != id {
			t.Errorf("%q: left out is %v", name, left)
		}
	}
}

func TestLabelSpellings(t *testing.T) {
	classes := func(o dataset.Options, labels ...string) []string {
		return read(t, lines("x,class", 2*len(labels), func(i int) string { return fmt.Sprint(i, ".5,", labels[i/2]) }), o).report.Schema.Classes
	}
	equal(t, []string{"-1", "1", "2", "10"}, classes(dataset.Options{}, "10", "2.0000", "+1", "-1", "1.0e1", "1"))
	equal(t, []string{"9007199254740992", "9007199254740993"}, classes(dataset.Options{}, "9007199254740993", "9007199254740992"))
	equal(t, []string{">50K", "Café"}, classes(dataset.Options{}, "cafe\u0301", ">50K.", "Café", "Café", ">50K"))
	equal(t, []string{"AA", "Aa", "é"}, classes(dataset.Options{MatchCase: true}, "Aa", "AA", "é", "e\u0301"))

	r := read(t, "x,class\n1.5,Yes\n2.5,yes\n3.5,no\n4.5,yes\n5.5,6.0\n", dataset.Options{})
	says(t, r.notes(), `read "Yes" as "yes"`)
	for label, want := range map[string]int{"6.000": 0, " NO. ": 1, "yes": 2, "maybe": -1, "NA": -1, "": -1} {
		if k, ok := r.report.Schema.Class(label); k != want || ok != (want >= 0) {
			t.Errorf("Class(%q) = %d, %v", label, k, ok)
		}
	}
}

func TestMissingValuesAndWeights(t *testing.T) {
	const text = "x,z,w,g,class\n1,2,1,p,a\n,2,1,p,a\n3,NA,1,q,b\n4,5,2,q,b\n5,6,0,q,c\n6,7,0.5,p,a\n?,8,1,p,\n8,-9.0,1,q,b\n9,1,3,7.0,a\n2,3,n/a,7,b\n7,3,1,7,b\n"
	r := read(t, text, dataset.Options{DropMissing: true, Weight: "w", Group: "g", NA: []string{"-9"}, Keep: []string{"g", "x"}})
	equal(t, contents{[]string{"x", "z"}, [][]float64{{1, 2}, {4, 5}, {6, 7}, {9, 1}, {7, 3}}, []string{"a", "b", "a", "a", "b"}, []float64{1, 2, 0.5, 3, 1}}, r.contents)
	equal(t, [][]string{{"p", "q", "p", "7.0", "7"}, {"1", "4", "6", "9", "7"}}, r.kept)
	if g := r.groups; g[0] != g[2] || g[3] != g[4] || g[0] == g[1] || g[0] == g[3] {
		t.Errorf("groups %v", g)
	}
	says(t, r.notes(), "Read 11 rows", "1 row with no label", "1 row of weight 0", `4 rows with missing values (1 in column "x", 2 in column "z" and 1 in column "w")`)
	r = read(t, text, dataset.Options{Weight: "w", Group: "g", NA: []string{"-9"}})
	equal(t, [][]float64{{1, 2}, {nan, 2}, {3, nan}, {4, 5}, {6, 7}, {8, nan}, {9, 1}, {7, 3}}, r.Rows)
	says(t, r.notes(), `1 row with missing values (1 in column "w")`)

	refused(t, replace("0.5", "-2")(text), dataset.Options{Weight: "w"}, `line 7, column "w"`, "negative")
	refused(t, replace("0.5", "inf")(text), dataset.Options{Weight: "w"}, "line 7", "not a finite number")
	refused(t, "x,class\n1,a\n2,a\n3,b\n4,b\n,c\n", dataset.Options{DropMissing: true}, `every row of class "c"`, "Options.Ignore")
	refused(t, "x,z,class\n1,,a\n2,,b\n,3,a\n,4,b\n5,5,a\n6,6,b\n", dataset.Options{DropMissing: true}, "4 of 6 rows", "Options.Ignore")
}

func TestGroupSpellings(t *testing.T) {
	groups := []string{"Ann", "ann", "07", "7.0", "Bo", "Bo"}
	file := read(t, lines("x,g,class", 6, func(i int) string { return fmt.Sprint(i, ".5,", groups[i], ",", ab(i)) }), dataset.Options{Group: "g"})
	s, err := dataset.FromRows(file.Rows, file.Labels, dataset.Columns{Groups: groups})
	for _, g := range [][]uint64{file.groups, must(t, s, err).groups} {
		if g[0] != g[1] || g[2] != g[3] || g[4] != g[5] || g[0] == g[2] || g[0] == g[4] || g[2] == g[4] {
			t.Errorf("groups %v; want three pairs", g)
		}
	}
}

func TestLevelLimits(t *testing.T) {
	many := func(n int) string {
		return lines("x,town,class", 3*n, func(i int) string { return fmt.Sprintf("1.5,t%d,%s", i/3, ab(i)) })
	}
	s, _ := fromText(many(2001), dataset.Options{Categorical: []string{"town"}})
	_, err := skim(t, s)
	says(t, err, "limit of 2000", "Options.Ignore")
	refused(t, many(10001), dataset.Options{Label: "town"}, "limit of 10000", "Options.Label")
	refused(t, clean+"1,2,3,"+strings.Repeat("x", 1001)+"\n", dataset.Options{}, "line 8", "limit of 1000 bytes")
}
