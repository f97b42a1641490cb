package eigen_test

import (
	"fmt"
	"log"

	"github.com/discern/discern/eigen"
	"github.com/discern/discern/matrix"
)

func ExampleSym() {
	d, err := eigen.Sym(matrix.FromRows([][]float64{{2, 1}, {1, 2}}))
	if err != nil {
		log.Fatal(err)
	}
	for i, value := range d.Values {
		vector := d.Vectors.Row(i) // of unit length, and of either sign
		fmt.Printf("%.6g, along a line of slope %.6g\n", value, vector[1]/vector[0])
	}
	// Output:
	// 3, along a line of slope 1
	// 1, along a line of slope -1
}

// Jacobi finds an eigenvalue forty orders of magnitude below the largest.
func ExampleJacobi() {
	d, err := eigen.Jacobi(matrix.FromRows([][]float64{
		{1e40, 1e29, 1e19},
		{1e29, 1e20, 1e9},
		{1e19, 1e9, 1},
	}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.10g\n", d.Values)
	// Output: [1e+40 9.9e+19 0.9818181818]
}

func ExampleSqrt() {
	root, err := eigen.Sqrt(matrix.FromRows([][]float64{{5, 4}, {4, 5}}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(root)
	// Output:
	// [2 1]
	// [1 2]
}
