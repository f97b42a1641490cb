package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/matrix"
)

func BenchmarkCSV(b *testing.B) {
	for name, style := range map[string]struct {
		digits int
		quote  string
	}{"6 places": {6, ""}, "17 digits": {-1, ""}, "quoted": {6, `"`}} {
		b.Run(name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 2))
			text := lines("", 100000, func(i int) string {
				var row []byte
				for range 50 {
					row = append(strconv.AppendFloat(append(row, style.quote...), r.NormFloat64(), 'f', style.digits, 64), style.quote+","...)
				}
				return string(row) + ab(i)
			})
			path := write(b, text)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				s, _ := dataset.Open(path, dataset.Options{})
				if _, err := skim(b, s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkFromMatrix(b *testing.B) {
	for _, size := range [][2]int{{1000, 20}, {1000000, 10}, {200, 20000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 2))
			x, labels := matrix.New(size[0], size[1]), make([]int, size[0])
			for i := range labels {
				x.Row(i)[0], labels[i] = r.NormFloat64(), r.IntN(3)
			}
			b.ReportAllocs()
			for b.Loop() {
				s, _ := dataset.FromMatrix(x, labels, dataset.Columns{})
				if _, err := skim(b, s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
