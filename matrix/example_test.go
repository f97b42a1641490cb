package matrix_test

import (
	"fmt"
	"log"

	"github.com/discern/discern/matrix"
)

func ExampleMul() {
	a := matrix.FromRows([][]float64{{1, 2}, {3, 4}})
	fmt.Println(matrix.Mul(a, a))
	// Output:
	// [7 10]
	// [15 22]
}

// Product reuses its destination, which must not be one of its factors.
func ExampleProduct() {
	a := matrix.FromRows([][]float64{{1, 2}, {3, 4}})
	matrix.Product(a, 1, a.Clone(), matrix.Transposed, matrix.Identity(2), matrix.Plain, 1) // a = aᵀ·I + a
	fmt.Println(a)
	// Output:
	// [2 5]
	// [5 8]
}

func ExampleDense_View() {
	m := matrix.Identity(3)
	m.View(1, 1, 2, 2).Scale(5)
	fmt.Println(m.Diag())
	// Output: [1 5 5]
}

// The scatter matrix of three centred rows.
func ExampleRankUpdate() {
	rows := matrix.FromRows([][]float64{{-1, -2}, {0, 1}, {1, 1}})
	scatter := matrix.New(2, 2)
	matrix.RankUpdate(scatter, 1, rows, matrix.Transposed, 0)
	scatter.MirrorLower()
	fmt.Println(scatter)
	// Output:
	// [2 3]
	// [3 6]
}

func ExampleFactor() {
	factor, err := matrix.Factor(matrix.FromRows([][]float64{{4, 2}, {2, 10}}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(factor.Solve(matrix.FromSlice(2, 1, []float64{8, 22})))
	// Output:
	// [1]
	// [2]
}
