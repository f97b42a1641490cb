package registry

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/discern/discern/internal/phrase"
)

// OneOf returns a Param's Check that allows only these words.
func OneOf(words ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(words, value) {
			return fmt.Errorf("%s is none of %s", phrase.Quote(value), phrase.List(words))
		}
		return nil
	}
}

// WholeNumber returns a Param's Check that allows a range of those.
func WholeNumber(low, high int) func(string) error {
	return func(value string) error {
		if n, err := strconv.Atoi(value); err != nil || n < low || n > high {
			return fmt.Errorf("%s is not a whole number from %d to %d", phrase.Quote(value), low, high)
		}
		return nil
	}
}

// Number returns a Param's Check that allows a range of numbers.
func Number(low, high float64) func(string) error {
	return func(value string) error {
		if x, err := strconv.ParseFloat(value, 64); err != nil || !(x >= low && x <= high) {
			return fmt.Errorf("%s is not a number from %g to %g", phrase.Quote(value), low, high)
		}
		return nil
	}
}
