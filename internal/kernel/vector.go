package kernel

// Dot returns the sum of x[i]·y[i]. In this file, the other slices may be longer than x.
func Dot(x, y []float64) float64 { return active.dot(x, y[:len(x):len(y)]) }

func (portable) dot(x, y []float64) float64 {
	var even, odd float64
	for i := 1; i < len(x); i += 2 {
		even += x[i-1] * y[i-1]
		odd += x[i] * y[i]
	}
	if last := len(x) - 1; last%2 == 0 {
		even += x[last] * y[last]
	}
	return even + odd
}

// Axpy adds alpha·x to y.
func Axpy(alpha float64, x, y []float64) { active.axpy(alpha, x, y[:len(x):len(y)]) }

func (portable) axpy(alpha float64, x, y []float64) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

// Scale multiplies x by alpha.
func Scale(alpha float64, x []float64) { active.scale(alpha, x) }

func (portable) scale(alpha float64, x []float64) {
	for i := range x {
		x[i] *= alpha
	}
}

// Rotate applies a plane rotation: x, y ← c·x − s·y, s·x + c·y.
func Rotate(x, y []float64, c, s float64) { active.rotate(x, y[:len(x):len(y)], c, s) }

func (portable) rotate(x, y []float64, c, s float64) {
	for i, v := range x {
		x[i], y[i] = c*v-s*y[i], s*v+c*y[i]
	}
}

// Quotients sets q[i] = x[i] / ((poles[i] − origin) − offset), and returns the
// sums of x[i]·q[i] and of q[i]². These are the value and the slope of the
// secular function at origin + offset, and q is its eigenvector.
func Quotients(q, x, poles []float64, origin, offset float64) (value, slope float64) {
	return active.quotients(q[:len(x):len(q)], x, poles[:len(x):len(poles)], origin, offset)
}

func (portable) quotients(q, x, poles []float64, origin, offset float64) (value, slope float64) {
	for i, v := range x {
		q[i] = v / ((poles[i] - origin) - offset)
		value += v * q[i]
		slope += q[i] * q[i]
	}
	return value, slope
}

// Sum adds the values in order, so it gives the same bits on every processor.
func Sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
