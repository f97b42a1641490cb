package dataset

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/discern/discern/dataset/internal/table"
	"github.com/discern/discern/internal/parallel"
	"github.com/discern/discern/internal/phrase"
	"github.com/discern/discern/matrix"
)

// Columns describe data that is in memory. Each field is optional.
type Columns struct {
	Names   []string  // one for each column
	Weights []float64 // one for each row; only their ratios matter
	Counts  []float64 // how many cases each row stands for: whole numbers
	Groups  []string  // one for each row; equal for rows that belong together
}

// FromMatrix returns the rows of x as a source, without copying them. Every
// column is a numeric feature. A NaN is a missing value, and an infinity is an
// error when it is scanned. Labels may be nil for data that is only predicted.
// Unlike a text file's, labels that differ only in letter case are separate
// classes, and only "" is a missing label. All text must be UTF-8.
func FromMatrix[L ~string | ~int](x *matrix.Dense, labels []L, c Columns) (*Source, error) {
	if x == nil {
		return nil, errNoColumns
	}
	return fromValues(matrixValues(x), labels, c)
}

var errNoColumns = errors.New("the data has no columns")

func fromValues[L ~string | ~int](x values, labels []L, c Columns) (*Source, error) {
	if x.cols == 0 {
		return nil, errNoColumns
	}
	mismatch := func(what string, given, want int, of string) error {
		if given == 0 || given == want {
			return nil
		}
		return fmt.Errorf("there are %d %s for %d %s", given, what, want, of)
	}
	if err := errors.Join(
		mismatch("labels", len(labels), x.rows, "rows"), mismatch("weights", len(c.Weights), x.rows, "rows"),
		mismatch("counts", len(c.Counts), x.rows, "rows"), mismatch("groups", len(c.Groups), x.rows, "rows"),
		mismatch("names", len(c.Names), x.cols, "columns"), checkUTF8("name", c.Names), checkUTF8("group", c.Groups),
	); err != nil {
		return nil, err
	}
	m := &memory{x: x, clean: true, gaps: sync.OnceValue(x.countGaps)}
	if len(c.Weights) > 0 {
		m.weights, m.rows.Weight = c.Weights, c.Weights
		m.clean = !slices.ContainsFunc(c.Weights, func(w float64) bool { return !(w > 0 && w <= math.MaxFloat64) })
	}
	if len(c.Counts) > 0 {
		m.rows.Count, m.rows.Weight = c.Counts, timesCounts(slices.Clone(c.Weights), c.Counts)
		odd := func(n float64) bool { return n < 1 || n > maxCount || !isWhole(n) }
		m.clean = m.clean && !slices.ContainsFunc(c.Counts, odd)
	}
	if len(c.Groups) > 0 {
		m.groups, m.rows.Group = c.Groups, make([]uint64, len(c.Groups))
		hashes := groupHashes{}
		for i, group := range c.Groups {
			m.rows.Group[i] = hashes.of(table.Markers{}.ReadName(group))
		}
	}
	if len(labels) > 0 {
		m.rows.Class = make([]int32, len(labels))
		stretches := make([][]string, (len(labels)+stretch-1)/stretch)
		parallel.Ranges(len(labels), stretch, func(lo, hi int) {
			stretches[lo/stretch] = codeLabels(m.rows.Class[lo:hi], labels[lo:hi])
		})
		if err := checkUTF8("label", slices.Concat(stretches...)); err != nil {
			return nil, err
		}
		m.recode(stretches, m.setLabels(stretches))
	}
	m.describe(c.Names)
	return &Source{origin: m}, nil
}

func checkUTF8(what string, texts []string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("the %s %s is not UTF-8", what, phrase.Quote(text))
		}
	}
	return nil
}

// FromRows is [FromMatrix] for rows that are equally long. It may share them too, so
// they must not change while the source, or a summary of it, is in use.
func FromRows[L ~string | ~int](rows [][]float64, labels []L, c Columns) (*Source, error) {
	if len(rows) == 0 {
		return nil, errors.New("there are no rows of data")
	}
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return nil, raggedRow(i+1, len(row), len(rows[0]), "the first row")
		}
	}
	return fromValues(sliceValues(rows), labels, c)
}

func raggedRow(row, length, wanted int, model string) error {
	return &Error{Row: int64(row), Problem: fmt.Sprintf("it has %d values, and %s has %d", length, model, wanted)}
}

// stretch is how many labels one core numbers at a time.
const stretch = 1 << 16

// codeLabels numbers the distinct labels as they appear.
func codeLabels[L ~string | ~int](codes []int32, labels []L) (texts []string) {
	numbers := map[L]int32{}
	number := func(label L) int32 {
		code, ok := numbers[label]
		if !ok {
			code = int32(len(texts))
			numbers[label] = code
			// By reflection, since a label's String method need not tell labels apart.
			if value := reflect.ValueOf(label); value.CanInt() {
				texts = append(texts, strconv.FormatInt(value.Int(), 10))
			} else {
				texts = append(texts, value.String())
			}
		}
		return code
	}
	integers, _ := any(labels).([]int)
	var small [256]int32 // one more than the code of each label from -1
	for i, label := range integers {
		slot := uint(label + 1)
		if slot >= uint(len(small)) {
			codes[i] = number(labels[i])
			continue
		}
		if small[slot] == 0 {
			small[slot] = 1 + number(labels[i])
		}
		codes[i] = small[slot] - 1
	}
	for i := len(integers); i < len(labels); i++ {
		codes[i] = number(labels[i])
	}
	return texts
}

// setLabels stores the labels of all stretches, in the order of their names, and
// returns the class of each.
func (m *memory) setLabels(stretches [][]string) (classes map[string]int32) {
	texts := union(slices.Concat(stretches...), nil)
	words, order := make([]table.Word, len(texts)), make([]int32, len(texts))
	rule := matching{needsCase(texts), asWhole}
	for k, text := range texts {
		words[k], order[k] = table.Markers{}.ReadName(text), int32(k)
		if words[k].Kind != table.Missing && words[k].Value != math.Trunc(words[k].Value) {
			m.codes, rule.numbers = true, asWritten
		}
		m.clean = m.clean && len(text) <= maxLevelBytes
	}
	keys := make(map[string]bool, len(texts))
	for _, w := range words {
		keys[rule.key(spell(w))] = true
	}
	m.clean = m.clean && len(keys) == len(texts) && !keys[""] && len(texts) <= maxClasses
	if m.clean {
		slices.SortFunc(order, func(a, b int32) int { return compareLevels(spell(words[a]), spell(words[b])) })
	}
	classes = make(map[string]int32, len(texts))
	m.labels, m.counts = make([]table.Word, len(texts)), make([]int64, len(texts))
	for k, code := range order {
		classes[texts[code]], m.labels[k] = int32(k), words[code]
	}
	return classes
}

// recode turns each stretch's own numbers for its labels into classes, and counts them.
func (m *memory) recode(stretches [][]string, classes map[string]int32) {
	parallel.Ranges(len(m.rows.Class), stretch, func(lo, hi int) {
		texts, codes := stretches[lo/stretch], m.rows.Class[lo:hi]
		class := make([]int32, len(texts))
		counts := make([]int64, len(texts), len(texts)+16) // on cache lines of their own
		for code, text := range texts {
			class[code] = classes[text]
		}
		for i, code := range codes {
			codes[i] = class[code]
			counts[code]++
		}
		for code, count := range counts {
			atomic.AddInt64(&m.counts[class[code]], count)
		}
	})
}
