package registry

import (
	"fmt"
	"testing"
)

func TestLookup(t *testing.T) {
	r := New[int]("shape", map[string]string{"circlet": "square"})
	r.Register("square", 4)
	r.Register("circle", 0)
	if got, _, err := r.Lookup("square"); got != 4 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for name, want := range map[string]string{
		"sqare":   `unknown shape "sqare" (registered: circle, square); did you mean "square"?`,
		"Circlet": `unknown shape "Circlet" (registered: circle, square); here that is called "square"`,
		"blob":    `unknown shape "blob" (registered: circle, square); a custom one needs a program that imports its package`,
	} {
		if _, _, err := r.Lookup(name); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRegisterRefusesBadNames(t *testing.T) {
	r := New[int]("shape", nil)
	r.Register("taken", 1)
	for _, name := range []string{"taken", "", "a,b", "a b"} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%q was accepted", name)
				}
			}()
			r.Register(name, 2)
		}()
	}
}
