package dataset_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

const (
	cleanHeader = "length,width,depth,kind\n"
	cleanRows   = "5.1,3.5,-1,oak\n4.9,3,0.25,oak\n7,3.25,4.5,elm\n6.4,-2.5,12,elm\n6.5,2.75,0.5,oak\n5.5,2,1.5,elm\n"
	clean       = cleanHeader + cleanRows
)

var cleanContents = contents{
	Features: []string{"length", "width", "depth"},
	Rows:     [][]float64{{5.1, 3.5, -1}, {4.9, 3, 0.25}, {7, 3.25, 4.5}, {6.4, -2.5, 12}, {6.5, 2.75, 0.5}, {5.5, 2, 1.5}},
	Labels:   []string{"oak", "oak", "elm", "elm", "oak", "elm"},
}

func replace(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func above(text string) func(string) string { return func(s string) string { return text + s } }

func quoteAll(s string) string { return regexp.MustCompile(`[^,\n]+`).ReplaceAllString(s, `"$0"`) }

var awkward = map[string]func(string) string{
	"clean":                 above(""),
	"byte-order mark":       above("\uFEFF"),
	"CRLF":                  replace("\n", "\r\n"),
	"CR":                    replace("\n", "\r"),
	"mixed line ends":       replace("oak\n", "oak\r\n", "elm\n", "elm\r"),
	"no last line end":      strings.TrimSpace,
	"blank lines":           replace("\n", "\n\n \t\n"),
	"bare separators":       replace("elm\n", "elm\n,,,\n,\n"),
	"padding":               replace(",", " ,  ", "\n", " \n"),
	"tabs as padding":       replace(",", ",\t"),
	"no-break spaces":       replace("oak", "\u00a0oak\u00a0", "12", "12\u00a0"),
	"quotes":                quoteAll,
	"padded quotes":         func(s string) string { return replace(",", " , ")(quoteAll(s)) },
	"trailing separator":    replace("\n", ",\n"),
	"trailing on rows only": replace("oak\n", "oak,\n", "elm\n", "elm,\n"),
	"trailing on some rows": replace("oak\n", "oak,\n"),
	"trailing on header":    replace("kind\n", "kind,\n"),
	"comments":              above("# a \"survey, of trees\n% more\n;;; -*- x -*-\n\n"),
	"comment among rows":    replace("6.4", "# checked\n6.4"),
	"title":                 above("Trees of the park\n\n"),
	"padded title":          above("Trees,,,\n,,,\n"),
	"code fence":            func(s string) string { return "```csv\n" + s + "```\n" },
	"sep line":              func(s string) string { return "sep=~\n" + replace(",", "~")(s) },
	"semicolons":            replace(",", ";"),
	"pipes":                 replace(",", "|"),
	"tabs":                  replace(",", "\t"),
	"doubled tabs":          replace(",3", "\t\t3", ",", "\t"),
	"all tabs doubled":      replace(",oak", "\t\toak", ",elm", "\t\telm", ",", "\t"),
	"spaces":                replace(",", " "),
	"runs of blanks":        replace(",", "  \t ", "\n", "  \n   "),
	"spaces and quotes":     func(s string) string { return replace(",", " ")(quoteAll(s)) },
	"decimal commas":        replace(",", ";", ".", ","),
	"decimal commas, tabs":  replace(",", "\t", ".", ","),
	"exponents":             replace("5.1", "0.51E+001", "12", "+1.2e1", "0.25", ".25"),
	"spellings":             replace("-1,oak", "-1,OAK.", "12,elm", "12,ｅｌｍ", "0.5,oak", "0.5,oak\x00"),
	"gzip":                  gzipped,
	"gzip in two members":   func(s string) string { return gzipped(s[:20]) + gzipped(s[20:]) },
}

// withoutEmptyRows leaves out the rows that a scan for a model delivers only to keep their places.
func withoutEmptyRows(r *result) contents {
	c := r.contents
	for _, i := range slices.Backward(r.empty) {
		c.Rows, c.Labels = slices.Delete(c.Rows, i, i+1), slices.Delete(c.Labels, i, i+1)
	}
	return c
}

func TestAwkwardFilesReadAsCleanOnes(t *testing.T) {
	for name, change := range awkward {
		t.Run(name, func(t *testing.T) {
			named := read(t, change(clean), dataset.Options{})
			equal(t, cleanContents, named.contents)
			bare := read(t, change(cleanRows), dataset.Options{})
			equal(t, contents{[]string{"column 1", "column 2", "column 3"}, cleanContents.Rows, cleanContents.Labels, nil}, bare.contents)
			for _, text := range []string{clean, cleanRows} {
				equal(t, cleanContents, withoutEmptyRows(read(t, change(text), dataset.Options{Schema: named.report.Schema})))
			}
		})
	}
}

func TestHeaders(t *testing.T) {
	indexed := lines("", 6, func(i int) string { return fmt.Sprint(i+1, ",", strings.Split(cleanRows, "\n")[i]) })
	for name, text := range map[string]string{
		"one name short":    cleanHeader + indexed,
		"empty first name":  "," + cleanHeader + indexed,
		"R's row names":     quoteAll(cleanHeader) + regexp.MustCompile(`(?m)^\d`).ReplaceAllString(indexed, `"tree $0"`),
		"commented":         "# " + clean,
		"export details":    "Exported,2024-01-05\nRows,6,,\nRange,1,6\n\n" + clean,
		"group names above": "size,,,\nsize,size,size,other\n" + clean,
		"title as wide":     "Trees of the park\n" + replace(",", " ")(clean),
	} {
		t.Run(name, func(t *testing.T) { equal(t, cleanContents, read(t, text, dataset.Options{}).contents) })
	}
	equal(t, cleanContents, read(t, "6,3,oak,elm\n"+clean, dataset.Options{Skip: 1}).contents)
	equal(t, cleanContents, read(t, replace(",", ":")(clean), dataset.Options{Separator: ":"}).contents)

	for _, test := range []struct {
		text string
		o    dataset.Options
		want []string
	}{
		{"0,1,2,3\n" + replace("oak", "0", "elm", "1")(cleanRows), dataset.Options{}, []string{"0", "1", "2"}},
		{"400,410,430,class\n" + cleanRows, dataset.Options{}, []string{"400", "410", "430"}},
		{"2019,2020,2021,kind\n" + cleanRows, dataset.Options{}, []string{"2019", "2020", "2021"}},
		{"7,3,5,kind\n" + cleanRows, dataset.Options{Header: dataset.HeaderYes}, []string{"7", "3", "5"}},
		{"% fat,% salt,mass,kind\n" + cleanRows, dataset.Options{}, []string{"% fat", "% salt", "mass"}},
		{"%CPU,x,z,kind\n" + cleanRows, dataset.Options{Header: dataset.HeaderYes}, []string{"%CPU", "x", "z"}},
		{"% from a, b, c, d\n" + clean, dataset.Options{}, cleanContents.Features},
		{"x,x,,kind\n" + cleanRows, dataset.Options{}, []string{"x", "x (2)", "column 3"}},
		{"sky,class\nsun,go\nsun,go\nrain,stay\nrain,go\n", dataset.Options{}, []string{"sky=rain", "sky=sun"}},
		{",sky,class\n1,sun,go\n2,sun,go\n3,rain,stay\n4,rain,go\n", dataset.Options{}, []string{"sky=rain", "sky=sun"}},
		{"sky,class\n1,sun,go\n2,sun,go\n3,rain,stay\n4,rain,go\n", dataset.Options{}, []string{"sky=rain", "sky=sun"}},
		{"sun,go\nsun,go\nrain,stay\nrain,go\n", dataset.Options{}, []string{"column 1=rain", "column 1=sun"}},
	} {
		equal(t, test.want, read(t, test.text, test.o).Features)
	}

	// A first column with no name is no index if its values recur.
	r := read(t, "x,z\na,1.5,2\nb,2.5,3.5\na,3.5,4\nb,4.5,5\n", dataset.Options{})
	equal(t, []string{"a", "b", "a", "b"}, r.Labels)
}

func TestQuotedFields(t *testing.T) {
	text := "\"x, or\n\"\"y\"\"\",class\n1.5,\"a,\nb\"\n2.5,5'10\"\n3.5,\"a,\r\nb\"\nwrong,5'10\"\n"
	refused(t, text, dataset.Options{}, "line 8")
	equal(t, contents{[]string{"x, or\n\"y\""}, [][]float64{{1.5}, {2.5}, {3.5}, {4}}, []string{"a,\nb", `5'10"`, "a,\nb", `5'10"`}, nil},
		read(t, replace("wrong", "4")(text), dataset.Options{}).contents)
}

func TestSeparatorsInsideFields(t *testing.T) {
	for text, want := range map[string][]string{
		"1.5\t2\tclass 1\n2.5\t3\tclass 2\n3.5\t4\tclass 1\n":      {"class 1", "class 2"},
		"1.5,2,a;b\n2.5,3,a;c\n3.5,4,a;b\n":                        {"a;b", "a;c"},
		"x;class\n1.5;a,b\n2.5;a,c\n3.5;a,b\n":                     {"a,b", "a,c"},
		"1,5;1,0\n2,5;2,0\n3,5;1\n":                                {"1", "2"},
		"x\tz\tclass\n1.5\t\ta\n2.5\t1.5\tb\n3\t2\ta\n4\t2.5\ta\n": {"a", "b"},
	} {
		equal(t, want, read(t, text, dataset.Options{}).report.Schema.Classes)
	}
}

func TestRowsOfNumbersAloneWithTrailingSeparators(t *testing.T) {
	rows := strings.Repeat(replace("oak", "1", "elm", "2")(cleanRows), 3)
	equal(t, read(t, rows, dataset.Options{}).contents, read(t, replace("\n", ",\n")(rows), dataset.Options{}).contents)
}

func TestBadFiles(t *testing.T) {
	for name, test := range map[string]struct {
		text  string
		parts []string
	}{
		"stray word":         {replace("3.25", "tall")(clean), []string{`standard input, line 4, column "width": "tall" is not a number`, "Options.NA"}},
		"stray in line 1":    {replace("5.1", "#DIV/0!")(cleanRows), []string{`line 1, column 1: "#DIV/0!"`}},
		"infinity":           {replace("12", "-Inf")(clean), []string{`line 5, column "depth": "-Inf" is infinite`}},
		"overflow":           {replace("12", "1e999")(clean), []string{"line 5", "infinite"}},
		"hexadecimal":        {replace("12", "0x1p2")(clean), []string{"line 5", "not a number"}},
		"thousands":          {"x\tclass\n1,200\ta\n2,500\tb\n900\ta\n", []string{"line 2", "thousands"}},
		"short row":          {replace("7,", "")(clean), []string{"line 4: 3 fields where the table has 4"}},
		"long row":           {replace("7,", "7,8,")(clean), []string{"line 4: 5 fields"}},
		"short first row":    {replace("5.1,", "")(cleanRows), []string{"line 1: 3 fields", "Options.Skip"}},
		"short header":       {"length,kind\n" + cleanRows, []string{"line 1: 2 fields"}},
		"cut in a row":       {clean + "5.5,2", []string{"line 8", "cut short"}},
		"cut in a label":     {clean + "5.5,2,1,oa", []string{"line 8", "cut short"}},
		"cut in a quote":     {clean + "5.5,2,1,\"oak", []string{"line 8", "never closed"}},
		"text after quote":   {clean + "5.5,2,1,\"o\"ak\n", []string{"line 8", "closing quote"}},
		"cut gzip":           {gzipped(clean)[:60], []string{"gzip", "cut short"}},
		"damaged gzip":       {gzipped(clean) + "and more bytes", []string{"gzip", "damaged"}},
		"row of totals":      {clean + "35.4,12,17.75,Total\n", []string{`Options.NA "Total"`}},
		"empty":              {"\n\n", []string{"empty"}},
		"header only":        {cleanHeader, []string{"no rows"}},
		"sep of a point":     {"sep=.\nx.z.class\n7.1.a\n2.5.b\n", []string{"line 1", `cannot be "."`}},
		"point among commas": {replace(",", ";", "3.25", "3.250", ".", ",")(clean + cleanRows), []string{`line 4, column "width"`}},
		"one column":         {"a\nb\na\n", []string{"Options.Separator"}},
		"UTF-16":             {"\xff\xfex\x00,\x00y\x00", []string{"UTF-8"}},
		"UTF-16, no mark":    {"x\x00,\x00y\x00\n\x00", []string{"UTF-8"}},
		"Latin-1 label":      {replace("12,elm", "12,ch\xeane")(clean), []string{"line 5", "UTF-8"}},
		"Latin-1 name":       {replace("depth", "h\xf6he")(clean), []string{"UTF-8"}},
		"workbook":           {"PK\x03\x04\x14\x00", []string{"workbook", "CSV"}},
		"JSON":               {`[{"x": 1}]`, []string{"JSON"}},
	} {
		t.Run(name, func(t *testing.T) { refused(t, test.text, dataset.Options{}, test.parts...) })
	}
	refused(t, clean, dataset.Options{Header: dataset.HeaderNo}, `line 1, column 1: "length"`)
	refused(t, clean, dataset.Options{Separator: "ab"}, "Options.Separator")
	refused(t, clean, dataset.Options{Skip: 100}, "empty")
}

func TestErrorsHaveAPlace(t *testing.T) {
	path := write(t, lines("x,class", 200000, func(i int) string { return "1.5," + ab(i) })+"\r\noops,a\n")
	s, err := dataset.Open(path, dataset.Options{})
	if err == nil {
		_, err = skim(t, s)
	}
	var e *dataset.Error
	if !errors.As(err, &e) || e.File != path || e.Line != 200003 || e.Column != `column "x"` {
		t.Errorf("got %#v", err)
	}
}

func TestQuotedLineEndsAcrossBlocks(t *testing.T) {
	filler := strings.Repeat("so,\n\"\"on\"\"\n", 40)
	r := read(t, lines("x,note,class", 5000, func(i int) string { return fmt.Sprintf("%d.5,\"%d %s\",%s", i, i, filler, ab(i)) }), dataset.Options{})
	if len(r.Rows) != 5000 || len(r.batches) < 3 {
		t.Fatalf("%d rows in %d batches", len(r.Rows), len(r.batches))
	}
	for i, row := range r.Rows {
		if len(row) != 1 || row[0] != float64(i)+0.5 || r.Labels[i] != ab(i) {
			t.Fatalf("row %d is %v, %s", i, row, r.Labels[i])
		}
	}
}

func TestLateDoubledTab(t *testing.T) {
	r := read(t, lines("", 2000, func(i int) string { return "1.5\t2.5\t" + ab(i) })+"3.5\t\t4.5\ta\n", dataset.Options{})
	equal(t, []float64{3.5, 4.5}, r.Rows[2000])
}
