package model

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

// ParsePriors reads "yes=0.2,no=0.8", or "equal", for WithPriors. A label may
// itself hold commas and equals signs.
func (m *Model) ParsePriors(text string) (map[string]float64, error) {
	priors := map[string]float64{}
	if strings.EqualFold(strings.TrimSpace(text), "equal") {
		for _, class := range m.schema.Classes {
			priors[class] = 1
		}
		return priors, nil
	}
	start, end := 0, 0 // of the entry being read
	for piece := range strings.SplitSeq(text, ",") {
		end += len(piece) + 1
		sign := strings.LastIndex(piece, "=")
		prior, err := strconv.ParseFloat(strings.TrimSpace(piece[sign+1:]), 64)
		if sign < 0 || err != nil {
			continue // The comma is part of a label.
		}
		label := strings.TrimSpace(text[start : end-1-len(piece)+sign])
		if _, twice := priors[label]; twice {
			return nil, fmt.Errorf("priors: class %s is given twice", phrase.Quote(label))
		}
		priors[label], start = prior, end
	}
	if start < len(text) || len(priors) == 0 {
		return nil, fmt.Errorf("priors: cannot read %s; write them by name, as in yes=0.2,no=0.8, or write equal", phrase.Quote(text[start:]))
	}
	return priors, nil
}
