package phrase

import (
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	for _, test := range [][2]string{
		{Count(1, "class"), "1 class"}, {Count(2, "class"), "2 classes"}, {Count(0, "row"), "0 rows"}, {Count(int64(3), "axis"), "3 axes"},
		{Quote("é\x1b[2J"), `"é\x1b[2J"`},
		{Quote(strings.Repeat("é", 48)), `"` + strings.Repeat("é", 48) + `"`},
		{Quote(strings.Repeat("é", 49)), `"` + strings.Repeat("é", 48) + `"...`},
		{List(nil), ""}, {List([]string{"a", "b"}), `"a" and "b"`},
		{Join(strings.Split("abcdefghijklm", "")), "a, b, c, d, e, f, g, h, i, j and 3 more"},
		{Bytes(5e8), "500 MB"}, {Bytes(4.26e9), "4.3 GB"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}
