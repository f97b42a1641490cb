package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/crossval"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/seq"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/reduce"
	"github.com/discern/discern/stats"
)

// Scores are one candidate's answers for some rows that it was not fitted to. For each
// row they have its fold in Places, its true Class, its Weight, the class that was
// Predicted and, if asked for, the LogPosteriors of all the table's classes.
type Scores = crossval.Scores

// rowsBudget is how many times the models' budget the rows that classifiers hold may take.
const rowsBudget = 4

// A Candidate is a spec to score on held-out rows.
type Candidate struct {
	Spec Spec
	// Sink receives all of the candidate's scores, in an order that does not depend on
	// the number of cores. Different candidates' sinks may run at once.
	Sink       func(*Scores)
	Posteriors bool // whether the scores need LogPosteriors

	Column *Column // its calibrated scores, after [Folds.Calibrate]

	Sampled int   // the most rows that its classifier had in a fold, if that was not all
	Dim     int   // the most axes or, with no reducer, columns that it had in a fold
	Err     error // why it could not be scored, if it could not

	tooFewAxes error // why some fold had fewer than the spec asks for
}

// Validate fits each candidate inside each fold, as Fit would, and scores it on the
// rows held out. A candidate that fails does so alone, in its Err. It is not safe for
// concurrent use.
func (f *Folds) Validate(ctx context.Context, plan Plan, candidates []*Candidate) error {
	if err := plan.Check(); err != nil {
		return err
	}
	plan = plan.Resolved()
	v, folds := f.newValidation(candidates), f.Count(plan)
	var mu sync.Mutex
	done, total := int64(0), int64(plan.Repeats*folds*len(candidates))
	v.progress = func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		if plan.Progress != nil && done < total {
			plan.Progress(done, total)
		}
	}
	for repeat := range plan.Repeats {
		v.repeat, v.rows = repeat, f.placed(plan, repeat)
		err := f.eachFold(ctx, plan, repeat, func(fold int, moments *stats.Moments) error {
			t := newTraining(f.table, moments, v.rows.outside(fold))
			t.trialRows = f.TrialRows
			return v.add(ctx, fold, t)
		})
		if err != nil {
			return err
		}
		if err := v.flush(ctx); err != nil {
			return err
		}
	}
	if plan.Progress != nil {
		plan.Progress(total, total)
	}
	v.finish()
	return nil
}

// Test fits each candidate to the whole table, and scores it on other labelled rows.
// It returns the notes on reading those.
func (f *Folds) Test(
	ctx context.Context, rows dataset.Rows, candidates []*Candidate,
) (notes []dataset.Note, err error) {
	v := f.newValidation(candidates)
	v.rows = func(ctx context.Context, visit func(*dataset.Batch, []crossval.Place) error) (err error) {
		notes, err = dataset.ScanLabelled(ctx, rows, f.whole.schema, func(b *dataset.Batch) error {
			return visit(b, make([]crossval.Place, len(b.Class)))
		})
		return err
	}
	t := f.fitter.with(f.fitter.byClass, f.fitter.rows.oneAtATime())
	t.whole, t.trialRows = f.fitter.whole, f.TrialRows
	if err := v.add(ctx, 0, t); err != nil {
		return nil, err
	}
	err = v.flush(ctx)
	v.finish()
	return notes, err
}

// A validation queues as many fits as the memory budget allows, and then scores them
// all in one pass.
type validation struct {
	schema     *dataset.Schema
	decision   crossval.Decision
	candidates []*Candidate
	groups     [][]*Candidate // of those that share decompositions

	progress func() // is told of each fit
	repeat   int
	rows     placedScan // the rows to score

	queue []*groupFit
	bytes float64 // that the queue's models will take
}

// A groupFit is one group of candidates in one fold.
type groupFit struct {
	fold     int
	training *training
	group    []*Candidate
	fits     []*foldFit
}

// A foldFit is a candidate's model for a fold.
type foldFit struct {
	*Candidate
	model      *Model
	classes    []int // the place of each of the model's classes among the table's
	err        error
	tooFewAxes error
}

func (f *Folds) newValidation(candidates []*Candidate) *validation {
	v := &validation{schema: f.table.schema, decision: f.decision, candidates: candidates, progress: func() {}}
	groups := map[Spec]int{}
	for _, c := range candidates {
		c.Dim, c.Err = 0, c.Spec.Check()
		key := c.Spec.Resolved()
		if key.Reducer != reduce.None {
			key.Reducer, key.Dim, key.Classifier = "", 0, ""
		}
		key.Classifier, _, _ = strings.Cut(key.Classifier, ":")
		key.Calibrate, key.Temperature = false, 0
		if _, known := groups[key]; !known {
			groups[key] = len(v.groups)
			v.groups = append(v.groups, nil)
		}
		v.groups[groups[key]] = append(v.groups[groups[key]], c)
	}
	return v
}

// add queues every group for a fold.
func (v *validation) add(ctx context.Context, fold int, training *training) error {
	moments := training.moments
	n, classes := float64(moments.Columns()), float64(len(training.classes))
	order := min(n, float64(moments.Rows())) // of a covariance; wide data has them in the span of the rows
	for _, group := range v.groups {
		if v.bytes > modelsBudget {
			if err := v.flush(ctx); err != nil {
				return err
			}
		}
		v.queue = append(v.queue, &groupFit{fold: fold, training: training, group: group})
		v.bytes += 8*classes*order*order + float64(len(group))*(2048+64*n)
		if method, _ := classify.Lookup(group[0].Spec.Classifier); method.HoldsRows || group[0].Spec.Blend != "" {
			v.bytes += 8 * float64(len(group)) * float64(min(moments.Rows(), TrialRows)) * n / rowsBudget
		}
	}
	v.bytes += 2 * moments.Bytes() // The fold's own, which no flush could have freed until now.
	return nil
}

// flush fits what is queued, and scores it.
func (v *validation) flush(ctx context.Context) error {
	queue := v.queue
	v.queue, v.bytes = nil, 0
	parallel.For(len(queue), func(i int) { queue[i].fit(ctx, v.progress) })
	if err := ctx.Err(); err != nil {
		return err
	}
	var folds []*heldOut
	for _, g := range queue {
		for _, fit := range g.fits {
			fit.record()
			if fit.Err != nil {
				continue
			}
			if fit.Column == nil { // A table decides by itself, after calibrating.
				fit.decideBy(v.decision)
			}
			if len(folds) == 0 || folds[len(folds)-1].fold != g.fold {
				folds = append(folds, &heldOut{fold: g.fold})
			}
			last := folds[len(folds)-1]
			last.fits = append(last.fits, fit)
		}
	}
	if len(folds) == 0 {
		return nil
	}
	return v.score(ctx, folds)
}

func (g *groupFit) fit(ctx context.Context, progress func()) {
	for _, c := range g.group {
		if c.Err == nil {
			g.fits = append(g.fits, &foldFit{Candidate: c, classes: g.training.classes})
		}
	}
	fitter := g.training.fitter()
	parallel.For(len(g.fits), func(i int) {
		g.fits[i].fit(ctx, fitter)
		progress()
	})
}

func (f *foldFit) fit(ctx context.Context, fitter *Fitter) {
	if len(f.classes) == 1 {
		f.model, f.tooFewAxes = fitter.baseline(), errors.New("no fold has two classes to train on")
		return
	}
	f.model, f.err = fitter.Fit(ctx, f.Spec)
	if errors.Is(f.err, stats.ErrConstant) {
		f.model, f.tooFewAxes, f.err = fitter.baseline(), f.err, nil
	}
	// A fold that lacks a small class has an axis fewer. It uses those that it has.
	const mostLost = 8
	fewer := f.Spec
	for errors.Is(f.err, reduce.ErrDimension) && fewer.Dim > max(1, f.Spec.Dim-mostLost) {
		fewer.Dim--
		if m, err := fitter.Fit(ctx, fewer); err == nil {
			f.model, f.tooFewAxes, f.err = m, f.err, nil
		}
	}
}

// decideBy gives the model the part of a decision that is about its classes.
func (f *foldFit) decideBy(d crossval.Decision) {
	if d.Priors != nil && slices.Max(seq.Pick(d.Priors, f.classes)) > 0 {
		f.model.setPriors(seq.Pick(d.Priors, f.classes))
	}
	for i := 0; d.Rule != nil && i < len(f.classes); i++ {
		f.model.rule = append(f.model.rule, seq.Pick(d.Rule[f.classes[i]], f.classes))
	}
}

// record tells the candidate how the fit went.
func (f *foldFit) record() {
	f.Err = cmp.Or(f.Err, f.err)
	switch {
	case f.Err != nil:
	case f.tooFewAxes != nil:
		f.Candidate.tooFewAxes = f.tooFewAxes
	case f.model.line.spec.Reducer == reduce.None:
		f.Sampled = max(f.Sampled, f.model.sampled)
		f.Dim = max(f.Dim, len(f.model.columns))
	default:
		f.Dim = max(f.Dim, f.model.Dim())
	}
}

// finish fails the candidates that never had all their axes.
func (v *validation) finish() {
	for _, c := range v.candidates {
		if c.Dim == 0 {
			c.Err = cmp.Or(c.Err, c.tooFewAxes, errors.New("no row could be held out"))
		}
	}
}

// baseline returns the model that goes by the classes' shares alone, for a fold whose
// training rows are of one class or all alike.
func (t *training) baseline() *Model {
	l := &line{columns: []int{0}, centre: []float64{0}, scale: []float64{1}, classifier: indifferent{}}
	m := &Model{width: len(t.features), line: l}
	if t.whole != nil {
		m.width -= len(t.table.gaps)
	}
	for k := range t.moments.Len() {
		m.shares = append(m.shares, t.moments.Weight(k)/t.moments.TotalWeight())
	}
	m.setPriors(m.shares)
	return m.WithMeanFill()
}

// indifferent gives every class the same score.
type indifferent struct{}

func (indifferent) Score(scores, _ *matrix.Dense) {
	for i := range scores.Rows() {
		clear(scores.Row(i))
	}
}
