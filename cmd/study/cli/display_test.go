package cli

import (
	"math"
	"strings"
	"testing"
)

func TestJSONHasNullForUndefinedNumbers(t *testing.T) {
	var out strings.Builder
	if err := writeJSON(&out, map[string][]float64{"x": {1.5, math.NaN(), math.Inf(-1)}}); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(strings.Fields(out.String()), ""), `{"x":[1.5,null,null]}`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}
