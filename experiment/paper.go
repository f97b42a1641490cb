package experiment

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/discern/discern/experiment/internal/claims"
)

// A PaperResult is one run of the experiment, and its repeats.
type PaperResult struct {
	Reducers    []string  `json:"reducers"`
	Classifiers []string  `json:"classifiers"`
	Classes     int       `json:"classes"`
	Shares      []float64 `json:"priors,omitempty"` // if all the problems have the same
	Samples     int       `json:"samples"`
	Seed        uint64    `json:"seed"`

	Dim int `json:"dim"` // how many axes were asked for; the least, if there were several numbers
	// Axes holds how many each reducer got: the fewest, if that depended on the problem.
	Axes map[string]int `json:"axes"`

	Rows []PaperRow `json:"rows"` // errors are sampled, as in the paper
	// Spearman holds, for two classes, ρ between δ and the reducers' absolute difference in
	// error, by classifier, and in Chernoff distance, under "chernoff".
	Spearman     map[string]Number `json:"spearman"`
	SpearmanHMax map[string]Number `json:"spearman_h_max"`

	Replicates  *Replicates `json:"replicates,omitempty"`
	Published   *Published  `json:"published,omitempty"` // only for the paper's own methods and sizes
	Conclusions []string    `json:"conclusions,omitempty"`

	// OtherDims holds the above for each further dimension. What follows is not repeated there.
	OtherDims []*PaperResult `json:"other_dims,omitempty"`

	TrainSizes []int        `json:"train_sizes,omitempty"`
	Curves     []CurvePoint `json:"curves,omitempty"` // by dimension, classifier, reducer and training size
	Crossings  []Crossing   `json:"crossings,omitempty"`

	// Problems holds every problem of every replicate, or else of the single run, at each dimension
	// and training size. Its errors are exact where they have a closed form.
	Problems []PaperRow `json:"-"`
	// Pictures show given Gaussians in each reducer's axes, or the first two of those.
	Pictures []Picture `json:"-"`
}

// ByDim returns the result for each dimension, smallest first.
func (r *PaperResult) ByDim() []*PaperResult { return append([]*PaperResult{r}, r.OtherDims...) }

// Published holds what Rueda and Herrera report for their one run: the Mean of
// each column of their tables, their MeanDelta, and their Spearman coefficients.
type Published = claims.Published

// A PaperRow is the outcome of one problem, at one dimension.
type PaperRow struct {
	Replicate   int                // from 1; 0 is the single run
	N           int                // the problem's size
	Shares      []float64          // of its classes
	Delta, HMax float64            // NaN for more than two classes
	Dim         int                // how many axes were asked for
	Axes        []int              // how many each reducer got
	TrainSize   int                // how many rows the methods were fitted to; 0 for known parameters
	Figures     map[string]float64 // errors and, for two known classes, distances; see [PaperResult.Keys]

	failures map[string]error // why an error is NaN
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

// Paper runs Rueda and Herrera's experiment: on random Gaussian problems it
// reduces by each reducer, classifies by each classifier, and relates the
// differences to δ. One run of ten problems is mostly noise, so it then repeats
// the run, by exact errors where they have a closed form.
func Paper(ctx context.Context, o PaperOptions) (*PaperResult, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	o = o.resolved()
	single, problems, err := o.runAll(ctx)
	if err != nil {
		return nil, err
	}
	r := o.resultAt(o.Dims[0], single, problems)
	for _, dim := range o.Dims[1:] {
		r.OtherDims = append(r.OtherDims, o.resultAt(dim, single, problems))
	}
	r.Problems, r.TrainSizes = problems, o.TrainSizes
	r.addCurves()
	if o.Gaussians != nil {
		r.Pictures, err = o.pictures(ctx)
	}
	return r, err
}

// resultAt gathers what the rows say of known parameters at one dimension.
func (o PaperOptions) resultAt(dim int, single, problems []PaperRow) *PaperResult {
	r := &PaperResult{
		Reducers: o.Reducers, Classifiers: o.Classifiers, Classes: o.Classes, Samples: o.Samples, Seed: o.Seed,
		Dim: dim, Axes: map[string]int{}, Rows: rowsAt(single, dim, 0),
		Spearman: map[string]Number{}, SpearmanHMax: map[string]Number{},
	}
	if o.Gaussians != nil || len(o.Shares) > 0 {
		r.Shares = single[0].Shares
	}
	problems = rowsAt(problems, dim, 0)
	for i, reducer := range r.Reducers {
		r.Axes[reducer] = min(fewestAxes(r.Rows, i), fewestAxes(problems, i))
	}
	if len(r.Reducers) > 1 && len(r.Rows) > 1 && r.Classes == 2 {
		for _, measure := range append(slices.Clip(r.Classifiers), "chernoff") {
			r.Spearman[measure] = Number(r.correlate(r.Rows, measure, delta))
			r.SpearmanHMax[measure] = Number(r.correlate(r.Rows, measure, hMax))
		}
	}
	if dim == 1 && o.isPublished() {
		r.Published = claims.NewPublished()
	}
	if o.Replicates > 0 {
		r.Replicates = r.summarise(problems)
	}
	if o.Replicates > 0 && len(o.Reducers) > 1 {
		r.Conclusions = r.conclude(o.Gaussians == nil)
	}
	return r
}

// rowsAt returns the rows of one dimension and training size.
func rowsAt(all []PaperRow, dim, trainSize int) (rows []PaperRow) {
	for _, row := range all {
		if row.Dim == dim && row.TrainSize == trainSize {
			rows = append(rows, row)
		}
	}
	return rows
}

// fewestAxes passes over the rows on which the reducer failed, and so has none.
func fewestAxes(rows []PaperRow, reducer int) (fewest int) {
	for _, row := range rows {
		if axes := row.Axes[reducer]; fewest == 0 || 0 < axes && axes < fewest {
			fewest = axes
		}
	}
	return fewest
}
