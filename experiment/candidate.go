package experiment

import (
	"math"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/model"
	"github.com/discern/discern/reduce"
)

// buckets is how many sums of losses a candidate keeps, so that its memory does
// not grow with the rows. Past that, several rows or folds share one. It is
// prime, so that no period in the data lines up with it.
const buckets = 1021

// A mean is a weighted mean in the making.
type mean struct{ sum, weight float64 }

func (m *mean) add(o mean) { m.sum, m.weight = m.sum+o.sum, m.weight+o.weight }

// A candidate is a Result in the making.
type candidate struct {
	Result
	parameters float64 // of the classifier: fewer is simpler
	short      error   // why some fold had too few axes

	errors, losses [buckets]mean // by fold, in this repeat
	units          [buckets]mean // losses by row or group, in all repeats
	confusion      *matrix.Dense // in all repeats; nil if there are too many classes
}

// maxConfusion is the most classes for which candidates keep a confusion matrix.
const maxConfusion = 100

// noteFit learns the candidate's size from one of its models.
func (c *candidate) noteFit(m *model.Model, short error) {
	if m == nil || short != nil {
		c.short = short
		return
	}
	dim := m.Dim()
	if c.Reducer == reduce.None {
		dim = len(m.Used())
	}
	c.Dim = max(c.Dim, dim)
	d := float64(c.Dim)
	gaussian, closedForm := m.Classifier().(classify.Gaussian)
	switch {
	case !closedForm:
		c.parameters = 1e12 + d
	case gaussian.Form().Shared():
		c.parameters = max(c.parameters, d)
	case gaussian.Form().Diagonal():
		c.parameters = 2 * d
	default:
		c.parameters = d * (d + 3) / 2
	}
}

// endRepeat adds this repeat's share to the result.
func (c *candidate) endRepeat(repeats int) {
	add := func(folds *[buckets]mean, value, standardError *float64) {
		v, se := pooledMean(folds[:])
		*value += v / float64(repeats)
		*standardError += se / float64(repeats)
		clear(folds[:])
	}
	add(&c.errors, &c.Error, &c.StandardError)
	add(&c.losses, &c.Loss, &c.LossStandardError)
}

// pooledMean returns the mean over all parts, and its standard error as the
// spread among them gives it. For equal parts that is their deviation over the
// root of their number.
func pooledMean(parts []mean) (value, standardError float64) {
	var all mean
	count := 0.0
	for _, part := range parts {
		if all.add(part); part.weight > 0 {
			count++
		}
	}
	value = all.sum / all.weight
	squares := 0.0
	for _, part := range parts {
		squares += math.Pow((part.sum-value*part.weight)/all.weight, 2)
	}
	return value, math.Sqrt(squares * count / max(1, count-1))
}
