package cli

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/internal/suggest"
	"github.com/discern/discern/stats"
)

// parse sets the flags, which may stand anywhere, and returns the arguments.
func parse(flags *flag.FlagSet, words []string) (args []string, err error) {
	var files *fileList // the flag just before, if it takes several
	var trailing []string
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if word == "--" {
			args = append(args, words...)
			break
		}
		if bare := word == "-" || !strings.HasPrefix(word, "-"); bare && files != nil {
			trailing = append(trailing, word)
			continue
		} else if bare {
			args = append(args, word)
			continue
		}
		name, value, joined := strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
		f := flags.Lookup(name)
		switch {
		case name == "h" || name == "help":
			return nil, flag.ErrHelp
		case f == nil:
			return nil, unknownFlag(flags, name)
		case joined:
		case isSwitch(f):
			value = "true"
		case len(words) == 0:
			return nil, fmt.Errorf("%s needs a value", dashed(name))
		default:
			value, words = words[0], words[1:]
		}
		if err := flags.Set(name, value); err != nil {
			if err.Error() == "parse error" { // All that package flag says of a number.
				err = fmt.Errorf("cannot read %s", phrase.Quote(value))
			}
			return nil, fmt.Errorf("%s: %w", dashed(name), err)
		}
		files, _ = f.Value.(*fileList)
	}
	return settleTrailing(flags, args, trailing)
}

// A fileList is a flag that takes the files which follow it too, as a shell leaves
// them for --test test-*.csv. A command has at most one.
type fileList struct{ value }

// settleTrailing gives the words that follow a fileList's value to it, unless
// they are the command's only argument.
func settleTrailing(flags *flag.FlagSet, args, trailing []string) (_ []string, err error) {
	if len(args) == 0 && len(trailing) <= 1 {
		return trailing, nil
	}
	flags.Visit(func(f *flag.Flag) {
		files, ok := f.Value.(*fileList)
		if ok && len(args) == 0 {
			err = fmt.Errorf("cannot tell which of the files after %s belong to it; put DATA first", dashed(f.Name))
		}
		for i := 0; ok && err == nil && i < len(trailing); i++ {
			err = files.Set(trailing[i])
		}
	})
	return args, err
}

func unknownFlag(flags *flag.FlagSet, name string) error {
	var known []string
	flags.VisitAll(func(f *flag.Flag) { known = append(known, dashed(f.Name)) })
	hint := suggest.Hint(dashed(name), known)
	if strings.HasPrefix(name, "out") && slices.Contains(known, "-o") {
		hint = suggest.Hint("-o", known)
	}
	return fmt.Errorf("unknown flag %s%s", phrase.Quote(dashed(name)), hint)
}

func isSwitch(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// given returns those of the named flags that were set.
func (j *job) given(names ...string) (set []*flag.Flag) {
	j.flags.Visit(func(f *flag.Flag) {
		if slices.Contains(names, f.Name) {
			set = append(set, f)
		}
	})
	return set
}

// A value is a flag that remembers the texts that it was given.
type value struct {
	texts []string
	set   func(text string) error
}

func (v *value) String() string { return strings.Join(v.texts, ",") }

func (v *value) Set(text string) error {
	v.texts = append(v.texts, text)
	return v.set(text)
}

// one declares a flag whose text is parsed into a value.
func one[T any](j *job, to *T, name string, parse func(string) (T, error), usage string) {
	v := new(value)
	v.set = func(text string) (err error) {
		v.texts = []string{text}
		*to, err = parse(text)
		return err
	}
	j.flags.Var(v, name, usage)
}

// list declares a flag that takes a comma list, and may be repeated. Each item
// can stand for several values. An item that holds a comma is quoted as in CSV.
func list[T any](j *job, to *[]T, name string, parse func(string) ([]T, error), usage string) {
	j.flags.Var(&value{set: func(text string) error {
		reader := csv.NewReader(strings.NewReader(text))
		reader.LazyQuotes, reader.TrimLeadingSpace = true, true
		items, err := reader.Read()
		if err != nil {
			return errors.New("the list is empty")
		}
		for _, item := range items {
			values, err := parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			*to = append(*to, values...)
		}
		return nil
	}}, name, usage)
}

func asText(item string) ([]string, error) { return []string{item}, nil }

func asPositive(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%s is not a whole number from 1 up", phrase.Quote(text))
	}
	return n, nil
}

// asWhole reads a number in base 10, where package flag would take 010 for 8.
func asWhole[N int | uint64](text string) (N, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil || N(n) < 0 || uint64(N(n)) != n {
		return 0, fmt.Errorf("%s is not a whole number from 0 up", phrase.Quote(text))
	}
	return N(n), nil
}

// asRange reads "3" or "1-10".
func asRange(item string) (numbers []int, err error) {
	from, to, isRange := strings.Cut(item, "-")
	if !isRange {
		to = from
	}
	low, lowErr := asPositive(from)
	high, highErr := asPositive(to)
	if lowErr != nil || highErr != nil || high < low {
		return nil, fmt.Errorf("%s is neither a whole number from 1 up nor a range such as 1-10", phrase.Quote(item))
	}
	const longest = 10_000
	if high-low >= longest {
		return nil, fmt.Errorf("%s holds more numbers than the limit of %d", phrase.Quote(item), longest)
	}
	for n := range high - low + 1 {
		numbers = append(numbers, low+n)
	}
	return numbers, nil
}

// asAmounts reads an amount, or "grid" for the given ones.
func asAmounts(grid []stats.Amount) func(string) ([]stats.Amount, error) {
	return func(item string) ([]stats.Amount, error) {
		if item == "grid" {
			return grid, nil
		}
		amount, err := stats.ParseAmount(item)
		return []stats.Amount{amount}, err
	}
}

// among reads one of the given words.
func among[T ~string](words ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		var names []string
		for _, word := range words {
			if strings.EqualFold(text, string(word)) {
				return word, nil
			}
			names = append(names, string(word))
		}
		return "", fmt.Errorf("%s is not one of %s", phrase.Quote(text), strings.Join(names, ", "))
	}
}
