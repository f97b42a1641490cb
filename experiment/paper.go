package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/experiment/internal/claims"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/stats"
)

// NoReplicates, as PaperOptions.Replicates, asks for the single run alone.
const NoReplicates = -1

// Limits on PaperOptions.
const (
	maxPaperSize     = 2000
	maxPaperSamples  = 10_000_000
	maxPaperProblems = 200_000
)

// PaperOptions vary the paper's experiment. The zero value is the paper's own.
type PaperOptions struct {
	Seed        uint64
	Replicates  int      // repeats of the whole run; 0 means 200
	Samples     int      // test rows, and training rows for a classifier that needs them; 0 means 10,000
	Sizes       []int    // the problems' dimensions; default 10, 20, …, 100
	Reducers    []string // default: fd and ld; differences are between the first two
	Classifiers []string // default: quadratic and linear
	Dim         int      // 0 means 1; FD takes at most K-1

	Gaussians *stats.Classes // the one problem to use, in place of random ones
	Progress  Progress
}

// A PaperResult is one run of the experiment, and its repeats.
type PaperResult struct {
	Reducers    []string `json:"reducers"`
	Classifiers []string `json:"classifiers"`
	Dim         int      `json:"dim"`
	Samples     int      `json:"samples"`
	Seed        uint64   `json:"seed"`

	Rows []PaperRow `json:"rows"` // errors are sampled, as in the paper
	// Spearman holds ρ between δ and the reducers' absolute difference in error,
	// by classifier, and in Chernoff distance, under "chernoff".
	Spearman     map[string]Number `json:"spearman"`
	SpearmanHMax map[string]Number `json:"spearman_h_max"`

	Replicates  *Replicates `json:"replicates,omitempty"`
	Published   *Published  `json:"published,omitempty"` // only for the paper's own methods and sizes
	Conclusions []string    `json:"conclusions,omitempty"`
}

// Published holds what Rueda and Herrera report for their one run: the Mean of
// each column of their tables, their MeanDelta, and their Spearman coefficients.
type Published = claims.Published

// A PaperRow is the outcome of one problem.
type PaperRow struct {
	N           int
	Delta, HMax float64            // NaN for more than two classes
	Figures     map[string]float64 // errors and, for two classes, distances; see [PaperResult.Keys]
}

func errorKey(reducer, classifier string) string { return reducer + "_" + classifier }
func distanceKey(reducer string) string          { return "chernoff_" + reducer }
func scaledKey(reducer string) string            { return "scaled_chernoff_" + reducer }

// MarshalJSON writes the figures beside "n", "delta" and "h_max".
func (r PaperRow) MarshalJSON() ([]byte, error) {
	flat := map[string]Number{"n": Number(r.N), "delta": Number(r.Delta), "h_max": Number(r.HMax)}
	for key, figure := range r.Figures {
		flat[key] = Number(figure)
	}
	return json.Marshal(flat)
}

// Keys returns each reducer's key in a row's Figures, for one measure:
//   - a classifier's name, for its error ("fd_quadratic");
//   - "chernoff", for the Chernoff distance k(p₁) that is kept ("chernoff_fd");
//   - "scaled chernoff", for 2k/(p₁p₂), the scale that the paper's Table 2
//     appears to use ("scaled_chernoff_fd").
func (r *PaperResult) Keys(measure string) (keys []string) {
	for _, reducer := range r.Reducers {
		switch measure {
		case "chernoff":
			keys = append(keys, distanceKey(reducer))
		case "scaled chernoff":
			keys = append(keys, scaledKey(reducer))
		default:
			keys = append(keys, errorKey(reducer, measure))
		}
	}
	return keys
}

// Difference returns how far the first two reducers differ on a row, in one of
// the measures of [PaperResult.Keys].
func (r *PaperResult) Difference(row PaperRow, measure string) float64 {
	keys := r.Keys(measure)
	return math.Abs(row.Figures[keys[0]] - row.Figures[keys[1]])
}

func (o PaperOptions) resolved() PaperOptions {
	o.Replicates = cmp.Or(o.Replicates, 200)
	o.Samples = cmp.Or(o.Samples, 10_000)
	o.Dim = cmp.Or(o.Dim, 1)
	o.Sizes = or(o.Sizes, claims.Sizes...)
	o.Reducers = or(o.Reducers, "fd", "ld")
	o.Classifiers = or(o.Classifiers, "quadratic", "linear")
	if o.Gaussians != nil {
		o.Sizes = []int{o.Gaussians.Dim()}
		o.Replicates = NoReplicates
	}
	return o
}

// Check reports what is wrong with the options.
func (o PaperOptions) Check() error {
	switch o = o.resolved(); {
	case o.Samples < 1 || o.Samples > maxPaperSamples:
		return note.Errorf("PaperOptions.Samples is %d; it must be from 1 to %d", o.Samples, maxPaperSamples)
	case slices.Min(o.Sizes) < 1 || slices.Max(o.Sizes) > maxPaperSize:
		return note.Errorf("each of PaperOptions.Sizes must be from 1 to %d", maxPaperSize)
	case o.Replicates < NoReplicates || o.Replicates > maxPaperProblems/len(o.Sizes):
		return note.Errorf("PaperOptions.Replicates is %d; with %d sizes it can be at most %d",
			o.Replicates, len(o.Sizes), maxPaperProblems/len(o.Sizes))
	case o.Dim < 1 || o.Dim > slices.Min(o.Sizes):
		return note.Errorf("PaperOptions.Dim is %d; it must be from 1 to the smallest problem's size, %d",
			o.Dim, slices.Min(o.Sizes))
	case slices.Contains(o.Classifiers, "chernoff"):
		return errors.New(`"chernoff" is a reducer, not a classifier`)
	}
	return CompareOptions{Reducers: o.Reducers, Classifiers: o.Classifiers}.Check()
}

// Paper runs Rueda and Herrera's experiment: on random two-class problems it
// reduces by each reducer, classifies by each classifier, and relates the
// differences to δ. One run of ten problems is mostly noise, so it then repeats
// the run, by exact errors where they have a closed form.
func Paper(ctx context.Context, o PaperOptions) (*PaperResult, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	o = o.resolved()
	r := &PaperResult{Reducers: o.Reducers, Classifiers: o.Classifiers, Dim: o.Dim, Samples: o.Samples, Seed: o.Seed}
	runs, err := o.runAll(ctx)
	if err != nil {
		return nil, err
	}
	r.Rows = runs[0]
	r.Spearman, r.SpearmanHMax = map[string]Number{}, map[string]Number{}
	if len(r.Reducers) > 1 && len(r.Rows) > 1 {
		for _, measure := range append(slices.Clip(r.Classifiers), "chernoff") {
			r.Spearman[measure] = Number(r.correlate(r.Rows, measure, delta))
			r.SpearmanHMax[measure] = Number(r.correlate(r.Rows, measure, hMax))
		}
	}
	if len(runs) > 1 {
		r.Replicates = r.summarise(runs[1:])
	}
	if o.Gaussians == nil && o.Dim == 1 && slices.Equal(o.Sizes, claims.Sizes) &&
		slices.Equal(o.Reducers, []string{"fd", "ld"}) && slices.Equal(o.Classifiers, []string{"quadratic", "linear"}) {
		r.Published = claims.NewPublished()
	}
	if r.Replicates != nil && len(o.Reducers) > 1 {
		r.Conclusions = r.conclude()
	}
	return r, nil
}
