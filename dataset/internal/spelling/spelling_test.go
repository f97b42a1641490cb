package spelling

import (
	"testing"
)

func TestFold(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"Café", "cafe\u0301", true},
		{"\u1ec7", "e\u0302\u0323", true}, // two accents, in either order
		{"\u1ec7", "e\u0323\u0302", true},
		{"\u212b", "å", true},
		{"ΟΔΟΣ", "οδος", true},
		{"й", "и\u0306", true},
		{"ガ", "カ\u3099", true},
		{"한", "\u1112\u1161\u11ab", true},
		{"하", "\u1112\u1161", true},
		{"Ｙｅｓ", "yes", true},
		{"café", "cafe", false},
		{"é", "è", false},
		{"한", "하", false},
	} {
		if same := Fold(test.a) == Fold(test.b); same != test.same {
			t.Errorf("%q and %q: same is %v", test.a, test.b, same)
		}
	}
	if Normal("É") == Normal("é") || Normal("É") != Normal("E\u0301") {
		t.Error("Normal must keep case, and nothing of how an accent is stored")
	}
}

func TestName(t *testing.T) {
	for _, test := range [][2]string{
		{Name(" Sepal.Length"), "sepal length"},
		{Name("sepal__length"), "sepal length"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}
