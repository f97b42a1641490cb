package report

import (
	"math"
	"strconv"
	"strings"

	"github.com/discern/discern/experiment"
	"github.com/discern/discern/internal/phrase"
)

// Each of these writes an undefined number, NaN, as nothing.

// exact writes a number so that it reads back to the same bits.
func exact[F ~float64](x F) string {
	if size := math.Abs(float64(x)); size == 0 || size >= 1e-6 && size < 1e21 {
		return format(x, 'f', -1)
	}
	return format(x, 'e', -1)
}

func format[F ~float64](x F, verb byte, precision int) string {
	if math.IsNaN(float64(x)) {
		return ""
	}
	return strconv.FormatFloat(float64(x), verb, precision, 64)
}

// fixed writes a number with that many decimals, and no sign on a zero.
func fixed[F ~float64](x F, decimals int) string {
	text := format(x, 'f', decimals)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// digits writes that many significant digits, with an exponent only if the
// number is very large or very small.
func digits[F ~float64](x F, n int) string {
	text := format(x, 'e', n-1)
	_, power, _ := strings.Cut(text, "e")
	exponent, err := strconv.Atoi(power)
	switch {
	case x == 0:
		return "0"
	case err != nil || exponent < -4 || exponent > 6:
		return text
	}
	return fixed(x, max(0, n-1-exponent))
}

// alike writes numbers in one unit with the same decimals: as many as give the
// largest four digits.
func alike(values []float64) (texts []string) {
	largest := 0.0
	for _, x := range values {
		largest = max(largest, math.Abs(x))
	}
	model := digits(largest, 4)
	_, decimals, _ := strings.Cut(model, ".")
	for _, x := range values {
		if strings.Contains(model, "e") {
			texts = append(texts, digits(x, 4))
		} else {
			texts = append(texts, fixed(x, len(decimals)))
		}
	}
	return texts
}

// brief writes a number of modest size in about five characters.
func brief[F ~float64](x F) string {
	if math.Abs(float64(x)) < 1 {
		return fixed(x, 3)
	}
	return digits(x, 4)
}

// percent writes a fraction. One that is not 0 never looks like 0.
func percent[F ~float64](x F) string {
	switch {
	case math.IsNaN(float64(x)):
		return ""
	case x > 0 && x < 0.00005:
		return "<0.01%"
	}
	return fixed(100*x, 2) + "%"
}

func pValue(p float64) string {
	if p < 1e-300 {
		return "<1e-300"
	}
	return digits(p, 2)
}

// count writes a whole number with its thousands marked.
func count[N int | int64](n N) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// counted writes "1 row" or "10,000 rows".
func counted[N int | int64](n N, noun string) string {
	_, noun, _ = strings.Cut(phrase.Count(n, noun), " ")
	return count(n) + " " + noun
}

// weight writes a number of rows, which weights or repeats may make fractional.
func weight[F ~float64](x F) string {
	if whole := math.Round(float64(x)); math.Abs(float64(x)-whole) <= 1e-9*whole && whole < 1e15 {
		return fixed(whole, 0)
	}
	if x >= 1 && x < 1000 {
		return fixed(x, 1)
	}
	return digits(x, 2)
}

// reducerName returns a reducer's name as prose has it.
func reducerName(name string) string {
	switch name {
	case "fd", "ld", "pca":
		return strings.ToUpper(name)
	case experiment.LearnedMetric:
		return "learned metric"
	case "chernoff":
		return "Chernoff"
	}
	return label(name)
}

// each returns f of every item.
func each[T, U any](items []T, f func(T) U) (results []U) {
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
}
