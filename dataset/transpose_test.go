package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
)

// transposed exchanges the rows and columns of a table that has no quotes.
func transposed(text string) string {
	var columns [][]string
	for line := range strings.Lines(text) {
		for j, field := range strings.Split(strings.TrimSuffix(line, "\n"), ",") {
			if j == len(columns) {
				columns = append(columns, nil)
			}
			columns[j] = append(columns[j], field)
		}
	}
	return lines("", len(columns), func(j int) string { return strings.Join(columns[j], ",") })
}

// spectra returns a table of 12 samples and 30 features, each line made by a format from
// the sample's name, its label and its features.
func spectra(format, name string, label func(i int) string) string {
	line := func(sample, label string, value func(j int) string) string {
		return fmt.Sprintf(format, sample, label, strings.Join(strings.Fields(lines("", 30, value)), ","))
	}
	header := line("sample", "group", func(j int) string { return fmt.Sprintf(name, 400+2*j) })
	return lines(header, 12, func(i int) string {
		return line(fmt.Sprint("S", i), label(i), func(j int) string { return fmt.Sprint(float64((i*31+j*j*7)%997)/8 + 0.0625) })
	})
}

func TestSamplesInColumns(t *testing.T) {
	digits := func(i int) string { return fmt.Sprint(i / 6) }
	for name, twin := range map[string]string{
		"label on top":       spectra("%s,%s,%s", "v%d", ab),
		"label at the foot":  spectra("%[1]s,%[3]s,%[2]s", "v%d", ab),
		"labels as a header": spectra("%[2]s,%[3]s", "v%d", ab),
		"integer labels":     spectra("%s,%s,%s", "v%d", digits),
		"wavelengths":        spectra("%s,%s,%s", "%d", ab),
	} {
		t.Run(name, func(t *testing.T) {
			text := transposed(twin)
			says(t, sameAsTwin(t, twin, text, dataset.Options{}).notes(), "each column of standard input as a sample")
			sameAsTwin(t, twin, text, dataset.Options{Transpose: true})
			sameAsTwin(t, twin, text, dataset.Options{Label: "group"})
			sameAsTwin(t, twin, "Run 7\n\n"+replace(",", ";", ".", ",")(text), dataset.Options{})
			sameAsTwin(t, twin, replace(",", "\t")(quoteAll(text)), dataset.Options{})
			sameAsTwin(t, twin, replace(",", "  ")(text), dataset.Options{})
		})
	}
	twin := spectra("%s,%s,%s", "v%d", ab)
	sameAsTwin(t, twin, strings.TrimPrefix(transposed(twin), "sample,"), dataset.Options{}) // as R writes it

	// A column of descriptions stands beside the features' names.
	header, rows, _ := strings.Cut(twin, "\n")
	described := header + "\n" + replace("sample,group", "about,", "v", "the peak at ")(header) + "\n" + rows
	sameAsTwin(t, twin, transposed(described), dataset.Options{})
	sameAsTwin(t, strings.TrimPrefix(twin, "sample"), transposed(strings.TrimPrefix(described, "sample")), dataset.Options{})

	unlabelled := transposed(spectra("%[1]s,%[3]s", "v%d", ab))
	want := read(t, twin, dataset.Options{})
	equal(t, want.Rows, read(t, unlabelled, dataset.Options{Schema: want.report.Schema}).Rows)
	labels := write(t, lines("sample,group", 12, func(i int) string { return fmt.Sprint("S", 11-i, ",", ab(11-i)) }))
	equal(t, want.contents, read(t, unlabelled, dataset.Options{Labels: labels}).contents)
	refused(t, unlabelled, dataset.Options{}, "no column looks like a label", "Options.Transpose")
}

// With few features, the last sample's values look like a label at first.
func TestFewRowsOfIntegersAreTurned(t *testing.T) {
	twin := lines("a,b,c,d,e,f,g,kind", 40, func(i int) string { return fmt.Sprintf("%d,1,2,1,2,1,2,%s", i*i, ab(i)) })
	sameAsTwin(t, twin, transposed(twin), dataset.Options{})
}

// In a matrix of counts, every sample and every gene looks like a label.
func TestCountsAreTurned(t *testing.T) {
	text := lines("gene,S1,S2,S3,S4,S5,S6\nstatus,ill,ill,ill,well,well,well", 200, func(i int) string {
		return fmt.Sprintf("g%d,%d,1,0,1,0,%d", i, i%3, i%2)
	})
	equal(t, strings.Fields("ill ill ill well well well"), read(t, text, dataset.Options{}).Labels)
}

func TestTablesThatAreNotTurned(t *testing.T) {
	text := transposed(strings.Replace(spectra("%s,%s,%s", "v%d", func(i int) string { return ab(i) + "," + ab(i/6) }),
		"group", "diet,sex", 1))
	refused(t, text, dataset.Options{}, "Options.Transpose")
	refused(t, text, dataset.Options{Transpose: true}, `"diet" and "sex" could each be the label`)

	// Both readings have a label.
	text = lines("gene,S1,S2,S3,S4,family\ngroup,sick,sick,well,well,", 20, func(i int) string {
		return fmt.Sprintf("g%d,%[1]d.5,1.5,2.5,3.5,%s", i, ab(i))
	})
	r := read(t, text, dataset.Options{})
	equal(t, "family", r.report.Schema.Label)
	says(t, r.notes(), "Options.Transpose")

	refused(t, sampleLIBSVM, dataset.Options{Transpose: true}, "leave out Options.Transpose")
	refused(t, "a,1,2,3\nb,1,2,3\nc,1\nd,1,2,3\n", dataset.Options{Transpose: true}, "line 3: 2 fields")
}

func TestTransposedArray(t *testing.T) {
	values := []int16{1, 3, 5, 7, 0, 1, 1, 0}
	want := contents{[]string{"column 1"}, [][]float64{{1}, {3}, {5}, {7}}, []string{"0", "1", "1", "0"}, nil}
	equal(t, want, read(t, npy(1, "<i2", false, "(2, 4)", values), dataset.Options{Transpose: true}).contents)
}
