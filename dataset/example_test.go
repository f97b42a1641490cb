package dataset_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
)

func discard(*dataset.Batch) error { return nil }

func ExampleOpen() {
	table := `id;length;colour;class
1;4,5;red;small
2;9,0;blue;large
3;NA;red;small
4;8,5;red;Large
5;9,5;blue;large
`
	source, err := dataset.Open("-", dataset.Options{Stdin: strings.NewReader(table)})
	if err != nil {
		log.Fatal(err)
	}
	report, err := source.Read(context.Background(), dataset.Pass{Visit: discard})
	if err != nil {
		log.Fatal(err)
	}
	for _, note := range report.Notes() {
		fmt.Println(note)
	}
	// Output:
	// Read 5 rows from standard input with 2 features ("colour" as categories); the label is column "class", with 2 classes: "large" and "small".
	// Left out "id": an id or a row counter (Options.Features keeps a column).
	// In column "class", read "Large" as "large" (Options.MatchCase keeps letter case and final periods apart).
	// Read the commas in the numbers of standard input as decimal points.
}

func ExampleSource_Under() {
	rows := [][]float64{{1, 20}, {2, 30}, {8, 10}, {9, 15}}
	training, err := dataset.FromRows(rows, []string{"a", "a", "b", "b"}, dataset.Columns{Names: []string{"width", "height"}})
	if err != nil {
		log.Fatal(err)
	}
	schema, err := training.Schema(context.Background())
	if err != nil {
		log.Fatal(err)
	}

	source, err := dataset.Open("-", dataset.Options{Stdin: strings.NewReader("Height,note,Width\n25,new,3\n12,,?\n")})
	if err == nil {
		source, err = source.Under(schema)
	}
	if err != nil {
		log.Fatal(err)
	}
	err = source.Scan(context.Background(), func(b *dataset.Batch) error {
		for i := range b.Values.Rows() {
			fmt.Println(b.Values.Row(i))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [3 25]
	// [NaN 12]
}

func ExampleMerge() {
	var reports []*dataset.Report
	for _, shard := range []string{"x,class\n1.5,b\n2.5,b\n", "x,class\n7.5,a\n8.5,a\n3.5,b\n"} {
		source, err := dataset.Open("-", dataset.Options{Shard: true, Stdin: strings.NewReader(shard)})
		if err != nil {
			log.Fatal(err)
		}
		report, err := source.Read(context.Background(), dataset.Pass{Visit: discard})
		if err != nil {
			log.Fatal(err)
		}
		reports = append(reports, report)
	}
	merged, orders, err := dataset.Merge(reports...)
	if err != nil {
		log.Fatal(err)
	}
	_, _, err = merged.Settle()
	fmt.Println(merged.Rows, merged.Schema.Classes, orders[0].Classes, orders[1].Classes, err)
	// Output: 5 [a b] [-1 0] [0 1] <nil>
}

func ExampleFromRecords() {
	header := []string{"income", "housing", "class"}
	records := [][]any{
		{52.5, "own", "good"},
		{18, "rent", "bad"},
		{"31.0", "own", "good"},
		{nil, "rent", "bad"},
		{24, "rent", "good"},
	}
	source, err := dataset.FromRecords(header, slices.Values(records), dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = source.Scan(context.Background(), func(b *dataset.Batch) error {
		for i, class := range b.Class {
			fmt.Println(b.Values.Row(i), class)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [52.5 1 0] 1
	// [18 0 1] 0
	// [31 1 0] 1
	// [NaN 0 1] 0
	// [24 0 1] 1
}
