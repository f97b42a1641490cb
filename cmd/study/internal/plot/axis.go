package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Axis is one scale of a panel. Its range grows to hold the marks drawn on
// it, unless it is fixed. Panels that share an Axis share that range.
type Axis struct {
	Label   string
	Log     bool // values that are not positive are left out
	Whole   bool // ticks fall on whole numbers
	Percent bool // values are fractions
	Zero    bool // the range starts at 0, and nothing lies below

	low, high   float64 // after any logarithm
	used, fixed bool
}

// Fix sets the range, and returns the axis.
func (a *Axis) Fix(low, high float64) *Axis {
	a.low, a.high = a.transform(low), a.transform(high)
	a.used, a.fixed = true, true
	return a
}

func (a *Axis) transform(x float64) float64 {
	if a.Log {
		return math.Log10(x)
	}
	return x
}

func (a *Axis) include(x float64) {
	switch x = a.transform(x); {
	case a.fixed || !finite(x):
	case a.used:
		a.low, a.high = min(a.low, x), max(a.high, x)
	default:
		a.low, a.high, a.used = x, x, true
	}
}

// A scale is an Axis laid along a length.
type scale struct {
	Axis
	length float64
}

// along returns the axis laid along a length, with a margin round the marks.
func (a *Axis) along(length float64) scale {
	s := scale{*a, length}
	if s.Zero && !s.fixed {
		s.low = 0
	}
	margin := 0.05 * (s.high - s.low)
	switch {
	case s.high == 0 && s.Percent:
		margin = 0.01
	case margin <= 1e-12*math.Abs(s.high):
		margin = max(1, 0.05*math.Abs(s.high))
	case s.fixed:
		margin = 0
	}
	s.high += margin
	if !s.Zero {
		s.low -= margin
	}
	return s
}

// place returns how far along the length a value lies.
func (s scale) place(x float64) float64 {
	return (s.transform(x) - s.low) / (s.high - s.low) * s.length
}

// ticks returns round values in the range, at least about spacing apart, and
// their labels.
func (s scale) ticks(spacing float64) (values []float64, labels []string) {
	most, step := max(2, s.length/spacing), 0.0
	low, high := s.low, s.high
	if s.Log {
		values = logTicks(low, high, most)
		low, high = math.Pow(10, low), math.Pow(10, high)
	}
	if len(values) < 2 {
		values, step = nil, roundStep((high-low)/most)
		if s.Whole {
			step = max(step, 1)
		}
		for i := math.Ceil(low/step - 1e-9); i <= high/step+1e-9; i++ {
			values = append(values, i*step)
		}
	}
	for _, value := range values {
		labels = append(labels, s.label(value, step))
	}
	return values, labels
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is not
// much below x.
func roundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= 0.9*x {
			return multiple * power
		}
	}
	return 10 * power
}

// logTicks returns 1, 2 and 5 times each power of ten if there is room for
// them, and otherwise some of the powers.
func logTicks(low, high, most float64) (values []float64) {
	multiples := []float64{1, 2, 5}
	if 3*(high-low) > 1.3*most {
		multiples = multiples[:1]
	}
	stride := math.Ceil((high - low) / most)
	for power := stride * math.Floor(low/stride); power <= high; power += stride {
		for _, multiple := range multiples {
			values = append(values, multiple*math.Pow(10, power))
		}
	}
	return slices.DeleteFunc(values, func(x float64) bool { return math.Log10(x) < low || math.Log10(x) > high })
}

// label writes a tick with the decimals that its step needs, or that it needs
// itself if there is no step.
func (s scale) label(value, step float64) string {
	unit := ""
	if s.Percent {
		value, step, unit = 100*value, 100*step, "%"
	}
	var text string
	switch size := math.Abs(value); {
	case size == 0:
		text = "0"
	case step == 0 || step < 1e-5 || step >= 1e5:
		text = strconv.FormatFloat(value, 'g', 6, 64)
	default:
		text = strconv.FormatFloat(value, 'f', max(0, int(-math.Floor(math.Log10(step)+1e-9))), 64)
	}
	return strings.ReplaceAll(text, "-", "−") + unit // a true minus sign
}
