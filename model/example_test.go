package model_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
)

func Example() {
	data, err := dataset.Open("../examples/data/iris.csv", dataset.Options{Label: "species"})
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Fit(context.Background(), data, model.Spec{Reducer: "ld", Dim: 2, Classifier: "quadratic"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Inputs())
	fmt.Println(m.Predict([]float64{5.9, 2.8, 4.3, 1.3}))
	// Output:
	// [sepal_length sepal_width petal_length petal_width]
	// versicolor <nil>
}

func ExampleModel_WithPriors() {
	data, err := dataset.FromRows([][]float64{{-2}, {0}, {0}, {2}}, []string{"well", "well", "ill", "ill"}, dataset.Columns{})
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Fit(context.Background(), data, model.Spec{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		log.Fatal(err)
	}

	// Later, where the illness is rare:
	if m, err = model.Load(&file); err != nil {
		log.Fatal(err)
	}
	screening, err := m.WithPriors(map[string]float64{"ill": 0.01, "well": 0.99})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Predict([]float64{1}))
	fmt.Println(screening.Predict([]float64{1}))
	// Output:
	// ill <nil>
	// well <nil>
}
