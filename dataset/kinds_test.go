package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

func TestEmptyRowsKeepTheirPlaces(t *testing.T) {
	two := read(t, "x,z,class\n1.5,2.5,a\n,,\n2.5,0.5,b\n3.5,1.5,b\n", dataset.Options{})
	equal(t, []string{"a", "b", "b"}, two.Labels)
	one := read(t, "x,class\n1.5,a\n2.5,b\n3.5,b\n", dataset.Options{})
	for text, schema := range map[string]*dataset.Schema{
		"x,z\n1,2\n,\n\n3,4\n": two.report.Schema, "x\tz\n1\t2\n\t\n3\t4\n": two.report.Schema, "1;2\r\n ; \r\n3;4": two.report.Schema,
		"x\n1\n\n3\n": one.report.Schema, "1\n\"\"\n3\n": one.report.Schema,
	} {
		if r := read(t, text, dataset.Options{Schema: schema}); len(r.Rows) != 3 || !slices.Equal(r.empty, []int{1}) || r.Rows[2][0] != 3 {
			t.Errorf("%q: rows %v, of which %v are empty", text, r.Rows, r.empty)
		}
	}
}

func TestCodesStayApart(t *testing.T) {
	labelled := func(labels ...string) string {
		return lines("x,class", 3*len(labels), func(i int) string { return fmt.Sprint(i, ".5,", labels[i/3]) })
	}
	for _, labels := range [][]string{{"001", "01", "1", "2"}, {"250", "250.0", "250.00", "401.9"}, {"1.1", "1.10"}, {"7", "7.0", "V7"}} {
		r := read(t, labelled(labels...), dataset.Options{})
		equal(t, labels, r.report.Schema.Classes)
		equal(t, r.Labels, read(t, labelled(labels...), dataset.Options{Schema: r.report.Schema}).Labels)
	}
	whole := read(t, labelled("6", "6.0", "7.00"), dataset.Options{})
	equal(t, []string{"6", "7"}, whole.report.Schema.Classes)
	says(t, whole.notes(), `read "6.0" as "6"`)

	// A spreadsheet strips zeros. That is harmless where only one class can be meant.
	schema := read(t, labelled("01", "0.50", "3.1", "3.10"), dataset.Options{}).report.Schema
	equal(t, []string{"01", "0.50", "?"}, read(t, "x,class\n1,1\n2,.5\n3,3.100\n", dataset.Options{Schema: schema}).Labels)

	late := lines("x,class", 200_000, func(i int) string { return fmt.Sprint(i, ".5,", []string{"250", "250.0", "401.9"}[i%2+i/199_990]) })
	r := read(t, late, dataset.Options{})
	equal(t, []string{"250", "250.0", "401.9"}, r.report.Schema.Classes)
	equal(t, []string{"250", "250.0"}, r.Labels[:2])

	equal(t, []string{"1", "2", "2.0"}, read(t, "@relation r\n@attribute x real\n@attribute c {1,2,2.0}\n@data\n1,1\n2,2\n3,2.0\n4,1\n", dataset.Options{}).report.Schema.Classes)
}

func TestQuotesMakeNAAName(t *testing.T) {
	r := read(t, "x,z,class\n1.5,2,\"NA\"\n2.5,3,\"EU\"\n3.5,5,NA\n4.5,\"NA\",\"EU\"\n5.5,1,.\n6.5,1.5,\"NA\"\n", dataset.Options{DropMissing: true})
	equal(t, []string{"NA", "EU", "NA"}, r.Labels)
	says(t, r.notes(), "2 rows with no label", "1 row with missing values")

	everything := "\"x\",\"class\"\n\"1.5\",\"a\"\n\"2.5\",\"NA\"\n\"3.5\",\"b\"\n\"4.5\",\"a\"\n"
	equal(t, []string{"a", "b", "a"}, read(t, everything, dataset.Options{}).Labels)

	s, err := dataset.FromRows([][]float64{{1}, {2}, {3}, {4}}, []string{"NA", "EU", "", "NA"}, dataset.Columns{})
	equal(t, []string{"NA", "EU", "NA"}, must(t, s, err).Labels)
	_, err = dataset.FromRows([][]float64{{1}}, []string{"\xff"}, dataset.Columns{})
	says(t, err, "label", "not UTF-8")
	_, err = dataset.FromRows([][]float64{{1}}, []string{"a"}, dataset.Columns{Names: []string{"\xff"}})
	says(t, err, "name", "not UTF-8")
}

func TestHeadersOfArrays(t *testing.T) {
	row := func(separator string) func(i int) string {
		return func(i int) string {
			return strings.ReplaceAll(fmt.Sprint(40+i*i%23, 20+i*i%17, i*i%7, i%2), " ", separator)
		}
	}
	pandas := read(t, lines("0,1,2,3", 40, row(",")), dataset.Options{})
	equal(t, []string{"0", "1", "2"}, pandas.Features)
	equal(t, []string{"0", "1"}, pandas.report.Schema.Classes)
	for _, header := range []dataset.Header{dataset.HeaderAuto, dataset.HeaderYes} {
		numpy := read(t, lines("# a b c kind", 40, row(" ")), dataset.Options{Header: header})
		equal(t, []string{"a", "b", "c"}, numpy.Features)
		equal(t, pandas.Rows, numpy.Rows)
	}
	equal(t, "column 1", read(t, lines("# written by my script", 40, row(" ")), dataset.Options{}).Features[0])
	small := lines("0,1,2", 40, func(i int) string { return fmt.Sprint(i%4, ",", i*i%5, ",", i%3) })
	equal(t, 41, len(read(t, small, dataset.Options{}).Rows))
}

func TestLIBSVMBasesAreNotMixedUp(t *testing.T) {
	const zero, one = "1 0:1 1:2\n2 0:3 1:4\n1 0:5\n", "1 1:1 2:2\n2 1:3 2:4\n1 1:5\n"
	fromZero, fromOne := read(t, zero, dataset.Options{}), read(t, one, dataset.Options{})
	refused(t, zero, dataset.Options{Schema: fromOne.report.Schema}, "index 0", "one-based")
	refused(t, one, dataset.Options{Schema: fromZero.report.Schema}, "one-based", "zero-based")
	equal(t, fromOne.Rows, read(t, "# Column indices are zero-based\n"+zero, dataset.Options{Schema: fromOne.report.Schema}).Rows)
	equal(t, fromOne.Rows, read(t, "# Column indices are one-based\n"+one, dataset.Options{Schema: fromZero.report.Schema}).Rows)
}

func TestValuesBelowALimitAreNumbers(t *testing.T) {
	column := func(values ...string) *result {
		return read(t, lines("v,class", 4*len(values), func(i int) string { return values[i/4] + "," + ab(i) }), dataset.Options{})
	}
	r := column("<LOD", "<LOD", "bdl", "<0.5", "7.9", "25.3", "3", ">100")
	equal(t, []string{"v"}, r.Features)
	equal(t, []float64{0, 0, 0.25, 7.9, 100}, []float64{r.Rows[0][0], r.Rows[8][0], r.Rows[12][0], r.Rows[16][0], r.Rows[28][0]})
	says(t, r.notes(), "past a limit")
	equal(t, [][]float64{{0}, {12.5}}, read(t, "v\n<LOD\n12.5\n", dataset.Options{Schema: r.report.Schema}).Rows)
	equal(t, []string{"v"}, column("<LOD", "<LOD", "<LOD", "2.5").Features)
	equal(t, []string{"v=30-40", "v=<30", "v=>40"}, column("<30", "30-40", ">40").Features)
	equal(t, []string{"v=<=50", "v=>50"}, column("<=50", ">50").Features)
}

func TestALabelIsNotTakenForAFeature(t *testing.T) {
	table := func(format string) string {
		return lines("", 30, func(i int) string {
			return strings.NewReplacer("id", fmt.Sprint(900+17*i), "x", fmt.Sprint(i, ".5"), "label", fmt.Sprint(i%2), "flag", fmt.Sprint(i/2%2)).Replace(format)
		})
	}
	trained := read(t, table("id,x,flag,label"), dataset.Options{})
	under := dataset.Options{Schema: trained.report.Schema}
	refused(t, table("x,flag,label"), under, "without the label", "Options.Label 3")
	equal(t, trained.Rows, read(t, table("id,x,flag"), under).Rows)
	under.Label = "3"
	equal(t, trained.Rows, read(t, table("x,flag,label"), under).Rows)
	equal(t, trained.Rows[:1], read(t, "900,0.5,0\n", dataset.Options{Schema: under.Schema, Ignore: []string{"1"}}).Rows)
}

func TestCountsAreWholeNumbers(t *testing.T) {
	o := dataset.Options{Count: "n", Weight: "w"}
	equal(t, []float64{1.5, 8}, read(t, "x,n,w,class\n1.5,3,0.5,a\n2.5,0,1,a\n3.5,4,2,b\n", o).Weights)
	refused(t, "x,n,w,class\n1.5,2.5,1,a\n2.5,1,1,b\n", o, "line 2", "whole number", "Options.Weight")
	refused(t, "x,n,w,class\n1.5,-1,1,a\n2.5,1,1,b\n", o, "the count -1 is negative")
}

func TestAFirstRowOfNumbersIsNotLost(t *testing.T) {
	rest := func(width int) string {
		return lines("", 30, func(i int) string { return fmt.Sprint(strings.Repeat("40.5,", width-1), 50+i, ".5") })
	}
	for _, first := range []string{"1,2,3", "0,1,2", "0,1,2,3,4,5,6,7,8", "2,1,0"} {
		width := strings.Count(first, ",") + 1
		training := lines("", 12, func(i int) string { return strings.Repeat("1.5,", width) + ab(i) })
		under := dataset.Options{Schema: read(t, training, dataset.Options{}).report.Schema}
		r := read(t, first+"\n"+rest(width), under)
		equal(t, 31, len(r.Rows))
		if first != "2,1,0" {
			says(t, r.notes(), "could be a header", "Options.Header")
		}
		under.Header = dataset.HeaderYes
		equal(t, 30, len(read(t, first+"\n"+rest(width), under).Rows))
	}

	// Nor is it in a second file, or for a class named as a label's column might be.
	files := []string{write(t, "1.5,2.5,3.5,0\n2.5,1.5,3.5,1\n"), write(t, "0,1,2,3\n1.5,2.5,3.5,3\n")}
	s, err := dataset.OpenAll(files, dataset.Options{Label: "4"})
	equal(t, []string{"0", "1", "3", "3"}, must(t, s, err).Labels)
	schema := read(t, "1.5,decoy\n2.5,target\n3.5,decoy\n", dataset.Options{}).report.Schema
	equal(t, []string{"target", "decoy"}, read(t, "1.5,target\n2.5,decoy\n", dataset.Options{Schema: schema}).Labels)

	// Nor is it where the model's names are the same numbers, in another order.
	pandas := read(t, "0,1,2,3\n"+replace("oak", "0", "elm", "1")(cleanRows), dataset.Options{}).report.Schema
	for first, rows := range map[string]int{"0,1,2": 30, "2,1,0": 31, "1,2,1": 31} {
		equal(t, rows, len(read(t, first+"\n"+rest(3), dataset.Options{Schema: pandas}).Rows))
	}
}

func TestACommentNeedNotBeAHeader(t *testing.T) {
	rows := replace(",", " ")(cleanRows)
	for _, comment := range []string{"Tall trees near town", "trees measured last spring", "two class tree survey"} {
		equal(t, "column 1", read(t, "# "+comment+"\n"+rows, dataset.Options{}).Features[0])
	}
	insisting := dataset.Options{Header: dataset.HeaderYes}
	equal(t, cleanContents.Rows, read(t, "# Length width depth kind\n"+rows, insisting).Rows)

	// Words that could be names are taken so, but no other table needs them.
	words := read(t, "# park tree survey north\n"+rows, dataset.Options{})
	under := dataset.Options{Schema: words.report.Schema}
	for _, top := range []string{"", "# wood edge sample south\n", "# wood tree sample south\n", "a b c kind\n"} {
		equal(t, words.contents, read(t, top+rows, under).contents)
	}
	equal(t, [][]float64{{0, 1, 2}, {1.5, 2, 3}}, read(t, "0 1 2\n1.5 2 3\n", under).Rows)
	equal(t, [][]float64{{3, 2, 1}}, read(t, "# survey tree park\n1 2 3\n", under).Rows)
	refused(t, "# survey tree lawn\n1 2 3\n", under, `lacks: "park"`)

	// A comment that has none of a model's names is only a comment.
	under.Schema = read(t, clean, dataset.Options{}).report.Schema
	equal(t, cleanContents, read(t, "# park tree survey north\n"+rows, under).contents)
	files := []string{write(t, "# park tree survey north\n"+rows), write(t, "# wood edge sample south\n"+rows)}
	s, err := dataset.OpenAll(files, dataset.Options{})
	equal(t, 12, len(must(t, s, err).Rows))
}
