package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/experiment"
)

func ExampleCompare() {
	data, err := dataset.Open("../examples/data/wine.csv", dataset.Options{Label: "cultivar"})
	if err != nil {
		log.Fatal(err)
	}
	c, err := experiment.Compare(context.Background(), data, experiment.CompareOptions{
		Reducers: []string{"none"},
		Folds:    experiment.LeaveOneOut,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range c.Results {
		fmt.Printf("%s: %.0f wrong of %d\n", r.Classifier, r.Error*float64(c.Rows), c.Rows)
	}
	// Output:
	// quadratic: 1 wrong of 178
	// linear: 2 wrong of 178
}
