package classifytest_test

import (
	"context"
	"fmt"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/classify/classifytest"
	"github.com/discern/discern/matrix"
)

// guess gives every class the same score.
type guess struct{}

func (guess) Score(scores, _ *matrix.Dense) { scores.Zero() }

func ExampleTestMethod() {
	method := classify.Method{
		Name:  "guess",
		Train: func(context.Context, *classify.Training) (classify.Classifier, error) { return guess{}, nil },
	}
	fmt.Println(classifytest.TestMethod(context.Background(), method))
	// Output: accuracy: with K = 2 and d = 1: 70 of 110 rows went to the wrong class
}
