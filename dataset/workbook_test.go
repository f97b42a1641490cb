package dataset_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

func zipped(parts map[string]string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		f, _ := w.Create(name)
		f.Write([]byte(parts[name]))
	}
	w.Close()
	return archive.String()
}

// workbookParts returns a workbook's parts, given each sheet's rows. A sheet is named by its number.
func workbookParts(sheets ...string) map[string]string {
	parts := map[string]string{
		"xl/strings.xml": `<sst><si><t>oak</t></si><si><r><t>e</t></r><r><t>lm</t></r><rPh><t>x</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d\.m\.yy hh:mm"/>` +
			`<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts><cellXfs><xf numFmtId="0"/>` +
			`<xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="10"/></cellXfs></styleSheet>`,
	}
	list, relations := "", `<Relationship Type="a/sharedStrings" Target="strings.xml"/>`+
		`<Relationship Type="a/styles" Target="/xl/styles.xml"/>`
	for i, rows := range sheets {
		parts[fmt.Sprintf("xl/%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
		list += fmt.Sprintf(`<sheet name="Sheet %d" r:id="r%d"/>`, i+1, i)
		relations += fmt.Sprintf(`<Relationship Id="r%d" Type="a/worksheet" Target="%[1]d.xml"/>`, i)
	}
	parts["xl/workbook.xml"] = "<workbook><sheets>" + list + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relations + "</Relationships>"
	return parts
}

func workbook(sheets ...string) string { return zipped(workbookParts(sheets...)) }

// sheet returns the rows for a table that has no quotes, and up to 26 columns.
func sheet(text string) string {
	var rows strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&rows, `<row r="%d">`, i+1)
		for j, field := range strings.Split(line, ",") {
			if _, err := strconv.ParseFloat(field, 64); err == nil {
				fmt.Fprintf(&rows, `<c r="%c%d"><v>%s</v></c>`, 'A'+j, i+1, field)
			} else if field != "" {
				fmt.Fprintf(&rows, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+j, i+1, html.EscapeString(field))
			}
		}
		rows.WriteString("</row>")
	}
	return rows.String()
}

// The workbooks in testdata are written by the programs in their names; see make_workbooks.py there.
func TestWorkbooksOfOtherPrograms(t *testing.T) {
	twin, _ := os.ReadFile("testdata/trees.csv")
	paths, _ := filepath.Glob("testdata/*.xlsx")
	equal(t, 5, len(paths))
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			o := dataset.Options{Keep: []string{"felled", "note"}}
			s, err := dataset.Open(path, o)
			got, want := must(t, s, err), read(t, string(twin), o)
			equal(t, want.contents, got.contents)
			equal(t, want.kept, got.kept)
			piped, _ := os.ReadFile(path)
			sameAsTwin(t, string(twin), string(piped), dataset.Options{})
		})
	}
}

func TestPlaceOfTheTableInASheet(t *testing.T) {
	shifted := ",," + strings.ReplaceAll(strings.TrimSpace(clean), "\n", "\n,,")
	for name, text := range map[string]string{
		"at A1":              clean,
		"under a title":      "Trees of the park\nMeasured,2024\n\n" + clean,
		"right of a title":   "Trees of the park\n\n\n" + shifted,
		"notes to the right": replace("kind\n", "kind,,Key\n", "-1,oak\n", "-1,oak,,oak: Quercus,3\n")(clean),
		"a remark beside it": replace("12,elm\n", "12,elm,check this\n")(clean),
		"footnotes":          clean + "\nSource: our survey\nAll in metres\n",
		"units":              cleanHeader + "m,m,m,\n" + cleanRows,
	} {
		t.Run(name, func(t *testing.T) { sameAsTwin(t, clean, workbook(sheet(text)), dataset.Options{}) })
	}
	sameAsTwin(t, cleanRows, workbook(sheet(cleanRows)), dataset.Options{})
	sameAsTwin(t, clean, gzipped(workbook(sheet(clean))), dataset.Options{})
	twin := spectra("%s,%s,%s", "v%d", ab)
	sameAsTwin(t, twin, workbook(sheet(transposed(twin))), dataset.Options{})

	// A line is a row of the sheet, and an empty row within the table keeps its place.
	refused(t, workbook(sheet("Trees\n\n"+replace("3.25", "tall")(clean))), dataset.Options{}, `line 6, column "width"`)
	schema := read(t, clean, dataset.Options{}).report.Schema
	r := read(t, workbook(sheet(replace("6.4", "\n6.4")(clean)+"\n\n")), dataset.Options{Schema: schema})
	equal(t, []int{3}, r.empty)
	equal(t, cleanContents, withoutEmptyRows(r))
}

func TestKindsOfCell(t *testing.T) {
	cells := map[string]string{
		`<c t="s"><v>1</v></c>`:                                   "elm",
		`<c t="b"><v>1</v></c>`:                                   "TRUE",
		`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`:                   "NA",
		`<c><f>1+1</f><v/></c>`:                                   "NA",
		`<c><f>1+1</f><v>2</v></c>`:                               "2",
		`<c t="str"><f>A1</f><v>a, "b"_x000D_&#10;c&amp;</v></c>`: `a, "b" c&`,
		`<c t="inlineStr"><is><t>a\", b</t></is></c>`:             `a\", b`,
		`<c><v>1.1000000000000001</v></c>`:                        "1.1",
		`<c s="1"><v>45322</v></c>`:                               "2024-01-31",
		`<c s="2"><v>45322.520833333336</v></c>`:                  "2024-01-31 12:30:00",
		`<c s="2"><v>0.25</v></c>`:                                "06:00:00",
		`<c s="3"><v>45322</v></c>`:                               "45322",
		`<c s="4"><v>0.25</v></c>`:                                "0.25",
		`<c s="1"/>`:                                              "",
	}
	rows, want := sheet("cell,x,class"), []string{}
	for i, cell := range slices.Sorted(maps.Keys(cells)) {
		rows += fmt.Sprintf(`<row>%s<c><v>%d.5</v></c><c t="s"><v>%d</v></c></row>`, cell, i, i%2)
		want = append(want, cells[cell])
	}
	o := dataset.Options{Keep: []string{"cell"}, Features: []string{"x"}}
	r := read(t, workbook(rows), o)
	equal(t, want, r.kept[0])
	says(t, r.notes(), "no stored result", "20% is 0.2")

	parts := workbookParts(rows)
	parts["xl/workbook.xml"] = replace("<sheets>", `<workbookPr date1904="1"/><sheets>`)(parts["xl/workbook.xml"])
	says(t, read(t, zipped(parts), o).kept, "2028-02-01")
}

func TestPercentagesKeepTheScaleOfTraining(t *testing.T) {
	const text = "rate,class\n25%,a\n50%,b\n75%,a\n"
	cells := workbook(sheet("rate,class") +
		`<row><c s="4"><v>0.25</v></c><c t="inlineStr"><is><t>a</t></is></c></row>` +
		`<row><c s="4"><v>0.5</v></c><c t="inlineStr"><is><t>b</t></is></c></row>` +
		`<row><c t="inlineStr"><is><t>75%</t></is></c><c t="inlineStr"><is><t>a</t></is></c></row>`)
	for training, want := range map[string][][]float64{text: {{25}, {50}, {75}}, cells: {{0.25}, {0.5}, {0.75}}} {
		first := read(t, training, dataset.Options{})
		equal(t, want, first.Rows)
		record := make([]float64, 1)
		if _, err := first.report.Schema.Encode(record, []string{"25%"}); err != nil || record[0] != want[0][0] {
			t.Errorf("a record's 25%% is %v, and a file's %v; %v", record, want[0], err)
		}
		for _, later := range []string{text, cells} {
			equal(t, want, read(t, later, dataset.Options{Schema: first.report.Schema}).Rows)
		}
	}

	named := workbook(sheet("95%,class") + `<row><c s="4"><v>0.25</v></c><c t="s"><v>0</v></c></row>` +
		strings.Repeat(`<row><c s="4"><v>0.5</v></c><c t="s"><v>1</v></c></row>`, 3))
	equal(t, []string{"95%"}, read(t, named, dataset.Options{Label: "class"}).Features)

	shard := dataset.Options{Shard: true}
	_, _, err := dataset.Merge(read(t, text, shard).report, read(t, cells, shard).report)
	says(t, err, `"rate" holds percentages as text`)
	both, _ := dataset.OpenAll([]string{write(t, text), write(t, cells)}, dataset.Options{})
	_, err = both.Schema(t.Context())
	says(t, err, `"rate" holds percentages as text`)
}

func TestChoiceOfSheet(t *testing.T) {
	table, other := sheet(clean), sheet("x,class\n1.5,a\n2.5,b\n3.5,a\n")
	notes := sheet("column,meaning\nlength,of the trunk\nwidth,of the crown\n")
	r := sameAsTwin(t, clean, workbook("", sheet("A survey of trees"), notes, table), dataset.Options{})
	says(t, r.notes(), `the sheet "Sheet 4"`)

	both := workbook(other, notes, table)
	refused(t, both, dataset.Options{}, `"Sheet 1" and "Sheet 3" each hold a table`, "Options.Sheet")
	sameAsTwin(t, clean, both, dataset.Options{Sheet: "sheet 3"})
	sameAsTwin(t, clean, both, dataset.Options{Sheet: "3"})
	refused(t, both, dataset.Options{Sheet: "Trees"}, `"Trees" is not a sheet`, `"Sheet 2"`)
	refused(t, workbook(""), dataset.Options{}, "empty")

	parts := workbookParts(other, table)
	parts["xl/workbook.xml"] = replace(`name="Sheet 1"`, `name="Old" state="hidden"`)(parts["xl/workbook.xml"])
	sameAsTwin(t, clean, zipped(parts), dataset.Options{})
}

func TestBadWorkbooks(t *testing.T) {
	whole := workbook(sheet(clean))
	refused(t, whole[:len(whole)/2], dataset.Options{}, "standard input", "damaged or cut short")
	for _, rows := range []string{
		`<row><c t="s"><v>2</v></c></row>`, `<row r="2"/><row r="1"/>`, `<row><c r="ZZZZ1"/></row>`, `<row><c><v>1`,
	} {
		refused(t, workbook(rows), dataset.Options{}, "standard input", "damaged")
	}
	const corners = `<row r="%d"><c r="A1"><v>1</v></c><c r="XFD1"><v>1</v></c></row>`
	refused(t, workbook(fmt.Sprintf(corners+corners, 1, 1<<20)), dataset.Options{}, "limit of 250 million cells")

	// The limit is met before anything is unpacked.
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range workbookParts("") {
		if name == "xl/0.xml" {
			w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 5 << 30})
			continue
		}
		f, _ := w.Create(name)
		f.Write([]byte(text))
	}
	w.Close()
	refused(t, archive.String(), dataset.Options{}, "limit of 4096 MB")
}

// measurements returns a table of random numbers, and a label.
func measurements(rows, columns int) string {
	random := rand.New(rand.NewPCG(1, 2))
	return lines("", rows, func(i int) string {
		var row []byte
		for range columns {
			row = append(strconv.AppendFloat(row, random.NormFloat64(), 'g', -1, 64), ',')
		}
		return string(row) + ab(i)
	})
}

func TestLongWorkbook(t *testing.T) {
	text := measurements(8000, 10) // past the first guess
	s, err := dataset.Open(write(t, workbook(sheet(text))), dataset.Options{})
	got, want := must(t, s, err), read(t, text, dataset.Options{})
	equal(t, true, slices.EqualFunc(want.Rows, got.Rows, slices.Equal) && slices.Equal(want.Labels, got.Labels))
}

func BenchmarkWorkbook(b *testing.B) {
	path := write(b, workbook(sheet(measurements(40_000, 25))))
	for b.Loop() {
		s, _ := dataset.Open(path, dataset.Options{})
		if _, err := skim(b, s); err != nil {
			b.Fatal(err)
		}
	}
}

// FuzzWorkbook changes the parts inside the archive, since few changes to its bytes get past the checksums.
func FuzzWorkbook(f *testing.F) {
	parts := workbookParts(sheet(clean) + `<row><c s="2"><v>1</v></c><c t="b"><v>1</v></c><c/><c t="s"><v>1</v></c></row>`)
	names := slices.Sorted(maps.Keys(parts))
	for i, name := range names {
		f.Add(uint8(i), parts[name])
	}
	f.Add(uint8(len(names)), zipped(parts))
	f.Fuzz(func(t *testing.T, part uint8, text string) {
		if int(part) < len(names) {
			changed := maps.Clone(parts)
			changed[names[part]] = text
			text = zipped(changed)
		}
		checkReading(t, text)
	})
}
