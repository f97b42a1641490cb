// Package fingerprint tells copies of a row from other rows.
package fingerprint

import (
	"math"
	"math/bits"
)

// Row returns a hash of a class and some values. It is the same in every run.
func Row(class int32, values []float64) uint64 {
	hash := uint64(class) + 1
	for _, value := range values {
		const golden = 0x9e3779b97f4a7c15
		high, low := bits.Mul64(hash^math.Float64bits(value+0), golden) // Adding 0 makes -0 into 0.
		hash = high ^ low + golden
	}
	return hash
}
