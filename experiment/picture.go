package experiment

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/fingerprint"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
)

const (
	pictureRows    = 2000 // about how many are sampled
	fewClasses     = 8    // the most that have large ellipses
	pictureClasses = 40   // the most that have regions
	pictureCells   = 300  // along each axis of the regions
)

// A Picture is a table as one reducer sees it, in its first two axes. Where
// there is only one, every second coordinate is 0.
type Picture struct {
	Reducer string
	Omitted string // why there is no picture, if there is none
	Dim     int    // 1 or 2
	HeldOut bool   // whether the axes were fitted to other rows than the points

	Classes []PictureClass // in the order of the Comparison's

	// Each class's ellipse lies at the Mahalanobis distance Radius from its mean,
	// and so holds the share Coverage of its Gaussian: 95%, or half if classes
	// are so many that larger ellipses would tangle.
	Coverage, Radius float64

	// Low and High are the corners of a frame for the picture. Outside counts
	// the points that lie too far out for it to hold.
	Low, High [2]float64
	Outside   int

	// Regions holds the class that the quadratic classifier picks, in these
	// axes, for each cell of a grid over the frame, lowest row first. It is nil
	// for more than 40 classes.
	Regions [][]int
}

// A PictureClass is one class in a Picture's axes.
type PictureClass struct {
	Mean       [2]float64
	Covariance [2][2]float64 // as the classifier has it, after any shrinking and pooling
	Points     [][2]float64  // its sampled rows
}

// Pictures returns a picture for each reducer that is Pictured, as FD, LD and Chernoff
// are, fitted to all rows. If the recommendation has learned a metric, that has one too. Where rows
// are so few that even noise would look separable, the axes are fitted to half and show the others.
//
// It reads the data once more, for a sample of about 2,000 rows that
// follows from the plan's seed and is the same in each picture. The classes
// share the sample by their sizes, except that a rare one gets more.
func (c *Comparison) Pictures(ctx context.Context) ([]Picture, error) {
	rows, err := c.folds.Rows(ctx, pictureRows, c.Plan.Seed)
	if err != nil {
		return nil, err
	}
	heldOut := isFew(float64(c.Rows), len(c.Model.Inputs()))
	var fitted *dataset.Batch
	if heldOut {
		fitted, rows = halves(rows)
	}
	var pictures []Picture
	for _, reducer := range reduce.Methods() {
		if reducer.Pictured {
			m, points, err := c.inAxes(ctx, reducer, fitted, rows)
			pictures = append(pictures, c.picture(reducer.Name, rows.Class, m, points, err))
			pictures[len(pictures)-1].HeldOut = heldOut
		}
	}
	if axes, err := c.Model.Axes(); err == nil && axes.OfMetric && !heldOut {
		m, points, err := c.inPlane(ctx, c.Model, rows)
		pictures = append(pictures, c.picture(LearnedMetric, rows.Class, m, points, err))
	}
	return pictures, ctx.Err()
}

// halves splits each class's rows in two. Groups, and copies of a row, stay whole.
func halves(b *dataset.Batch) (first, second *dataset.Batch) {
	groups := b.Group
	for i := 0; b.Group == nil && i < len(b.Class); i++ {
		groups = append(groups, fingerprint.Row(0, b.Values.Row(i)))
	}
	var rows [2][]int
	var parts [2]dataset.Batch
	splitter := crossval.Splitter{Plan: Plan{Folds: 2}}
	for i, place := range splitter.Split(nil, b.Class, groups) {
		part := &parts[place.Fold]
		rows[place.Fold] = append(rows[place.Fold], i)
		part.Class, part.Weight = append(part.Class, b.Class[i]), append(part.Weight, b.Weight[i])
	}
	parts[0].Values, parts[1].Values = b.Values.Select(rows[0], nil), b.Values.Select(rows[1], nil)
	return &parts[0], &parts[1]
}

// picture shows points in the space of a quadratic model, unless there was an error in finding them.
func (c *Comparison) picture(name string, classes []int32, m *model.Model, points *matrix.Dense, err error) Picture {
	if err != nil {
		return Picture{Reducer: name, Omitted: err.Error()}
	}
	p := Picture{Reducer: name, Dim: m.Dim(), Classes: make([]PictureClass, len(c.Classes))}
	for i, k := range classes {
		p.Classes[k].Points = append(p.Classes[k].Points, planar(points.Row(i)))
	}
	p.finish(m, c.Classes)
	return p
}

// inAxes returns some rows in a reducer's axes, which are fitted to others or, if that is nil, to the table.
func (c *Comparison) inAxes(
	ctx context.Context, reducer reduce.Method, others, rows *dataset.Batch,
) (_ *model.Model, _ *matrix.Dense, err error) {
	fitter := c.folds.Fitter()
	if others != nil {
		fitter, err = c.fitterOf(ctx, others.Values, others)
		if err != nil {
			return nil, nil, err
		}
	}
	m, err := c.fitPicture(ctx, fitter, reducer)
	if err != nil {
		return nil, nil, err
	}
	if others != nil {
		return c.inPlane(ctx, m, rows)
	}
	points, err := m.Transform(rows.Values)
	return m, points, err
}

// inPlane fits the quadratic classifier to the rows in a model's first two axes.
func (c *Comparison) inPlane(
	ctx context.Context, axes *model.Model, rows *dataset.Batch,
) (*model.Model, *matrix.Dense, error) {
	points, err := axes.Transform(rows.Values)
	if err != nil {
		return nil, nil, err
	}
	points = points.View(0, 0, points.Rows(), min(2, points.Cols()))
	fitter, err := c.fitterOf(ctx, points, rows)
	if err != nil {
		return nil, nil, err
	}
	m, err := fitter.Fit(ctx, model.Spec{Classifier: classify.Quadratic})
	if err != nil {
		return nil, nil, err
	}
	points, err = m.Reduce(points)
	return m, points, err
}

// fitterOf returns that of some values, with the classes and weights of a batch.
func (c *Comparison) fitterOf(ctx context.Context, values *matrix.Dense, b *dataset.Batch) (*model.Fitter, error) {
	labels := make([]string, len(b.Class))
	for i, k := range b.Class {
		labels[i] = c.Classes[k]
	}
	data, err := dataset.FromMatrix(values, labels, dataset.Columns{Weights: b.Weight})
	if err != nil {
		return nil, err
	}
	summary, err := model.Summarize(ctx, data)
	if err != nil {
		return nil, err
	}
	return summary.Fitter(ctx)
}

// fitPicture fits the quadratic classifier on two of a reducer's axes, or one.
func (c *Comparison) fitPicture(
	ctx context.Context, fitter *model.Fitter, reducer reduce.Method,
) (*model.Model, error) {
	lead := c.Model.Lead()
	spec := model.Spec{Unbiased: lead.Unbiased, Select: lead.Select, Rank: lead.Rank, Prepare: lead.Prepare}
	spec.Uncalibrated = true
	estimate, _, err := fitter.Estimate(ctx, spec)
	if err != nil {
		return nil, err
	}
	if tooSlow(reducer.Cost, estimate.Classes.Shape(), 1.0/patience) {
		return nil, errors.New("it would be slow on a problem this large")
	}
	spec.Reducer, spec.Dim, spec.Classifier = reducer.Name, 2, classify.Quadratic
	m, err := fitter.Fit(ctx, spec)
	if errors.Is(err, reduce.ErrDimension) {
		spec.Dim = 1
		return fitter.Fit(ctx, spec)
	}
	return m, err
}

func planar(coordinates []float64) (point [2]float64) {
	copy(point[:], coordinates)
	return point
}

// finish adds what follows from the model and the points. A class that the
// model lacks, since none of its rows had weight, is left undefined.
func (p *Picture) finish(m *model.Model, classes []string) {
	for k := range p.Classes {
		p.Classes[k].Mean = [2]float64{math.NaN(), math.NaN()}
	}
	form, places := m.Classifier().(classify.Gaussian).Form(), []int{}
	for k, name := range m.Classes() {
		places = append(places, slices.Index(classes, name))
		class := &p.Classes[places[k]]
		class.Mean, class.Covariance = planar(form.Means.Row(k)), planarCovariance(form.Whitener(k))
	}
	p.Coverage = 0.95
	if len(classes) > fewClasses {
		p.Coverage = 0.5
	}
	p.Radius = ellipseRadius(p.Coverage)
	p.frame()
	if len(classes) <= pictureClasses {
		p.addRegions(m, places)
	}
}

func ellipseRadius(coverage float64) float64 { return math.Sqrt(-2 * math.Log(1-coverage)) }

// planarCovariance returns (UUᵀ)⁻¹ for an upper triangular U of size 1 or 2.
func planarCovariance(u *matrix.Dense) [2][2]float64 {
	a := 1 / u.At(0, 0)
	if u.Cols() == 1 {
		return [2][2]float64{{a * a, 0}}
	}
	c := 1 / u.At(1, 1)
	b := -a * c * u.At(0, 1)
	return [2][2]float64{{a * a, a * b}, {a * b, b*b + c*c}}
}

// frame holds 95% of every class's Gaussian, and every point that would not stretch it by more
// than half on one side.
func (p *Picture) frame() {
	var points [][2]float64
	for _, class := range p.Classes {
		points = append(points, class.Points...)
	}
	inside := slices.Clone(points)
	for axis := range p.Dim {
		low, high := math.Inf(1), math.Inf(-1)
		for _, class := range p.Classes {
			if reach := ellipseRadius(0.95) * math.Sqrt(class.Covariance[axis][axis]); reach > 0 {
				low, high = min(low, class.Mean[axis]-reach), max(high, class.Mean[axis]+reach)
			}
		}
		slack := (high - low) / 2
		isFar := func(point [2]float64) bool { return !(point[axis] >= low-slack && point[axis] <= high+slack) }
		inside = slices.DeleteFunc(inside, isFar)
		for _, point := range inside {
			low, high = min(low, point[axis]), max(high, point[axis])
		}
		air := 0.04 * (high - low)
		p.Low[axis], p.High[axis] = low-air, high+air
	}
	for _, point := range points {
		if !(point[0] >= p.Low[0] && point[0] <= p.High[0] && point[1] >= p.Low[1] && point[1] <= p.High[1]) {
			p.Outside++
		}
	}
}

// addRegions classifies each cell. places gives the position of each of the model's
// classes among the picture's.
func (p *Picture) addRegions(m *model.Model, places []int) {
	middle := func(axis, cell int) float64 {
		return p.Low[axis] + (float64(cell)+0.5)/pictureCells*(p.High[axis]-p.Low[axis])
	}
	cells := matrix.New(pictureCells, p.Dim)
	for y := 0; y == 0 || y < pictureCells && p.Dim == 2; y++ {
		for x := range pictureCells {
			copy(cells.Row(x), []float64{middle(0, x), middle(1, y)})
		}
		owners := make([]int, pictureCells)
		m.PredictReduced(owners, cells)
		for x, k := range owners {
			owners[x] = places[k]
		}
		p.Regions = append(p.Regions, owners)
	}
}
