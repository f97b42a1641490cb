package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/internal/note"
	"github.com/discern/discern/internal/safetext"
)

// irregularFlags are those that are not named as their options are.
var irregularFlags = map[string]string{
	"Options.NA": "--na", "Model.WithFill": "--missing fill", "Spec.Uncalibrated": "--calibrate=false",
	"Summary.WithRows": "--with-rows", "ExportOptions.WithRows": "--with-rows",

	"PaperOptions.Shares": "--priors", "PaperOptions.Classes": "--classes", "PaperOptions.Gaussians": "--gaussians",
	"PaperOptions.TrainSizes": "--train-sizes",
}

// flagNames are the other options that the library's messages name. Only these are
// reworded, since a file may be called Plan.B.csv.
var flagNames = strings.Fields(`label labels weight count group features ignore categorical keep match-case separator
	header skip reducer reducers dim dims classifier classifiers shrink pool select folds repeats split metric
	schema prepare rank robust calibrate temperature blend simple samples sizes replicates
	priors costs positive threshold permutations decimal sheet transpose`)

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// Flags rewords a message from the library, which names options, in terms of flags.
func Flags(text string) string {
	return note.Reword(text, func(option string) string {
		_, field, _ := strings.Cut(option, ".")
		name := strings.ToLower(wordStart.ReplaceAllString(field, "-$0"))
		if slices.Contains(flagNames, name) {
			return "--" + name
		}
		return cmp.Or(irregularFlags[option], option)
	})
}

// Sentences returns the text of each note, in terms of flags.
func Sentences(notes []dataset.Note) []string {
	return each(notes, func(n dataset.Note) string { return Flags(n.Text) })
}

// EscapeNotes says that fields of a CSV file were changed, if any were.
func EscapeNotes(csv safetext.CSV) []dataset.Note {
	if !csv.Changed {
		return nil
	}
	return []dataset.Note{{Text: "Put an apostrophe before text that a spreadsheet would run as a formula, " +
		"or escaped its control characters; --verbatim writes text as it is, for joins."}}
}
