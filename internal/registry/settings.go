package registry

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

// A Param is a setting of a method's own, given as in "knn:k=7".
type Param struct {
	Name    string   `json:"name"`
	Summary string   `json:"summary"`        // a few words, for "study list"
	Default string   `json:"default"`        // as a user would write it
	Grid    []string `json:"grid,omitempty"` // the values that a comparison tries; nil means only the default

	// Check, if it is not nil, refuses a value before any data is read.
	Check func(value string) error `json:"-"`
}

// Settings are the values of a method's Params.
type Settings struct {
	method string
	params []Param
	given  map[string]string
}

// Defaults returns the settings of a method that was given none.
func Defaults(method string, params []Param) Settings {
	return Settings{method: method, params: params}
}

// parse reads settings of the form "key=value:key=value".
func (s *Settings) parse(text string) error {
	s.given = map[string]string{}
	for setting := range strings.SplitSeq(text, ":") {
		key, value, _ := strings.Cut(setting, "=")
		param, known := s.param(key)
		switch {
		case !known:
			return fmt.Errorf("%s has no setting %s; it has %s",
				s.method, phrase.Quote(key), cmp.Or(phrase.List(s.names()), "none"))
		case value == "" || s.given[key] != "":
			return fmt.Errorf("%s needs one value for %s, as in %[1]s:%[2]s=%s", s.method, key, param.Default)
		case param.Check != nil:
			if err := param.Check(value); err != nil {
				return fmt.Errorf("%s's setting %s: %w", s.method, key, err)
			}
		}
		s.given[key] = value
	}
	return nil
}

func (s Settings) param(name string) (Param, bool) {
	i := slices.IndexFunc(s.params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		return Param{}, false
	}
	return s.params[i], true
}

func (s Settings) names() (names []string) {
	for _, p := range s.params {
		names = append(names, p.Name)
	}
	return names
}

// Text returns a setting's value: the one given, or else its default.
func (s Settings) Text(name string) string {
	param, _ := s.param(name)
	return cmp.Or(s.given[name], param.Default)
}

// Int returns a setting's value as a whole number.
func (s Settings) Int(name string) (int, error) {
	n, err := strconv.Atoi(s.Text(name))
	if err != nil {
		return 0, fmt.Errorf("the setting %s is %s, which is not a whole number", name, phrase.Quote(s.Text(name)))
	}
	return n, nil
}

// Float returns a setting's value as a finite number.
func (s Settings) Float(name string) (float64, error) {
	x, err := strconv.ParseFloat(s.Text(name), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("the setting %s is %s, which is not a number", name, phrase.Quote(s.Text(name)))
	}
	return x, nil
}

// String returns the method's name with the settings that are not its defaults, in
// the order of its Params. Equal settings give equal strings.
func (s Settings) String() string {
	var text strings.Builder
	text.WriteString(s.method)
	for _, p := range s.params {
		if value := s.Text(p.Name); value != p.Default {
			text.WriteString(":" + p.Name + "=" + value)
		}
	}
	return text.String()
}

// Grid returns the String of each combination of the grids of the settings that were
// not given. It stops once there are more than most.
func (s Settings) Grid(most int) (all []string) {
	i := slices.IndexFunc(s.params, func(p Param) bool { return len(p.Grid) > 0 && s.given[p.Name] == "" })
	if i < 0 {
		return []string{s.String()}
	}
	for _, value := range s.params[i].Grid {
		if len(all) > most {
			break
		}
		fixed := Settings{s.method, s.params, map[string]string{s.params[i].Name: value}}
		maps.Copy(fixed.given, s.given)
		all = append(all, fixed.Grid(most-len(all))...)
	}
	return all
}

// checkParams panics unless the settings could be given, and their own values pass.
func checkParams(method string, params []Param) {
	for _, p := range params {
		for _, value := range append([]string{p.Default}, p.Grid...) {
			s := Defaults(method, params)
			if err := s.parse(p.Name + "=" + value); err != nil || strings.ContainsAny(p.Name+value, ", \t\n") {
				panic(fmt.Sprintf("%s: the setting %s=%s cannot be given on a command line: %v",
					method, p.Name, value, err))
			}
		}
	}
}
