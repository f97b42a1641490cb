package table

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/discern/discern/internal/decimal"
)

// undress reads a number that has a sign of currency or per cent, marks that group its digits,
// a typographer's minus, or an accountant's parentheses around such a number. "20%" is 20.
func undress(text string, n Notation) (value float64, ok bool) {
	const longest = 48
	start := strings.IndexAny(text[:min(len(text), 12)], "0123456789.,")
	if start < 0 || len(text) > longest {
		return 0, false
	}
	end := strings.LastIndexAny(text, "0123456789") + 1
	if end <= start {
		return 0, false
	}
	before, digits, after := text[:start], text[start:end], text[end:]
	debit := strings.Contains(before, "(") && strings.HasSuffix(after, ")")
	if debit {
		before, after = strings.Replace(before, "(", "", 1), after[:len(after)-1]
	}
	minuses, units, ok := countSigns(before, after)
	if debit {
		minuses++
	}
	if !ok || minuses > 1 || units > 1 {
		return 0, false
	}
	value, ok = decimal.Parse(digits, n.Point)
	if ok && debit && units == 0 { // "(2)" may be anything.
		return 0, false
	}
	if !ok && (n.Groups || !IsAmbiguous(text)) {
		value, ok = decimal.Parse(ungroup(digits, n.Point), n.Point)
	}
	if minuses > 0 {
		value = -value
	}
	return value, ok && !math.IsInf(value, 0)
}

// countSigns counts the minus signs, and those of currency or per cent, around a number's digits.
// It reports whether nothing else stands there.
func countSigns(before, after string) (minuses, units int, ok bool) {
	if country, rest, found := strings.Cut(before, "$"); found && len(country) <= 2 { // as in R$ and US$
		before = strings.TrimFunc(country, unicode.IsUpper) + "$" + rest
	}
	for i, r := range before + after {
		switch leads := i < len(before); {
		case unicode.Is(unicode.Zs, r), leads && r == '+':
		case leads && (r == '-' || r == '−'):
			minuses++
		case r == '%' || unicode.Is(unicode.Sc, r):
			units++
		default:
			return 0, 0, false
		}
	}
	return minuses, units, true
}

// ungroup returns a number without the marks that group its digits in threes, or in twos
// before the last three as in India. It returns "" if they are not grouped so.
func ungroup(digits string, point byte) string {
	whole, _, _ := strings.Cut(digits, string(point))
	at := strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	if at < 1 || at > 3 || whole[0] == '0' {
		return ""
	}
	mark, _ := utf8.DecodeRuneInString(whole[at:])
	if !strings.ContainsRune(".,'’", mark) && !unicode.Is(unicode.Zs, mark) {
		return ""
	}
	groups := strings.Split(whole, string(mark))
	for i, group := range groups[1:] {
		lakh := len(group) == 2 && mark == ',' && at <= 2 && i+2 < len(groups)
		if len(group) != 3 && !lakh || strings.Trim(group, "0123456789") != "" {
			return ""
		}
	}
	return strings.Join(groups, "") + digits[len(whole):]
}

// leadingCurrencies are the signs that stand before a number whose commas group thousands.
const leadingCurrencies = "$£¥₹"

// IsAmbiguous reports whether a number's one point or comma may be its decimal mark and
// may group thousands, as in "1,234". In "$1,234" it groups.
func IsAmbiguous(text string) bool {
	at := strings.IndexAny(text, ".,")
	if at < 0 {
		return false
	}
	before, after := strings.TrimRight(text[:at], "0123456789"), strings.TrimLeft(text[at+1:], "0123456789")
	whole, fraction := at-len(before), len(text)-len(after)-at-1
	if fraction != 3 || whole < 1 || whole > 3 || text[len(before)] == '0' {
		return false
	}
	money := text[at] == ',' && strings.ContainsAny(before, leadingCurrencies)
	return !money && !strings.ContainsAny(before+after, "0123456789")
}
