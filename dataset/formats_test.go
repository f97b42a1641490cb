package dataset_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

const sampleARFF = `% It's a comment.
@RELATION 'the "weather"'
@Attribute 'wind speed' REAL % in m/s
@attribute	count integer [1,10]
@attribute region{NA, 'it\'s, here'}
@attribute floor {1, 2}
@attribute seen date "yyyy-MM-dd HH:mm"
@attribute note string
@attribute play {unused, yes, "no way"}

@DATA
1.5, 2, NA, 1, "2020-01-01 10:00", 'first {one}', yes
% between rows
2.5	3	'it\'s, here'	2	?	second	'no way' % why not
?, 1, NA, 1, ?, third, yes
{0 3.5, 3 2, 5 fourth, 6 yes}
{1 4, 2 ?, 6 "no way"}
`

func TestARFF(t *testing.T) {
	want := contents{
		Features: []string{"wind speed", "count", "region=(missing)", "region=NA", "region=it's, here", "floor=1", "floor=2"},
		Rows:     [][]float64{{1.5, 2, 0, 1, 0, 1, 0}, {2.5, 3, 0, 0, 1, 0, 1}, {3.5, 0, 0, 1, 0, 0, 1}, {0, 4, 1, 0, 0, 1, 0}},
		Labels:   []string{"yes", "no way", "yes", "no way"},
	}
	equal(t, want, read(t, sampleARFF, dataset.Options{DropMissing: true}).contents)
	want.Weights = []float64{1, 1, 2.5, 1}
	equal(t, want, read(t, gzipped(replace("6 yes}", "6 yes}, {2.5}", "\n", "\r\n")(sampleARFF)), dataset.Options{DropMissing: true}).contents)

	for _, test := range [][3]string{
		{"1.5, 2,", "1.5,", "line 12: 6 values where the header declares 7"},
		{"1.5, 2,", "1.5, two,", `line 12, column "count": "two" is not a number`},
		{"}', yes", "}', maybe", `line 12: "maybe" is not among the declared values of "play"`},
		{"{1 4, 2 ?", "{2 ?, 1 4", "line 17: a sparse row"},
		{"6 yes}", "7 yes}", "line 16: a sparse row"},
		{"third", "'third", "line 15: a quote is never closed"},
		{"note string", "note relational", `line 8: the type "relational"`},
		{"{1, 2}", "{1, 2", "line 6: the values"},
		{"@DATA", "", "line 12: expected @attribute"},
	} {
		refused(t, replace(test[0], test[1])(sampleARFF), dataset.Options{}, test[2])
	}
	refused(t, sampleARFF[:strings.Index(sampleARFF, "@DATA")], dataset.Options{}, "no @data")
}

func TestARFFWeights(t *testing.T) {
	const text = "@relation r\n@attribute x real\n@attribute w real\n@attribute class {'5%', b}\n@data\n1,7,'5%',{2}\n2,8,b\n3,9,b\n"
	for _, text := range []string{text, replace("'5%'", "a", "{2}", "{ 2 }")(text)} {
		equal(t, []float64{2, 1, 1}, read(t, text, dataset.Options{}).Weights)
		r := read(t, text, dataset.Options{Weight: "w"})
		equal(t, []float64{7, 8, 9}, r.Weights)
		equal(t, []string{"x"}, r.Features)
	}
}

func TestDeclaredValuesStayApart(t *testing.T) {
	labels := []string{"a", "A", "b", "a", "A", "b"}
	text := lines("@relation r\n@attribute x real\n@attribute class {a, A, b}\n@data", 6, func(i int) string { return fmt.Sprint(i, ",", labels[i]) })
	r := read(t, text, dataset.Options{})
	equal(t, labels, r.Labels)
	equal(t, labels, read(t, text, dataset.Options{Schema: r.report.Schema}).Labels)
	for _, weights := range [][]float64{nil, {1, 1, 1, 1, 1, 0}} {
		s, err := dataset.FromRows(r.Rows, labels, dataset.Columns{Weights: weights})
		equal(t, labels[:5], must(t, s, err).Labels[:5])
	}
}

const sampleLIBSVM = "# a comment\n+1 1:0.5 3:-2 \n-1 qid:7 2:1e1 # why\n\n1\n-1\t1:1\t2:2\t3:3\n"

func TestLIBSVM(t *testing.T) {
	want := contents{
		Features: []string{"feature 1", "feature 2", "feature 3"},
		Rows:     [][]float64{{0.5, 0, -2}, {0, 10, 0}, {0, 0, 0}, {1, 2, 3}},
		Labels:   []string{"1", "-1", "1", "-1"},
	}
	r := read(t, sampleLIBSVM, dataset.Options{})
	equal(t, want, r.contents)
	equal(t, []string{"feature 0", "feature 1"}, read(t, "1 0:1\n2 1:2\n1 0:3\n", dataset.Options{}).Features)

	// A model passes over indices that it never saw, and needs no label.
	under := dataset.Options{Schema: r.report.Schema}
	equal(t, contents{want.Features, [][]float64{{7, 0, 0}, {0, 8, 0}}, []string{"-1", ""}, nil}, read(t, "-1 1:7 9:1\n2:8\n", under).contents)
	equal(t, [][]float64{{4, 5, 6}}, read(t, "4,5,6\n", under).Rows)
	dense := read(t, clean, dataset.Options{}).report.Schema
	equal(t, want.Rows, read(t, sampleLIBSVM, dataset.Options{Schema: dense}).Rows)

	for tail, message := range map[string]string{
		"1 3:1 2:1":        `line 7: "2:1" is out of order`,
		"1 2:1 2:1":        "out of order",
		"1 2:1 3":          `"3" is not index:value`,
		"1 2:1 3:":         "is not index:value",
		"1 2:x":            `line 7, column "feature 2": "x" is not a number`,
		"1,2 1:1":          "several labels",
		"1 99999999999:1 ": "limit",
	} {
		refused(t, sampleLIBSVM+tail, dataset.Options{}, message)
	}
}

func TestLIBSVMGainsColumnsLate(t *testing.T) {
	s, err := fromText(lines("", 40000, func(i int) string { return fmt.Sprint(i%2, " 1:0.12345678901234567890123456") })+"1 3:7\n", dataset.Options{})
	first := must(t, s, err)
	if first.rescans != 0 {
		t.Error("it was scanned twice")
	}
	equal(t, [][]float64{{0.12345678901234567890123456, 0, 0}, {0, 0, 7}}, first.Rows[39999:])
	for range 2 {
		equal(t, first.Rows[39990:], must(t, s, nil).Rows[39990:])
	}
}

// npy lays a file out as the format's specification says.
func npy(version byte, descr string, fortran bool, shape string, data any) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }  \n", descr, map[bool]string{false: "False", true: "True"}[fortran], shape)
	file := binary.LittleEndian.AppendUint32([]byte("\x93NUMPY"+string(version)+"\x00"), uint32(len(header)))
	if version == 1 {
		file = file[:10]
	}
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file, _ = binary.Append(append(file, header...), order, data)
	return string(file)
}

var sampleNPY = npy(1, "<f8", false, "(3, 2)", []float64{1.5, 0, 2.5, 1, 3.5, 1})

func TestNPY(t *testing.T) {
	want := contents{[]string{"column 1", "column 2"}, [][]float64{{1, -2}, {3, 4}, {5, 6}}, []string{"7", "8", "7"}, nil}
	data := []string{
		npy(1, "<f8", false, "(3, 2)", []float64{1, -2, 3, 4, 5, 6}),
		npy(2, ">f4", false, "(3L, 2L)", []float32{1, -2, 3, 4, 5, 6}),
		npy(3, "<f4", true, "(3,2)", []float32{1, 3, 5, -2, 4, 6}),
		npy(1, ">i2", true, "(3, 2)", []int16{1, 3, 5, -2, 4, 6}),
		npy(1, "|i1", false, "(3, 2)", []int8{1, -2, 3, 4, 5, 6}),
		npy(1, "<f2", false, "(3, 2)", []uint16{0x3c00, 0xc000, 0x4200, 0x4400, 0x4500, 0x4600}),
	}
	labels := []string{
		npy(1, "<i8", false, "(3,)", []int64{7, 8, 7}), npy(1, "|u1", false, "(3, 1)", []uint8{7, 8, 7}),
		npy(1, "<f4", false, "(3,)", []float32{7, 8, 7}), npy(1, "<U2", false, "(3,)", []int32{'7', 0, '8', 0, '7', 0}),
		npy(1, "|S2", false, "(3,)", []byte("7\x008\x007\x00")), npy(1, ">f2", false, "(3,)", []uint16{0x4700, 0x4800, 0x4700}),
	}
	for i := range data {
		for _, file := range []string{data[i], gzipped(data[i])} {
			s, err := dataset.Open(write(t, file), dataset.Options{Labels: write(t, labels[i])})
			equal(t, want, must(t, s, err).contents)
		}
	}
	equal(t, []string{"0", "1", "1"}, read(t, sampleNPY, dataset.Options{}).Labels)
	halves := npy(1, "<f2", false, "(6, 2)", []uint16{0x0001, 0, 0x83ff, 0, 0x0400, 0x3c00, 0x7bff, 0x3c00, 0x7e00, 0, 0, 0})
	equal(t, [][]float64{{0x1p-24}, {-1023 * 0x1p-24}, {0x1p-14}, {65504}, {nan}, {0}}, read(t, halves, dataset.Options{}).Rows)
	refused(t, replace("\x00\x7e", "\x00\xfc")(halves), dataset.Options{}, `"-Inf" is infinite`)
	// A NaN's payload means nothing.
	r := read(t, npy(1, "<f8", false, "(4, 2)", []float64{1.5, 0, 2.5, 1, math.Float64frombits(0x7ff8000000000007), 1, 3.5, 1}), dataset.Options{DropMissing: true})
	says(t, r.notes(), "1 row with missing values")

	for file, message := range map[string]string{
		sampleNPY[:len(sampleNPY)-1]: "cut short",
		sampleNPY[:20]:               "header is cut short",
		sampleNPY + sampleNPY:        "goes on after",
		npy(1, "<f8", false, "(3, 2)", []float64{1.5, 0, math.Inf(1), 1, 3.5, 1}): `row 2, column 1: "+Inf" is infinite`,
		npy(4, "<f8", false, "(1,)", 1.0):                                         "version 4.0",
		npy(1, "|O", false, "(1,)", 1.0):                                          "objects",
		npy(1, "<f8", false, "(1, 1, 1)", 1.0):                                    "3 dimensions",
		npy(1, "<f8", false, "(1, 99999999999999999999)", 1.0):                    "limit",
		npy(1, "<f8", false, "(99999999999999999999, 2)", 1.0):                    "more rows",
		npy(1, "<f8", false, "(9999999999, 1000)", 1.0):                           "cut short",
		npy(1, "<f8", true, "(9999999999, 1000)", 1.0):                            "Fortran",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff":                                       "limit",
	} {
		refused(t, file, dataset.Options{}, message)
	}
}

func TestLongNPYInFortranOrder(t *testing.T) {
	const rows = 400000 // more than are gathered at once
	data := make([]float64, 3*rows)
	for i := range rows {
		data[i], data[rows+i], data[2*rows+i] = float64(i)+0.5, -float64(i)/4, float64(i%2)
	}
	s, err := dataset.Open(write(t, npy(1, "<f8", true, fmt.Sprintf("(%d, 3)", rows), data)), dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	next := 0
	err = s.Scan(t.Context(), func(b *dataset.Batch) error {
		for i, class := range b.Class {
			if row := b.Values.Row(i); row[0] != data[next] || row[1] != data[rows+next] || int(class) != next%2 {
				return fmt.Errorf("row %d is %v, %d", next, row, class)
			}
			next++
		}
		return nil
	})
	if err != nil || next != rows {
		t.Fatal(next, err)
	}
}

func TestFileOfLabels(t *testing.T) {
	const data = "x,z\n1.5,2\n2.5,3\n3.5,4\n"
	for _, labels := range []string{"a b\nc\na b", "kind\na b\nc\na b\n", "\"\",\"x\"\n1,a b\n2,c\n3,a b\n", "id;fold;class\n1;1;a b\n2;1;c\n3;2;a b\n"} {
		r := read(t, data, dataset.Options{Labels: write(t, labels)})
		equal(t, contents{[]string{"x", "z"}, [][]float64{{1.5, 2}, {2.5, 3}, {3.5, 4}}, []string{"a b", "c", "a b"}, nil}, r.contents)
		equal(t, []string{"c", "a b", "a b"}, read(t, data, dataset.Options{Labels: write(t, "c\na b\na b\n"), Schema: r.report.Schema}).Labels)
	}
	two := write(t, "p,q\n1,5\n2,6\n1,6\n")
	equal(t, []string{"5", "6", "6"}, read(t, data, dataset.Options{Labels: two, Label: "q"}).Labels)
	refused(t, data, dataset.Options{Labels: two}, "2 columns", "Options.Label")
	refused(t, data, dataset.Options{Labels: write(t, "1\n2\n")}, "more rows than these 2 labels")
	refused(t, data, dataset.Options{Labels: write(t, "")}, "more rows than these 0 labels")
	refused(t, data, dataset.Options{Labels: write(t, "1\n2\n1\n2\n")}, "end after 3 labels")
	refused(t, data, dataset.Options{Labels: "-"}, "only once")
}

// endless repeats a text for ever.
func endless(text string) io.Reader {
	return &repeater{text: strings.Repeat(text, 1+4096/len(text))}
}

type repeater struct {
	text string
	at   int
}

func (r *repeater) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.at:])
	r.at = (r.at + n) % len(r.text)
	return n, nil
}

func TestSizeLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("reads lines of 32 MB")
	}
	for _, test := range []struct {
		r       io.Reader
		message string
	}{
		{endless("1"), "line 1: the line is longer than the limit of 32 MB"},
		{io.MultiReader(strings.NewReader(clean+cleanRows+`1,"`), endless("a\n")), "line 14: the line is longer"},
		{strings.NewReader(strings.Repeat(",", 1<<19) + "1\n"), "more columns than the limit"},
	} {
		s, _ := dataset.Open("-", dataset.Options{Stdin: test.r})
		_, err := skim(t, s)
		says(t, err, test.message)
	}
}
