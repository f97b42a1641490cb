package experiment

import (
	"cmp"
	"math"

	"github.com/discern/discern/internal/special"
)

// A CurvePoint is one method's error when it is fitted to so many rows.
type CurvePoint struct {
	TrainSize  int    `json:"train_size"`
	Reducer    string `json:"reducer"`
	Classifier string `json:"classifier"`
	Dim        int    `json:"dim"`  // how many axes were asked for
	Axes       int    `json:"axes"` // the fewest that the reducer got

	Error Number `json:"error"` // the mean over the problems, less those that Failed
	// Low and High bound a 95% confidence interval for that mean. One problem gives none.
	Low  Number `json:"low"`
	High Number `json:"high"`

	KnownError float64 `json:"known_error"` // on the same problems, with their true parameters

	Failed int    `json:"failed,omitempty"` // on how many problems the method could not be fitted
	Reason string `json:"reason,omitempty"` // for the first of those
}

// A Crossing says how many training rows it takes for one of the first two reducers to be ahead
// of the other, as it is with known parameters.
type Crossing struct {
	Classifier string `json:"classifier"`
	Dim        int    `json:"dim"`
	N          int    `json:"n,omitempty"` // the size of the problems; 0 for all of them together

	Winner string `json:"winner"` // with known parameters
	Loser  string `json:"loser"`
	// Leads holds the loser's error less the winner's at each training size: the mean over the
	// problems, with its 95% confidence interval.
	Leads     []Interval `json:"leads"`
	KnownLead float64    `json:"known_lead"`
	// TrainSize is the least from which the winner stays clearly ahead, or 0 if there is none:
	// the interval lies above zero, and the lead is over a hundredth of the known one.
	TrainSize int `json:"train_size"`
}

// addCurves summarises the Problems that were fitted to rows.
func (r *PaperResult) addCurves() {
	if len(r.TrainSizes) == 0 {
		return
	}
	var sizes []int
	for _, row := range r.Rows {
		sizes = append(sizes, row.N)
	}
	sizes = ascending(sizes)
	for _, at := range r.ByDim() {
		known, fitted := rowsAt(r.Problems, at.Dim, 0), make([][]PaperRow, len(r.TrainSizes))
		for i, size := range r.TrainSizes {
			fitted[i] = rowsAt(r.Problems, at.Dim, size)
		}
		for _, classifier := range r.Classifiers {
			r.addPoints(classifier, known, fitted)
			if len(r.Reducers) < 2 {
				continue
			}
			c := Crossing{Classifier: classifier, Dim: at.Dim}
			c.Winner, c.Loser = r.inOrder(known, classifier)
			r.Crossings = append(r.Crossings, c.over(known, fitted))
			for i := 0; i < len(sizes) && len(sizes) > 1; i++ {
				c.N = sizes[i]
				r.Crossings = append(r.Crossings, c.over(known, fitted))
			}
		}
	}
}

// addPoints adds each reducer's curve with one classifier. fitted holds the rows of each training size.
func (r *PaperResult) addPoints(classifier string, known []PaperRow, fitted [][]PaperRow) {
	for i, reducer := range r.Reducers {
		key := errorKey(reducer, classifier)
		limit := meanFigure(known, key)
		for _, rows := range fitted {
			e := meanInterval(figures(rows, key))
			point := CurvePoint{
				TrainSize: rows[0].TrainSize, Reducer: reducer, Classifier: classifier,
				Dim: rows[0].Dim, Axes: fewestAxes(rows, i),
				Error: e.Mean, Low: max(0, e.Low), High: min(1, e.High), KnownError: limit,
			}
			for _, row := range rows {
				if err := row.failures[key]; err != nil {
					point.Failed, point.Reason = point.Failed+1, cmp.Or(point.Reason, err.Error())
				}
			}
			r.Curves = append(r.Curves, point)
		}
	}
}

// inOrder returns the first two reducers, with that of the lower mean error first.
func (r *PaperResult) inOrder(rows []PaperRow, classifier string) (winner, loser string) {
	keys := r.Keys(classifier)
	if meanFigure(rows, keys[0]) > meanFigure(rows, keys[1]) {
		return r.Reducers[1], r.Reducers[0]
	}
	return r.Reducers[0], r.Reducers[1]
}

// over returns the crossing with its figures, from the known rows and those of each training size.
func (c Crossing) over(known []PaperRow, fitted [][]PaperRow) Crossing {
	c.KnownLead = float64(c.lead(known).Mean)
	for _, rows := range fitted {
		lead := c.lead(rows)
		c.Leads = append(c.Leads, lead)
		matters := float64(lead.Mean) > math.Abs(c.KnownLead)/100
		if !matters || lead.Low <= 0 { // One problem has no interval, and decides alone.
			c.TrainSize = 0
		} else if c.TrainSize == 0 {
			c.TrainSize = rows[0].TrainSize
		}
	}
	return c
}

// lead returns the loser's error less the winner's, on the rows of the crossing's size.
func (c Crossing) lead(rows []PaperRow) Interval {
	winner, loser := errorKey(c.Winner, c.Classifier), errorKey(c.Loser, c.Classifier)
	var leads []float64
	for _, row := range rows {
		if c.N == 0 || row.N == c.N {
			leads = append(leads, rounded(row.Figures[loser]-row.Figures[winner]))
		}
	}
	return meanInterval(leads)
}

// rounded makes ties of figures that differ only by rounding.
func rounded(x float64) float64 { return math.Round(x*1e12) / 1e12 }

func figures(rows []PaperRow, key string) []float64 {
	return column(rows, func(row PaperRow) float64 { return row.Figures[key] })
}

func meanFigure(rows []PaperRow, key string) float64 { return meanOf(figures(rows, key)) }

func meanOf(values []float64) (mean float64) {
	for _, value := range values {
		mean += value
	}
	return mean / float64(len(values))
}

// meanInterval returns the mean of the values that are not NaN, with its 95% confidence interval by Student's t.
func meanInterval(values []float64) Interval {
	values = defined(values)
	n, mean, squares, reach := float64(len(values)), meanOf(values), 0.0, math.NaN()
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	if n > 1 {
		reach = special.StudentCutoff(0.05, n-1) * math.Sqrt(squares/(n-1)/n)
	}
	return Interval{Number(mean), Number(mean - reach), Number(mean + reach)}
}
