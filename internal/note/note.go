// Package note holds what the library tells its caller: notes on what it did, and
// errors that an option settles.
//
// Their text names an option as a Go program spells it, such as Options.Label. A
// command can turn that into a flag with [Reword].
package note

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/internal/phrase"
)

// A Kind says what a note is about.
type Kind string

// The kinds of note.
const (
	Read        Kind = "read"        // how much was read
	LeftOut     Kind = "left_out"    // rows, columns or methods that were not used
	Assumed     Kind = "assumed"     // how something unclear was taken
	Missing     Kind = "missing"     // values that rows lack
	Wild        Kind = "wild"        // values so far out that they were taken as missing
	Calibrated  Kind = "calibrated"  // temperatures and blends
	Sampled     Kind = "sampled"     // work that was done on only some of the rows
	Grouped     Kind = "grouped"     // rows that were kept in one fold unasked
	Unknown     Kind = "unknown"     // classes or categories that a model does not know
	Regularised Kind = "regularised" // covariances that were shrunk, shared or pooled
	Separation  Kind = "separation"  // columns that tell classes apart perfectly
	Reduced     Kind = "reduced"     // the columns or axes that were kept
	Withheld    Kind = "withheld"    // what a moments file lacks, so that it gives no row away
)

// A Note says what was done on the caller's behalf.
type Note struct {
	Kind    Kind     `json:"kind,omitempty"`
	Text    string   `json:"text"`
	Columns []string `json:"columns,omitempty"` // that it is about
	Classes []string `json:"classes,omitempty"`
	Option  string   `json:"option,omitempty"` // that bears on it, such as "Options.Features"
}

// Columns and Classes are names as arguments to [New]. They print as a list.
type (
	Columns []string
	Classes []string
)

func (c Columns) String() string { return phrase.List(c) }
func (c Classes) String() string { return phrase.List(c) }

// AppendNew adds a note to a list, unless one there has the same text. It leaves the list's storage as it is.
func AppendNew(notes []Note, n Note) []Note {
	if slices.ContainsFunc(notes, func(old Note) bool { return old.Text == n.Text }) {
		return notes
	}
	return append(slices.Clip(notes), n)
}

// New formats a note, and records the columns, classes and option that it names.
func New(kind Kind, format string, args ...any) Note {
	n := Note{Kind: kind, Text: fmt.Sprintf(format, args...)}
	n.Option = OptionIn(n.Text)
	for _, arg := range args {
		switch names := arg.(type) {
		case Columns:
			n.Columns = append(n.Columns, names...)
		case Classes:
			n.Classes = append(n.Classes, names...)
		}
	}
	return n
}

// About returns the note as one about the given columns.
func (n Note) About(columns ...string) Note {
	n.Columns = columns
	return n
}

// String returns the text.
func (n Note) String() string { return n.Text }

// UnmarshalJSON also reads a note that is only its text.
func (n *Note) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &n.Text)
	}
	type fields Note
	return json.Unmarshal(data, (*fields)(n))
}

// An OptionError is an error that an option causes or settles.
type OptionError struct {
	Option string // such as "Spec.Shrink"
	Err    error
}

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

// Errorf returns an OptionError for the first option that the message names.
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &OptionError{OptionIn(err.Error()), err}
}

// option matches an option's name, or else quoted text, which is the user's own.
var option = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` +
	`\b(?:(?:Compare|Export|Paper)?Options|Spec|Plan|Summary|Model|Decision)\.[A-Z]\w*`)

// Reword replaces the name of each option in text.
func Reword(text string, word func(option string) string) string {
	if !strings.Contains(text, "Options.") && !strings.Contains(text, "Spec.") && !strings.Contains(text, "Plan.") &&
		!strings.Contains(text, ".With") && !strings.Contains(text, "Decision.") {
		return text // Most notes name none, and a small fit would feel the search.
	}
	return option.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return word(match)
	})
}

// OptionIn returns the first option that text names, or "".
func OptionIn(text string) (first string) {
	Reword(text, func(option string) string {
		first = cmp.Or(first, option)
		return option
	})
	return first
}
