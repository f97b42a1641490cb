package experiment

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/stats"
)

// Replicates summarise many runs of the experiment. Maps are keyed as a
// PaperRow's Figures are, or as a PaperResult's Spearman is.
type Replicates struct {
	Count       int                 `json:"count"`
	Mean        map[string]float64  `json:"mean"`
	Runs        map[string]Interval `json:"runs"` // of a single run's mean
	MedianDelta Number              `json:"median_delta"`
	MedianHMax  Number              `json:"median_h_max"`

	Spearman     map[string]Interval `json:"spearman"`
	SpearmanHMax map[string]Interval `json:"spearman_h_max"`

	BySize   map[string][]Interval `json:"-"` // for each size in turn
	Rho      map[string][]float64  `json:"-"` // each run's Spearman
	Problems []PaperRow            `json:"-"` // of all runs
}

// runAll returns the rows of the single run, and those of all the replicates. If there are no
// replicates, the single run stands in for them.
func (o PaperOptions) runAll(ctx context.Context) (single, problems []PaperRow, err error) {
	// A problem allocates much and keeps little, so with a small heap the garbage
	// collector would take half the time. This unused slice makes it run less often.
	defer runtime.KeepAlive(make([]byte, 32<<20))

	sizes, repeats := len(o.Sizes), max(0, o.Replicates)
	rows := make([][]PaperRow, (1+repeats)*sizes)
	if repeats == 0 && len(o.TrainSizes) > 0 { // The curves need the single run's exact errors too.
		rows = make([][]PaperRow, 2*sizes)
	}
	var mu sync.Mutex
	done := 0
	err = parallel.Try(ctx, len(rows), func(i int) (err error) {
		rows[i], err = o.solve(ctx, min(i/sizes, repeats), i%sizes, i < sizes)
		mu.Lock()
		defer mu.Unlock()
		done++
		o.Progress.report(done, len(rows))
		return err
	})
	single = slices.Concat(rows[:sizes]...)
	return single, or(slices.Concat(rows[sizes:]...), single...), err
}

// column returns one value from each row.
func column(rows []PaperRow, value func(PaperRow) float64) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

func delta(row PaperRow) float64 { return row.Delta }
func hMax(row PaperRow) float64  { return row.HMax }

// correlate returns Spearman's ρ between the reducers' difference in a measure,
// and a predictor of it.
func (r *PaperResult) correlate(rows []PaperRow, measure string, predictor func(PaperRow) float64) float64 {
	differences := column(rows, func(row PaperRow) float64 { return r.Difference(row, measure) })
	rho, _ := stats.Spearman(differences, column(rows, predictor))
	return rho
}

func (r *PaperResult) summarise(problems []PaperRow) *Replicates {
	runs := slices.Collect(slices.Chunk(problems, len(r.Rows)))
	s := &Replicates{
		Count: len(runs), Problems: problems,
		MedianDelta: quantile(defined(column(problems, delta)), 0.5),
		MedianHMax:  quantile(defined(column(problems, hMax)), 0.5),
		Mean:        map[string]float64{}, Runs: map[string]Interval{}, BySize: map[string][]Interval{},
		Spearman: map[string]Interval{}, SpearmanHMax: map[string]Interval{}, Rho: map[string][]float64{},
	}
	for key := range runs[0][0].Figures {
		means, bySize := make([]float64, len(runs)), make([][]float64, len(runs[0]))
		for i, run := range runs {
			for j, row := range run {
				means[i] += row.Figures[key] / float64(len(run))
				bySize[j] = append(bySize[j], row.Figures[key])
			}
		}
		s.Runs[key] = intervalOf(means)
		s.Mean[key] = float64(s.Runs[key].Mean)
		for _, values := range bySize {
			s.BySize[key] = append(s.BySize[key], intervalOf(values))
		}
	}
	for measure := range r.Spearman {
		var withHMax []float64
		for _, run := range runs {
			s.Rho[measure] = append(s.Rho[measure], r.correlate(run, measure, delta))
			withHMax = append(withHMax, r.correlate(run, measure, hMax))
		}
		s.Spearman[measure] = intervalOf(s.Rho[measure])
		s.SpearmanHMax[measure] = intervalOf(withHMax)
	}
	return s
}
