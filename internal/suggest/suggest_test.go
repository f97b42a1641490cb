package suggest

import (
	"fmt"
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	long := strings.Repeat("Ⱥ", longest/2) // Its lower case takes more bytes.
	known := []string{"fd", "linear", "quadratic", "nearest-mean", "größe", long, strings.Repeat("x", 1000)}
	for typed, want := range map[string]string{
		"liner": "linear", "lienar": "linear", "LINEAR": "linear", "quad": "quadratic", "qaudratik": "quadratic",
		"nearest_mean": "nearest-mean", "große": "größe", "df": "fd", strings.Repeat("Ⱥ", longest/2-1): long,
		"": "", "f": "", "forest": "", strings.Repeat("x", 999): "",
	} {
		if want != "" {
			want = fmt.Sprintf("; did you mean %q?", want)
		}
		if got := Hint(typed, known); got != want {
			t.Errorf("%.20q gives %q, want %q", typed, got, want)
		}
	}
}
