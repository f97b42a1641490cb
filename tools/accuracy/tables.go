package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
)

// A table names its files. Without a test file it is split at random.
type table struct {
	name, training, test string
	label, ignore        string
	labels, testLabels   string  // files, where the labels are kept apart
	ready                []split // if it needs no splitting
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
	{name: "credit", training: "credit_data.csv", label: "Status"},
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

// A split is two CSV files, whose label is "class".
type split struct{ training, test string }

// alreadySplit lists a folder's tables, whose files are NAME.S.train.csv.gz and NAME.S.test.csv.gz.
func alreadySplit(folder string) (tables []table) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.train.csv.gz")) // The pattern is sound.
	for _, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		if len(tables) == 0 || tables[len(tables)-1].name != name {
			tables = append(tables, table{name: name})
		}
		last := &tables[len(tables)-1]
		last.ready = append(last.ready, split{path, strings.TrimSuffix(path, "train.csv.gz") + "test.csv.gz"})
	}
	return tables
}

// splits writes the table's splits into scratch, unless they are ready.
func (t table) splits(ctx context.Context, folder, scratch string) ([]split, error) {
	if t.ready != nil {
		return t.ready, nil
	}
	schema, all, err := t.read(ctx, folder, t.training, t.labels, nil)
	if err != nil {
		return nil, err
	}
	parts := splitAtRandom(all)
	if t.test != "" {
		_, test, err := t.read(ctx, folder, t.test, t.testLabels, schema)
		if err != nil {
			return nil, err
		}
		parts = [][2][][]string{{all, test}}
	}
	var header []string
	for j := range schema.Inputs {
		header = append(header, fmt.Sprint("x", j+1))
	}
	var splits []split
	for i, pair := range parts {
		path := filepath.Join(scratch, fmt.Sprint(t.name, ".", i))
		splits = append(splits, split{path + ".train.csv", path + ".test.csv"})
		for side, path := range []string{splits[i].training, splits[i].test} {
			var text bytes.Buffer
			err := csv.NewWriter(&text).WriteAll(append([][]string{append(header, "class")}, pair[side]...))
			if err := cmp.Or(err, os.WriteFile(path, text.Bytes(), 0o644)); err != nil {
				return nil, err
			}
		}
	}
	return splits, nil
}

// read returns a file's records, each with its class last. The schema may be nil.
func (t table) read(ctx context.Context, folder, file, labels string, schema *dataset.Schema) (
	_ *dataset.Schema, records [][]string, err error,
) {
	o := dataset.Options{Label: t.label, Ignore: strings.Fields(t.ignore), Schema: schema}
	if labels != "" {
		o.Labels = filepath.Join(folder, labels)
	}
	data, err := dataset.Open(filepath.Join(folder, file), o)
	if err != nil {
		return nil, nil, err
	}
	schema, err = data.Schema(ctx)
	if err != nil {
		return nil, nil, err
	}
	err = data.Scan(ctx, func(b *dataset.Batch) error {
		for i, class := range b.Class {
			records = append(records, append(recordOf(schema, b.Values.Row(i)), fmt.Sprint("c", class)))
		}
		return nil
	})
	return schema, records, err
}

func recordOf(schema *dataset.Schema, row []float64) (record []string) {
	for _, in := range schema.Inputs {
		field := ""
		if k := slices.Index(row[:len(in.Categories)], 1); k >= 0 && in.Categories[k] != "" {
			field = fmt.Sprint("v", k)
		} else if in.Categories == nil && !math.IsNaN(row[0]) {
			field = fmt.Sprint(row[0])
		}
		record, row = append(record, field), row[max(1, len(in.Categories)):]
	}
	return record
}

// splitAtRandom sets aside a third of each class for testing, several times.
func splitAtRandom(records [][]string) [][2][][]string {
	pairs := make([][2][][]string, *splits)
	for seed := range pairs {
		seen := map[string]int{}
		for _, i := range rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(records)) {
			class, side := records[i][len(records[i])-1], 0
			seen[class]++
			if seen[class]%3 == 0 {
				side = 1
			}
			pairs[seed][side] = append(pairs[seed][side], records[i])
		}
	}
	return pairs
}
