package crossval

import (
	"math"
	"slices"

	"github.com/discern/discern/internal/kernel"
)

// Scores are one candidate's answers for some rows that it was not fitted to. They
// last until the sink that received them returns.
type Scores struct {
	Repeat    int
	Places    []Place
	Class     []int32 // the true one; the number of classes for a label that is none of them
	Weight    []float64
	Predicted []int // negative for a row with no answer

	// LogPosteriors has a value for each class, row after row, if they were asked for.
	LogPosteriors []float64
}

// Surprise returns the log loss of a row whose true class has that log posterior.
// The posterior is floored at 1e-15, so that one row cannot outweigh all others.
func Surprise(logPosterior float64) float64 { return min(15*math.Ln10, -logPosterior) }

// A Mean is a weighted mean in the making.
type Mean struct{ Sum, Weight float64 }

// Add takes in a value.
func (m *Mean) Add(value, weight float64) {
	m.Sum += value * weight
	m.Weight += weight
}

// AddError takes in 1 for a wrong answer, and 0 for a right one.
func (m *Mean) AddError(truth, predicted int, weight float64) {
	m.Weight += weight
	if truth != predicted {
		m.Sum += weight
	}
}

func (m *Mean) merge(o Mean) {
	m.Sum += o.Sum
	m.Weight += o.Weight
}

// Value returns the mean, or NaN if there is no weight.
func (m Mean) Value() float64 { return m.Sum / m.Weight }

// An Estimate is a mean with its standard error.
type Estimate struct{ Mean, StandardError float64 }

// pool returns the mean over all parts, and its standard error as the spread among
// them gives it. For equal parts that is their deviation over the root of their number.
func pool(parts []Mean) Estimate {
	var all Mean
	count := 0.0
	for _, part := range parts {
		all.merge(part)
		if part.Weight > 0 {
			count++
		}
	}
	squares := 0.0
	for _, part := range parts {
		deviation := (part.Sum - all.Value()*part.Weight) / all.Weight
		squares += deviation * deviation
	}
	return Estimate{all.Value(), math.Sqrt(squares * count / max(1, count-1))}
}

// buckets is how many sums a Losses keeps, so that its memory does not grow with the
// rows. Past that, several rows or folds share one. It is prime, so that no period in
// the data lines up with it.
const buckets = 1021

// maxConfusion is the most classes for which a Losses keeps a confusion matrix.
const maxConfusion = 100

// Losses is the sink that adds up one candidate's errors, and its losses by a metric.
type Losses struct {
	// Confusion is the weight of each true class by each predicted one, over all
	// repeats, with a last row for unknown labels. It is nil if classes are too many.
	Confusion [][]float64

	metric Metric
	*Objective
	repeat  int
	byFold  [2][]Mean   // the errors and the losses, in this repeat
	earlier [2]Estimate // their sums over the repeats before
	folds   []float64   // the losses of their folds
	byUnit  []Mean      // the losses, in all repeats
}

// NewLosses returns a sink. Those of the area under the curve come only from a [Table].
func NewLosses(metric Metric, o *Objective) *Losses {
	l := &Losses{metric: metric, Objective: o}
	if classes := len(o.Shares); classes <= maxConfusion {
		l.Confusion = slices.Collect(slices.Chunk(make([]float64, (classes+1)*classes), classes))
	}
	return l
}

// Metric returns the one that the losses are by.
func (l *Losses) Metric() Metric { return l.metric }

// Add takes in some scores. The log loss and the Brier score need their LogPosteriors.
func (l *Losses) Add(s *Scores) {
	l.startRepeat(s.Repeat)
	classes := len(l.Shares)
	for i, predicted := range s.Predicted {
		if predicted < 0 {
			continue
		}
		truth, score := int(s.Class[i]), 0.0
		switch l.metric {
		case LogLoss:
			score = Surprise(s.LogPosteriors[i*classes+truth])
		case Brier:
			posteriors := slices.Clone(s.LogPosteriors[i*classes:][:classes])
			kernel.Exps(posteriors)
			score = brier(posteriors, truth)
		}
		l.add(s.Places[i], truth, predicted, score, s.Weight[i])
	}
}

// scoreOf returns an answer's loss, for a metric of one row's posteriors.
func (l *Losses) scoreOf(a *Answer) float64 {
	switch l.metric {
	case LogLoss:
		return Surprise(math.Log(a.Posteriors[a.Class]))
	case Brier:
		return brier(a.Posteriors, a.Class)
	}
	return 0
}

// brier returns the squared distance from some posteriors to certainty of the true class.
func brier(posteriors []float64, truth int) (sum float64) {
	for k, p := range posteriors {
		if k == truth {
			p--
		}
		sum += p * p
	}
	return sum
}

func (l *Losses) startRepeat(repeat int) {
	if repeat != l.repeat {
		l.earlier, l.folds = l.sums(), l.ByFold()
		l.byFold = [2][]Mean{}
		l.repeat = repeat
	}
}

// add takes in a row. The score is its loss, for a metric of the posteriors.
func (l *Losses) add(place Place, truth, predicted int, score, weight float64) {
	var wrong, loss Mean
	wrong.AddError(truth, predicted, weight)
	switch l.metric {
	case Balanced:
		loss.AddError(truth, predicted, weight/l.Shares[truth])
	case ErrorRate:
		loss = wrong
	case Cost:
		loss.Add(l.cost(truth, predicted), weight*l.ClassFactor(truth))
	case AUC:
		loss.Add(score, weight)
	default:
		loss.Add(score, weight*l.ClassFactor(truth))
	}
	for len(l.byFold[0]) <= int(bucketOf(place.Fold)) {
		l.byFold = [2][]Mean{append(l.byFold[0], Mean{}), append(l.byFold[1], Mean{})}
	}
	l.byFold[0][bucketOf(place.Fold)].merge(wrong)
	l.byFold[1][bucketOf(place.Fold)].merge(loss)
	l.addToUnit(int(bucketOf(place.Unit)), loss)
	if l.Confusion != nil {
		l.Confusion[truth][predicted] += weight
	}
}

func (l *Losses) addToUnit(bucket int, loss Mean) {
	for len(l.byUnit) <= bucket {
		l.byUnit = append(l.byUnit, Mean{})
	}
	l.byUnit[bucket].merge(loss)
}

func bucketOf(number int32) uint32 { return uint32(number) % buckets }

// within returns the mean loss in some buckets.
func (l *Losses) within(set *bucketSet) (sum Mean) {
	for b, mean := range l.byUnit {
		if set[b] {
			sum.merge(mean)
		}
	}
	return sum
}

// Excess returns how much higher the losses are than another's on the same rows. The
// standard error is that of the paired differences.
func (l *Losses) Excess(other *Losses) Estimate { return l.excess(other, nil) }

func (l *Losses) excess(other *Losses, set *bucketSet) Estimate {
	differences := make([]Mean, len(l.byUnit))
	for b, mean := range l.byUnit {
		if mean.Weight > 0 && b < len(other.byUnit) && (set == nil || set[b]) {
			differences[b] = Mean{mean.Sum - other.byUnit[b].Value()*mean.Weight, mean.Weight}
		}
	}
	return pool(differences)
}

// ByFold returns the loss in each fold that has rows, repeat after repeat. It is nil if the folds
// are too many to keep apart, and for the area under the curve, which is taken over them all.
func (l *Losses) ByFold() []float64 {
	if l.metric == AUC || len(l.byFold[1]) == buckets {
		return nil
	}
	losses := slices.Clone(l.folds)
	for _, fold := range l.byFold[1] {
		if fold.Weight > 0 {
			losses = append(losses, fold.Value())
		}
	}
	return losses
}

// sums adds this repeat's estimates to those of the earlier ones.
func (l *Losses) sums() [2]Estimate {
	sums := l.earlier
	for i := range sums {
		e := pool(l.byFold[i])
		sums[i].Mean += e.Mean
		sums[i].StandardError += e.StandardError
	}
	return sums
}

// Result returns the error rate and the loss, each a mean over the repeats. They are
// NaN if no row was scored.
func (l *Losses) Result() (errorRate, loss Estimate) {
	sums, repeats := l.sums(), float64(l.repeat+1)
	mean := func(e Estimate) Estimate { return Estimate{e.Mean / repeats, e.StandardError / repeats} }
	return mean(sums[0]), mean(sums[1])
}
