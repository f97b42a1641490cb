package classify_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// Two classes have one mean, and only the quadratic classifier tells them apart.
func Example() {
	classes, err := stats.NewClasses([]float64{1, 1}, [][]float64{{0}, {0}},
		[]*matrix.Dense{matrix.Diagonal([]float64{1}), matrix.Diagonal([]float64{9})})
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"linear", "quadratic"} {
		method, _ := classify.Lookup(name)
		classifier, err := method.Train(context.Background(), &classify.Training{Classes: classes})
		if err != nil {
			log.Fatal(err)
		}
		scores := matrix.New(1, 2)
		classifier.Score(scores, matrix.FromRows([][]float64{{3}}))
		fmt.Printf("%s: odds of %.0f to 1 on the wider class\n", name, math.Exp(scores.At(0, 1)-scores.At(0, 0)))
	}
	// Output:
	// linear: odds of 1 to 1 on the wider class
	// quadratic: odds of 18 to 1 on the wider class
}
