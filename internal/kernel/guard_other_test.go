//go:build !(linux || darwin)

package kernel

import "testing"

// fenced returns ordinary memory, where the tests cannot protect pages.
func fenced(_ *testing.T, n int) []float64 { return make([]float64, n) }
