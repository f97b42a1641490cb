package stats

import "slices"

// A Refill changes the number that stands for a column's missing values. Another column,
// the Indicator, is 1 in the rows that lack the value and 0 in the rest.
type Refill struct {
	Column, Indicator int
	From, To          float64
}

// Refilled returns the moments that the rows would have had with the other numbers.
func (m *Moments) Refilled(refills []Refill) *Moments {
	return m.recoded(len(refills) > 0, func(r recoding) {
		mean := r.mean(m.columns)
		for _, refill := range refills {
			r.refill(refill)
			r.moveMode(refill, mean[refill.Indicator]*r.modes.cases)
		}
	})
}

// WithConstant returns the moments that the rows would have had with one value in those columns.
func (m *Moments) WithConstant(columns []int, value float64) *Moments {
	return m.recoded(len(columns) > 0, func(r recoding) {
		for _, j := range columns {
			r.fix(j, value)
		}
	})
}

// recoded returns a copy with each class changed, or m itself if no change is needed.
func (m *Moments) recoded(needed bool, change func(recoding)) *Moments {
	if !needed {
		return m
	}
	out := &Moments{columns: m.columns}
	for _, t := range m.classes {
		r := recode(t, m.columns)
		if t.count > 0 {
			change(r)
		}
		out.classes = append(out.classes, r.tally)
	}
	return out
}

func (r recoding) refill(f Refill) {
	step := f.To - f.From
	for x := range slices.Chunk(r.held, r.columns) {
		x[f.Column] += step * x[f.Indicator]
	}
	if r.folded.count == 0 {
		return
	}
	r.folded.mean[f.Column] += step * r.folded.mean[f.Indicator]
	at := func(i, j int) *float64 { return &r.folded.scatter.Row(max(i, j))[min(i, j)] }
	own, shared, missing := *at(f.Column, f.Column), *at(f.Column, f.Indicator), *at(f.Indicator, f.Indicator)
	for j := range r.columns {
		*at(f.Column, j) += step * *at(f.Indicator, j)
	}
	*at(f.Column, f.Column) = max(own+2*step*shared+step*step*missing, 0)
}

// moveMode counts so many missing cases under their new number.
func (r recoding) moveMode(f Refill, cases float64) {
	pair := r.modes.of(f.Column)
	for i := range pair {
		if pair[i].value == f.From {
			pair[i].cases -= cases
		}
		if pair[i].cases < 1.5 { // Such a value may be one row's own.
			pair[i] = mode{}
		}
	}
	if cases > 0 {
		pair = mergeModes(pair, [2]mode{{f.To, cases}})
	}
	r.modes.set(f.Column, r.columns, pair)
}
