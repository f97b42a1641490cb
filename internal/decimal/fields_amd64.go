//go:build !purego

package decimal

import "github.com/discern/discern/internal/kernel"

// Fields fills values from text with what [Scan] would read, for as long as it finds
// plain numbers that each have the separator after them. It returns how many it read,
// and the bytes they took. It may stop at any field, and leave that to Scan: it takes
// no exponent and no plus sign, keeps a window clear of the text's end, and reads
// nothing without AVX2.
func Fields(values []float64, text []byte, point, separator byte) (count, n int) {
	if kernel.Name() == "go" {
		return 0, 0
	}
	const most = 4096 // since assembly cannot be preempted
	return fieldsAVX2(values[:min(len(values), most)], text, point, separator)
}

// window is the bytes in a vector, which holds a number and its separator.
const window = 32

// A window into ramp gives each digit's place in the field, counting back from its
// end. One into skip, added to that, steps over the point.
//
//lint:ignore U1000 The assembly reads them.
var ramp, skip = func() (ramp [2 * window]int8, skip [2 * window]int8) {
	for i := range window {
		ramp[i], ramp[window+i], skip[i] = int8(i-window), int8(i), -1
	}
	return ramp, skip
}()

//go:noescape
func fieldsAVX2(values []float64, text []byte, point, separator byte) (count, n int)
