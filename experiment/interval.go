package experiment

import (
	"encoding/json"
	"math"
	"slices"
)

// An Interval is the mean of some values, with the range of their middle 95% or, where
// that is said, a 95% confidence interval for the mean.
type Interval struct {
	Mean Number `json:"mean"`
	Low  Number `json:"low"`
	High Number `json:"high"`
}

// A Number is a float64 that is NaN when undefined, and then null in JSON.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON reads null as NaN.
func (n *Number) UnmarshalJSON(data []byte) error {
	*n = Number(math.NaN())
	return json.Unmarshal(data, (*float64)(n)) // which null leaves as it is
}

// intervalOf summarises the values that are not NaN.
func intervalOf(values []float64) Interval {
	sorted, sum := defined(values), 0.0
	for _, v := range sorted {
		sum += v
	}
	return Interval{Number(sum / float64(len(sorted))), quantile(sorted, 0.025), quantile(sorted, 0.975)}
}

// defined returns the values that are not NaN, sorted.
func defined(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	return sorted
}

// quantile interpolates between the sorted values.
func quantile(sorted []float64, p float64) Number {
	if len(sorted) == 0 {
		return Number(math.NaN())
	}
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	low, high := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return Number(low + fraction*(high-low))
}
