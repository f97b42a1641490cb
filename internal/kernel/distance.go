package kernel

// A Distance describes Sums[p] ← ‖(x − Mean)·U‖² for each point x, where U is
// square with zeros below its diagonal. The points are the first Count columns of
// Points, so that each lane of a vector serves one point and none is wasted on the
// triangle. Sums and the rows of Points have room for whole lines.
type Distance struct {
	Count      int
	Sums, Mean []float64
	Points, U  Grid
}

// Distances computes d. A point's sum does not depend on the other points.
func Distances(d *Distance) {
	n, padded := len(d.Mean), Pad(d.Count)
	d.Points.needRows(n, padded)
	d.U.needRows(n, n)
	clear(d.Sums[:padded:len(d.Sums)])
	active.distances(d)
}

func (portable) distances(d *Distance) {
	n, count := len(d.Mean), d.Count+d.Count%2 // NEON would round an odd column differently
	var scratch Loan
	defer scratch.Release()
	centred := Grid{scratch.Values((n + Line) * count), count, 1}
	for i, mean := range d.Mean {
		row := centred.row(i, count)
		for p, v := range d.Points.row(i, count) {
			row[p] = v - mean
		}
	}
	strip := Product{Cols: count, Alpha: 1, B: centred, C: centred.From(n, 0)}
	for first := 0; first < n; first += Line {
		strip.Rows, strip.Depth = min(Line, n-first), min(first+Line, n)
		strip.A = Grid{d.U.Data[first:], 1, d.U.RowStep}
		Multiply(&strip)
		for i := range strip.Rows {
			for p, v := range strip.C.row(i, count) {
				d.Sums[p] += v * v
			}
		}
	}
}
