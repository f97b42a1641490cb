package stats_test

import (
	"fmt"
	"log"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/stats"
)

// Rows become moments, and the rule turns those into classes.
func Example() {
	rows := matrix.FromRows([][]float64{{1, 7}, {2, 7}, {3, 7}, {5, 7}, {7, 7}, {9, 7}})
	var moments stats.Moments
	if err := moments.Add(rows, []int32{0, 0, 0, 1, 1, 1}, nil); err != nil {
		log.Fatal(err)
	}
	estimator, err := stats.NewEstimator(&moments, stats.Options{ColumnNames: []string{"length", "batch"}})
	if err != nil {
		log.Fatal(err)
	}
	estimate, err := estimator.Estimate(stats.Rule{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(estimate.Notes[0])
	fmt.Printf("scaled means: %.2f %.2f\n", estimate.Classes.Mean(0), estimate.Classes.Mean(1))
	// Output:
	// Dropped 1 constant column: "batch".
	// scaled means: [-1.94] [1.94]
}

func ExampleChernoff() {
	first, _ := stats.NewGaussian([]float64{0, 0}, matrix.Identity(2))
	second, _ := stats.NewGaussian([]float64{4, 0}, matrix.Identity(2))
	k, _ := stats.Chernoff(first, second, 0.5)
	fmt.Printf("distance %.1f, error at most %.3f\n", k, stats.ErrorBound(0.5, 0.5, 0.5, k))
	// Output: distance 2.0, error at most 0.068
}

func ExampleSpearman() {
	rho, p := stats.Spearman([]float64{1, 2, 3, 4, 5}, []float64{10, 30, 20, 50, 400})
	fmt.Printf("ρ = %.1f, p = %.3f\n", rho, p)
	// Output: ρ = 0.9, p = 0.037
}
