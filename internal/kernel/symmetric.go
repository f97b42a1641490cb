package kernel

// A Symmetric describes A ← A − V·Wᵀ − W·Vᵀ followed by P ← P + A·U, the whole of
// a step of tridiagonal reduction in one pass over A.
//
// The vectors have one length, a multiple of [Line]. A is symmetric and of that
// order, and only its Line×Line blocks on and above the diagonal are used.
type Symmetric struct {
	A          Grid
	V, W, U, P []float64
	// Upwards takes the last rows first. If passes alternate, each starts on the rows
	// that the one before left in cache.
	Upwards bool
	// Parts, if it is over 1, splits the work by blocks of Line rows. Only those are done that lie
	// Part blocks from the end, or a multiple of Parts further. The parts' P add up to the whole.
	Part, Parts int
}

// UpdateAndMultiply computes s.
func UpdateAndMultiply(s *Symmetric) {
	n := len(s.P)
	if n%Line != 0 || len(s.V) != n || len(s.W) != n || len(s.U) != n {
		panic("kernel: the vectors are not whole lines of one length")
	}
	s.A.needRows(n, n)
	for i := 0; i < n; i += Line {
		first := i
		if s.Upwards {
			first = n - Line - i
		}
		if s.Parts <= 1 || (n-Line-first)/Line%s.Parts == s.Part {
			active.symmetricRows(s, first)
		}
	}
}

// symmetricRows does the work of Line rows, and of the columns that mirror them.
func (portable) symmetricRows(s *Symmetric, first int) {
	n := len(s.P)
	v, w, u, p := s.V[:n], s.W[:n], s.U[:n], s.P
	for i := first; i < first+Line; i++ {
		row, sum := s.A.row(i, n), 0.0
		vi, wi, ui := v[i], w[i], u[i]
		for j := first; j < n; j++ {
			a := row[j] - vi*w[j] - wi*v[j]
			row[j] = a
			sum += a * u[j]
			if j >= first+Line {
				p[j] += a * ui
			}
		}
		p[i] += sum
	}
}
