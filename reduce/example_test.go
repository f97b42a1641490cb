package reduce_test

import (
	"fmt"
	"log"

	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// The means differ a little in the first column, and the spreads differ much in
// the second. FD sees only the means.
func Example() {
	classes, err := stats.NewClasses([]float64{0.5, 0.5}, [][]float64{{0, 0}, {1, 0}},
		[]*matrix.Dense{matrix.Diagonal([]float64{1, 0.1}), matrix.Diagonal([]float64{1, 1.9})})
	if err != nil {
		log.Fatal(err)
	}
	fd, _ := reduce.FD(classes, 1)
	ld, _ := reduce.LD(classes, 1)
	point := matrix.FromRows([][]float64{{2.5, 7}})
	fmt.Printf("FD: value %.2f, y = %.1f\n", fd.Values[0], fd.Apply(point).At(0, 0))
	fmt.Printf("LD: value %.2f, y = %.1f\n", ld.Values[0], ld.Apply(point).At(0, 0))
	// Output:
	// FD: value 0.25, y = 2.0
	// LD: value 0.83, y = 7.0
}

func ExampleChannel() {
	noise := matrix.FromRows([][]float64{{1, 0.8}, {0.8, 1}})
	classes, err := stats.NewClasses([]float64{1, 1}, [][]float64{{-3, 0}, {3, 0}}, []*matrix.Dense{noise, noise})
	if err != nil {
		log.Fatal(err)
	}
	channel := reduce.NewChannel(classes)
	decoder, _ := channel.OptimalDecoder()
	capacity, _ := channel.Capacity(decoder)
	fmt.Printf("capacity %.2f nats; (2, 1) reads as %.1f\n", capacity, channel.Decode(decoder, []float64{2, 1})[0])
	// Output: capacity 0.88 nats; (2, 1) reads as 0.4
}
