package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

// A table names its files. Without a test file it is split at random.
type table struct {
	name, training, test string
	label, ignore        string
	labels, testLabels   string // files, where the labels are kept apart
}

var public = []table{
	{name: "vowel", training: "vowel.train", test: "vowel.test", label: "y", ignore: "row.names"},
	{name: "zip", training: "zip.train.gz", test: "zip.test.gz", label: "1"},
	{name: "satellite", training: "sat.trn", test: "sat.tst", label: "37"},
	{name: "pendigits", training: "pendigits.tra", test: "pendigits.tes", label: "17"},
	{name: "segmentation", training: "segmentation.data", test: "segmentation.test", label: "1"},
	{name: "Khan", training: "Khan_xtrain.csv", test: "Khan_xtest.csv", labels: "Khan_ytrain.csv",
		testLabels: "Khan_ytest.csv"},
	{name: "colon", training: "colonTumor.data", label: "2001"},
	{name: "iris", training: "bezdekIris.data", label: "5"},
	{name: "wine", training: "wine.data", label: "1"},
	{name: "wine-quality", training: "winequality-red.csv", label: "quality"},
	{name: "wdbc", training: "wdbc.data", label: "2", ignore: "1"},
	{name: "breast-cancer", training: "breast-cancer-wisconsin.data", label: "11", ignore: "1"},
	{name: "glass", training: "glass.data", label: "11", ignore: "1"},
	{name: "ionosphere", training: "ionosphere.data", label: "35"},
	{name: "seeds", training: "seeds_dataset.txt", label: "8"},
	{name: "banknote", training: "data_banknote_authentication.txt", label: "5"},
	{name: "penguins", training: "penguins.csv", label: "species"},
	{name: "heart", training: "heart_scale"},
	{name: "Default", training: "Default.csv", label: "default"},
	{name: "Smarket", training: "Smarket.csv", label: "Direction", ignore: "Today"},
}

// heldOut lists the tables that heldout.R and peer.py write. They measure
// Discern only for as long as nothing in it is tuned on them.
func heldOut() (tables []table) {
	for name := range strings.FieldsSeq("digits Pima synth crabs cats birthwt infert Sonar Vehicle HouseVotes84 " +
		"Soybean Zoo") {
		t := table{name: name, training: name + ".csv", label: "class"}
		if name == "Pima" || name == "synth" {
			t.test = name + ".test.csv"
		}
		tables = append(tables, t)
	}
	return tables
}

// A sample is numeric rows, as both sides receive them.
type sample struct {
	rows    [][]float64
	classes []int
}

type split struct{ training, test sample }

func (s *sample) add(row []float64, class int) {
	s.rows, s.classes = append(s.rows, row), append(s.classes, class)
}

func (s sample) source() (*dataset.Source, error) {
	return dataset.FromRows(s.rows, s.classes, dataset.Columns{})
}

// write puts each row's class and values on a line.
func (s sample) write(path string) error {
	var text []byte
	for i, row := range s.rows {
		text = fmt.Appendln(text, s.classes[i], strings.Trim(fmt.Sprint(row), "[]"))
	}
	return os.WriteFile(path, text, 0o644)
}

func (t table) splits(ctx context.Context, folder string) ([]split, error) {
	open := func(file, labels string, schema *dataset.Schema) (*dataset.Source, error) {
		o := dataset.Options{Label: t.label, Ignore: strings.Fields(t.ignore), Schema: schema}
		if labels != "" {
			o.Labels = filepath.Join(folder, labels)
		}
		return dataset.Open(filepath.Join(folder, file), o)
	}
	data, err := open(t.training, t.labels, nil)
	if err != nil {
		return nil, err
	}
	summary, err := model.Summarize(ctx, data)
	if err != nil {
		return nil, err
	}
	all, err := read(ctx, data, summary.Schema())
	if err != nil || t.test == "" {
		return all.splits(), err
	}
	if data, err = open(t.test, t.testLabels, summary.Schema()); err != nil {
		return nil, err
	}
	test, err := read(ctx, data, summary.Schema())
	return []split{{all, test}}, err
}

// read returns the rows, without the indicators that others imply.
func read(ctx context.Context, data *dataset.Source, schema *dataset.Schema) (s sample, err error) {
	var columns []int
	features := schema.Features()
	for j, feature := range features {
		last := j+1 == len(features) || features[j+1].Input != feature.Input
		if schema.Inputs[feature.Input].Categories == nil || !last {
			columns = append(columns, j)
		}
	}
	err = data.Scan(ctx, func(b *dataset.Batch) error {
		for i, row := range b.Values.Select(nil, columns).ToRows() {
			s.add(row, int(b.Class[i]))
		}
		return nil
	})
	return s, err
}

// splits sets aside a random third of each class for testing, several times.
func (s sample) splits() []split {
	pairs := make([]split, *splits)
	for seed := range pairs {
		seen := map[int]int{}
		for _, i := range rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(s.rows)) {
			part := &pairs[seed].training
			if seen[s.classes[i]]++; seen[s.classes[i]]%3 == 0 {
				part = &pairs[seed].test
			}
			part.add(s.rows[i], s.classes[i])
		}
	}
	return pairs
}
