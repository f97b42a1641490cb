package stats

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

// An Amount is how far to shrink or to pool, from 0 to 1. The zero value is
// "auto", which leaves the choice to the rule.
type Amount struct {
	fixed bool
	value float64
}

// Fixed returns an Amount that replaces the rule's choice, even if it is 0.
func Fixed(value float64) Amount { return Amount{true, value} }

// ParseAmount reads "auto" or a number from 0 to 1.
func ParseAmount(text string) (Amount, error) {
	if strings.EqualFold(text, "auto") {
		return Amount{}, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !Fixed(value).valid() {
		return Amount{}, fmt.Errorf("%s is neither auto nor a number from 0 to 1", phrase.Quote(text))
	}
	return Fixed(value), nil
}

// Value returns the amount, and whether it is fixed.
func (a Amount) Value() (value float64, fixed bool) { return a.value, a.fixed }

func (a Amount) valid() bool { return a.value >= 0 && a.value <= 1 }

// String returns the form that ParseAmount reads.
func (a Amount) String() string {
	if !a.fixed {
		return "auto"
	}
	return strconv.FormatFloat(a.value, 'g', -1, 64)
}

// MarshalJSON writes a number, or the string "auto".
func (a Amount) MarshalJSON() ([]byte, error) {
	if !a.fixed {
		return []byte(`"auto"`), nil
	}
	return []byte(a.String()), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	*a, err = ParseAmount(strings.Trim(string(data), `"`))
	return err
}
