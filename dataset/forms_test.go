package dataset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// sameAsTwin checks that text reads as its clean twin does, for training and under the twin's schema.
func sameAsTwin(t *testing.T, twin, text string, o dataset.Options) *result {
	t.Helper()
	want := read(t, twin, dataset.Options{})
	got := read(t, text, o)
	equal(t, want.contents, got.contents)
	o.Schema = want.report.Schema
	equal(t, want.contents, read(t, text, o).contents)
	return got
}

func TestRowsUnderTheHeader(t *testing.T) {
	for name, under := range map[string]string{
		"units":              "mm,mm,g,\n",
		"distinct units":     "mm,kg,µg/l,-\n",
		"in brackets":        "(cm),[s],(%),(none)\n",
		"one unit":           ",,%,\n",
		"per cent first":     "%,ppm,ppb,\n",
		"unknown words":      "by tape,by eye,by probe,\n",
		"types":              "float64,float64,float64,object\n",
		"types and units":    "numeric,numeric,numeric,factor\nmm,mm,g,\n",
		"Orange":             "c,c,c,d\n,,,class\n",
		"Orange, spelt out":  "continuous,continuous,continuous,elm oak\n,,,class\n",
		"Orange, no roles":   "c,c,c,d\n,,,\n",
		"Orange, blank line": "c,c,c,d\n\n",
	} {
		t.Run(name, func(t *testing.T) {
			sameAsTwin(t, clean, cleanHeader+under+cleanRows, dataset.Options{})
			sameAsTwin(t, clean, replace(",", "\t")(cleanHeader+under+cleanRows), dataset.Options{})
		})
	}
	says(t, read(t, cleanHeader+"mm,mm,g,\n"+cleanRows, dataset.Options{}).notes(), "1 line under the header")

	// A row of data is not passed over for having words.
	refused(t, cleanHeader+"lost,lost,lost,oak\n"+cleanRows, dataset.Options{}, "line 2", `"lost" is not a number`)
	refused(t, cleanHeader+"m,m,m,oak\n"+cleanRows, dataset.Options{}, "line 2", `"m" is not a number`)
}

func TestOrangeRoles(t *testing.T) {
	const text = "grade\tcode\tx\tz\tw\tplot\nd\td\tc\tc\tc\td\nclass\t\t\tignore\tweight\tmeta\n" +
		"1\t7\t1.5\t0.5\t1\tp\n2\t8\t2.5\t0.5\t2\tq\n1\t8\t3.5\t1.5\t1\tp\n"
	r := read(t, text, dataset.Options{})
	equal(t, contents{
		[]string{"code=7", "code=8", "x"}, [][]float64{{1, 0, 1.5}, {0, 1, 2.5}, {0, 1, 3.5}},
		[]string{"1", "2", "1"}, []float64{1, 2, 1},
	}, r.contents)
	says(t, r.notes(), `Left out "z" and "plot"`)

	// Initials that recur are data.
	equal(t, 5, len(read(t, "cap,class\nc,d\nw,c\nc,d\nw,d\nc,c\n", dataset.Options{}).Rows))
}

// column returns a table with the values in its column x, beside a column of z if that is not empty.
func column(separator, z string, values ...string) string {
	return lines(replace(",", separator)("x,z,class"), len(values), func(i int) string {
		return strings.Join([]string{`"` + values[i] + `"`, z, ab(i)}, separator)
	})
}

func TestDressedNumbers(t *testing.T) {
	for _, test := range []struct {
		separator, z string
		values       []string
		want         []float64
		note         string
	}{
		{",", "1", []string{"20.5%", "3 %", "-1%"}, []float64{20.5, 3, -1}, `"20%" is 20`},
		{",", "1", []string{"$1,200", "-$5", "($2,500)", "US$ 7"}, []float64{1200, -5, -2500, 7}, "currency"},
		{",", "1", []string{"4,876,797", "1,234", "999"}, []float64{4876797, 1234, 999}, "thousands"},
		{",", "1", []string{"1,234", "950.5", "12,34,567.5"}, []float64{1234, 950.5, 1234567.5}, "thousands"},
		{",", "1", []string{"1'234.5", "1 234", "−2"}, []float64{1234.5, 1234, -2}, "thousands"},
		{",", "1.5", []string{"1,234", "5,5", "0,125"}, []float64{1.234, 5.5, 0.125}, "decimal points"},
		{",", "1.5", []string{"1.234.567", "12.345", "7"}, []float64{1234567, 12345, 7}, "thousands"},
		{";", "1", []string{"1.200,5 €", "2.500 €", "3,25 €"}, []float64{1200.5, 2500, 3.25}, "currency"},
		{";", "1", []string{"1\u00a0200,5", "12,5 %", "3"}, []float64{1200.5, 12.5, 3}, "thousands"},
		{";", "1,5", []string{"2.25", "1.234", "3"}, []float64{2.25, 1.234, 3}, "decimal points"},

		// The column does not settle these, but the table suggests a reading.
		{",", "1.5", []string{"1,234", "2,500", "900"}, []float64{1234, 2500, 900}, "could be 1.234 (Options.Decimal"},
		{";", "1,5", []string{"1.234", "2.500", "900"}, []float64{1234, 2500, 900}, "Options.Decimal point"},
		{";", "1", []string{"1,234", "2,500", "900"}, []float64{1.234, 2.5, 900}, "Options.Decimal point"},
	} {
		twin := column(",", "1", strings.Fields(strings.Trim(fmt.Sprint(test.want), "[]"))...)
		o := dataset.Options{Features: []string{"x"}}
		schema := read(t, twin, o).report.Schema
		for _, o := range []dataset.Options{o, {Schema: schema}} {
			r := read(t, column(test.separator, test.z, test.values...), o)
			equal(t, test.want, slices.Concat(r.Rows...))
			says(t, r.notes(), test.note)
		}
	}
}

func TestAmbiguousNumbers(t *testing.T) {
	text := column(",", "1", "1,234", "2,500", "900")
	refused(t, text, dataset.Options{}, "line 2", `"1,234" could have decimals or a thousands`, "Options.Decimal")
	equal(t, 1234, read(t, text, dataset.Options{Decimal: "point"}).Rows[0][0])
	equal(t, 1.234, read(t, text, dataset.Options{Decimal: "comma"}).Rows[0][0])
	refused(t, text, dataset.Options{Decimal: "dot?"}, "Options.Decimal")

	for _, slip := range []string{"3,250", "1,23,4", "12,34.5", "(2)", "$5%", "--$5", "5 kg"} {
		refused(t, column(",", "1", "1.5", "2.5", slip, "4.5"), dataset.Options{}, "line 4", slip)
	}
}

func TestDressedNamesKeepTheirText(t *testing.T) {
	r := read(t, "5%,10%,dose\n1.5,2.5,\"1,2\"\n2.5,3.5,10%\n3.5,1,\"1,2\"\n4,2,10%\n", dataset.Options{Label: "dose"})
	equal(t, []string{"5%", "10%"}, r.Features)
	equal(t, []string{"1,2", "10%", "1,2", "10%"}, r.Labels)
}

func TestDressedRecords(t *testing.T) {
	records := [][]string{{"1,234,567", "a"}, {"1,234", "b"}, {"5%", "a"}}
	s, err := dataset.FromRecords([]string{"x", "class"}, slices.Values(records), dataset.Options{})
	equal(t, [][]float64{{1234567}, {1234}, {5}}, must(t, s, err).Rows)
}

func TestBackslashesBeforeQuotes(t *testing.T) {
	for written, label := range map[string]string{
		`"12\" pot"`:           `12" pot`,
		`"12\""`:               `12"`,
		`"\"a\", \"b\""`:       `"a", "b"`,
		`"a\\b \"c\""`:         `a\b "c"`,
		`"C:\dir\"`:            `C:\dir\`,
		`"say \""hi\"", then"`: `say \"hi\", then`,
	} {
		for _, before := range []int{0, 30_000} { // It may first come after the lines that show the layout.
			text := lines("class,x", before+4, func(i int) string {
				if i >= before && i%2 == 0 {
					return written + ",1.5"
				}
				return `"plain",2.5`
			})
			equal(t, []string{label, "plain", label, "plain"}, read(t, text, dataset.Options{}).Labels[before:])
		}
	}
}

func TestFolderOfParts(t *testing.T) {
	folder, half := t.TempDir(), strings.Index(cleanRows, "6.4")
	for _, header := range []string{"", cleanHeader} {
		for name, text := range map[string]string{
			"_SUCCESS": "", "._SUCCESS.crc": "crc\x00", "_committed_12": `{"added": []}`, "part-0.csv": header,
			"part-1.csv": header + cleanRows[:half], "part-2.csv": "", "part-3.csv.gz": gzipped(header + cleanRows[half:]),
		} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want := read(t, header+cleanRows, dataset.Options{})
		all, _ := filepath.Glob(filepath.Join(folder, "*"))
		for _, paths := range [][]string{{folder}, all} {
			for _, o := range []dataset.Options{{}, {Schema: want.report.Schema}} {
				s, err := dataset.OpenAll(paths, o)
				equal(t, want.contents, must(t, s, err).contents)
			}
		}
	}
	os.Mkdir(filepath.Join(folder, "kind=oak"), 0o700)
	_, err := dataset.Open(folder, dataset.Options{})
	says(t, err, `"kind=oak"`, "partitioned")
}

func TestUnusualLabels(t *testing.T) {
	table := func(header string, labels ...string) string {
		return lines(header, 40, func(i int) string { return fmt.Sprintf("%d.5,%s", i, labels[i%len(labels)]) })
	}
	classes := func(text string) []string { return read(t, text, dataset.Options{}).report.Schema.Classes }
	equal(t, []string{"1", "2", "3", "U"}, classes(table("x,Type", "1", "2", "3")+"7.5,U\n"))
	equal(t, []string{"1", "2", "2a"}, classes(table("", "1", "2", "2a")))
	equal(t, []string{"elm", "oak"}, classes(table("x,ID", "oak", "elm")))
	equal(t, []string{"1", "2"}, classes(table("x,species_id", "1", "2")))

	// A column named like an id is the label only if no other can be, and never if it names subjects.
	equal(t, []string{"elm", "oak"}, classes(table("x,site_id,kind", "p,oak", "q,oak", "q,elm")))
	refused(t, table("x,patient_id", strings.Fields("p q r s t u")...), dataset.Options{}, "no column looks like a label")

	text := table("x,ID", "oak", "elm")
	equal(t, read(t, text, dataset.Options{}).contents, sameAsTwin(t, text, text, dataset.Options{}).contents)
	equal(t, nil, settled(stored(t, read(t, text, dataset.Options{Shard: true}).report)))
}

func TestKEELAndWeka(t *testing.T) {
	const attributes = "@relation trees\n@attribute length real [4.9, 7.0]\n@attribute width real[-2.5,3.5]\n" +
		"@attribute depth real\n@attribute kind{oak, elm}"
	for _, rest := range []string{
		"\n@inputs length, width, depth\n@outputs kind\n@data\n",
		"\n@input Length,width,depth\n@output Kind\n@data\n",
		"\n@inputs lenght, width, depth\n@outputs kind\n@data\n",
		" the tree's kind\n@data\n",
		" {2.0}\n@data ",
	} {
		sameAsTwin(t, clean, attributes+rest+cleanRows, dataset.Options{})
	}
	r := read(t, "@relation r\n@attribute c {0,1}\n@attribute x real\n@attribute n integer\n@attribute last {p,q}\n"+
		"@inputs x, last\n@outputs c\n@data\n0, <null>, 1, p\n1, 2.5, 2, <null>\n0, 3.5, 3, q\n1, 4, 4, q\n",
		dataset.Options{})
	equal(t, []string{"x", "last=(missing)", "last=p", "last=q"}, r.Features)
	equal(t, []string{"0", "1", "0", "1"}, r.Labels)
	equal(t, "[NaN 0 1 0]", fmt.Sprint(r.Rows[0]))
}

func TestLateZeroIndex(t *testing.T) {
	for _, rows := range []int{15_000, 200_000} { // past the lines that show the layout; past the first guess
		text := lines("", rows, func(i int) string { return fmt.Sprint(i%2, " 1:1.5 2:2.5") }) + "1 0:7 2:3\n"
		r := read(t, text, dataset.Options{})
		equal(t, []string{"feature 0", "feature 1", "feature 2"}, r.Features)
		equal(t, [][]float64{{0, 1.5, 2.5}, {7, 0, 3}}, r.Rows[rows-1:])
		equal(t, r.Rows[rows-1:], read(t, text, dataset.Options{Schema: r.report.Schema}).Rows[rows-1:])
	}
	refused(t, "# Column indices are one-based\n0 1:1\n1 0:1\n", dataset.Options{}, "line 3", "index 0")
}

func TestFormatsThatAreNotRead(t *testing.T) {
	for start, name := range map[string]string{
		"$FL2@(#) SPSS DATA FILE":                     "SPSS",
		"<stata_dta><header>":                         "Stata",
		"r\x02\x01\x00\x05\x00":                       "Stata",
		strings.Repeat("\x00", 12) + "\xc2\xea\x81`":  "SAS",
		"HEADER RECORD*******LIBRARY":                 "SAS",
		"\xd0\xcf\x11\xe0\xa1\xb1":                    ".xls",
		zipped(map[string]string{"content.xml": "x"}): ".ods",
		zipped(map[string]string{"a.csv": clean}):     "zip archive",
		"PAR1\x15\x04":                                "Parquet",
		gzipped("RDX3\nX\n"):                          "R data",
		gzipped("X\n\x00\x00\x00\x03"):                "R data",
		"MATLAB 7.3 MAT-file":                         "MATLAB",
		"\xff\xfex\x00":                               "UTF-16",
		"h\xf6he,class\n1,a\n":                        "Latin-1",
	} {
		refused(t, start, dataset.Options{}, name, "CSV")
	}
	path := filepath.Join(t.TempDir(), "trees.RData")
	os.WriteFile(path, []byte("\xfd7zXZ\x00"), 0o600)
	s, _ := dataset.Open(path, dataset.Options{})
	_, err := skim(t, s)
	says(t, err, "R data", "write.csv")
}
