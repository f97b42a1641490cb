package export

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/template"

	"github.com/discern/discern/classify"
	"github.com/discern/discern/matrix"
	"github.com/discern/discern/prepare"
)

// A syntax is how a language writes values. Users' text reaches an exported
// file only through quote, and never enters a comment.
type syntax struct {
	indent        string
	minusInfinity string
	quote         func(string) string
}

var languages = map[string]syntax{
	"go": {"\t", "math.Inf(-1)", strconv.Quote},
	"c":  {"    ", "-INFINITY", quoteC},
}

func (s syntax) functions() template.FuncMap {
	return template.FuncMap{
		"knots":    func() int { return prepare.Knots },
		"softness": func() float64 { return classify.KernelSoftness },
		"upper":    strings.ToUpper,
		"quote":    s.quote,
		"number":   s.number,
		"texts":    func(v []string) string { return braced(v, s.quote, 1, s.indent, "") },
		"integers": func(v []int) string { return braced(v, strconv.Itoa, 16, s.indent, "") },
		"numbers":  func(v []float64) string { return braced(v, s.number, 4, s.indent, "") },
		"table": func(m *matrix.Dense) string {
			row := func(v []float64) string { return braced(v, s.number, 4, s.indent, s.indent) }
			return braced(m.ToRows(), row, 1, s.indent, "")
		},
	}
}

// number writes a value so that it reads back exactly.
func (s syntax) number(value float64) string {
	if math.IsInf(value, -1) { // the logarithm of a prior of zero
		return s.minusInfinity
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// braced writes a list in braces, with so many values to a line. The line that
// it starts on has the given margin.
func braced[V any](values []V, format func(V) string, perLine int, indent, margin string) string {
	short := len(values) <= perLine && perLine > 1
	var out strings.Builder
	for i, value := range values {
		if i%perLine == 0 && !short {
			out.WriteString("\n" + margin + indent)
		} else {
			out.WriteByte(' ')
		}
		out.WriteString(format(value) + ",")
	}
	if short {
		return "{" + strings.Trim(out.String(), " ,") + "}"
	}
	return "{" + out.String() + "\n" + margin + "}"
}

// longestCString is the longest string literal that C99 promises to accept.
const longestCString = 4095

// quoteC writes text as a C string, in ASCII and free of trigraphs. A NUL would
// end the string, so it becomes the four characters \x00, as in predictions.
func quoteC(text string) string {
	text = strings.ReplaceAll(text, "\x00", `\x00`)
	if len(text) > longestCString {
		character := func(b byte) string { return fmt.Sprintf(`'\%03o'`, b) }
		return "(const char[])" + braced([]byte(text+"\x00"), character, 12, "    ", "    ")
	}
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?':
			quoted = append(quoted, '\\', b)
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
