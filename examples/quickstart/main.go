// Quickstart fits a model to a table and predicts one row. Run it from the
// repository's root:
//
//	go run ./examples/quickstart
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

func main() {
	ctx := context.Background()
	data, err := dataset.Open("examples/data/iris.csv", dataset.Options{Label: "species"})
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Fit(ctx, data, model.Spec{Reducer: "ld", Dim: 2, Classifier: "quadratic"})
	if err != nil {
		log.Fatal(err)
	}
	label, err := m.Predict([]float64{5.9, 2.8, 4.3, 1.3}) // the row follows m.Inputs()
	fmt.Println(label, err)                                // versicolor <nil>
}
