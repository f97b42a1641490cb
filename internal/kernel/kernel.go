// Package kernel holds the few inner loops that carry the arithmetic.
package kernel

// Name returns the form in use: "go", "avx2", "avx512" or "neon".
func Name() string { return "go" }

// Each runs f once under each form that the processor has.
func Each(f func(name string)) { f(Name()) }

// Dot returns the sum of x[i]·y[i].
func Dot(x, y []float64) (sum float64) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy adds alpha·x to y.
func Axpy(alpha float64, x, y []float64) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

// Scale multiplies x by alpha.
func Scale(alpha float64, x []float64) {
	for i := range x {
		x[i] *= alpha
	}
}

// Rotate sets x, y = c·x − s·y, s·x + c·y.
func Rotate(x, y []float64, c, s float64) {
	for i, v := range x {
		x[i], y[i] = c*v-s*y[i], s*v+c*y[i]
	}
}
