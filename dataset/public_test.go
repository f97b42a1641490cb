package dataset_test

import (
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/testenv"
)

func TestPublicTables(t *testing.T) {
	for _, test := range []struct {
		file, label, labels   string
		rows, inputs, classes int
	}{
		{"vowel.train", "", "", 528, 10, 11},
		{"zip.test.gz", "", "", 2007, 256, 10},
		{"Default.csv", "default", "", 10000, 3, 2},
		{"Smarket.csv", "", "", 1250, 8, 2},
		{"Khan_xtest.csv", "", "Khan_ytest.csv", 20, 2308, 4},
		{"colonTumor.data", "", "", 62, 2000, 2},
		{"bezdekIris.data", "", "", 150, 4, 3},
		{"wine.data", "", "", 178, 13, 3},
		{"segmentation.data", "", "", 210, 19, 7},
		{"sat.tst", "", "", 2000, 36, 6},
		{"winequality-red.csv", "", "", 1599, 11, 6},
		{"pendigits.tes", "", "", 3498, 16, 10},
		{"wdbc.data", "", "", 569, 30, 2},
		{"breast-cancer-wisconsin.data", "", "", 699, 9, 2},
		{"breast.w.arff", "", "", 699, 9, 2},
		{"glass.data", "", "", 214, 9, 6},
		{"glass.arff", "", "", 214, 9, 6},
		{"ionosphere.data", "", "", 351, 34, 2},
		{"seeds_dataset.txt", "", "", 210, 7, 3},
		{"data_banknote_authentication.txt", "", "", 1372, 4, 2},
		{"penguins.csv", "species", "", 344, 7, 3},
		{"penguins_raw.csv", "species", "", 344, 12, 3},
		{"heart_scale", "", "", 270, 13, 2},
		{"segment.scale", "", "", 2310, 19, 7},
	} {
		t.Run(test.file, func(t *testing.T) {
			o := dataset.Options{Label: test.label}
			if test.labels != "" {
				o.Labels = testenv.Path(t, "data/"+test.labels)
			}
			s, err := dataset.Open(testenv.Path(t, "data/"+test.file), o)
			r := must(t, s, err)
			schema := r.report.Schema
			equal(t, []int{test.rows, test.inputs, test.classes}, []int{len(r.Rows), len(schema.Inputs), len(schema.Classes)})
			s, err = s.Under(schema)
			if under := must(t, s, err); len(under.Rows) == test.rows {
				equal(t, r.Rows[test.rows-1], under.Rows[test.rows-1])
				equal(t, r.Labels, under.Labels)
			}
		})
	}
}
