// Package decimal turns decimal text into the nearest float64, as
// [strconv.ParseFloat] does, but several times faster for the numbers that
// tables hold, and with a choice of decimal mark. [Fields] reads many at once,
// and [Append] goes the other way.
package decimal

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Parse returns the number that text spells, with point as its decimal mark.
// A number too large for a float64 is an infinity. Hexadecimal numbers and the
// words for NaN and infinity are not decimal numbers.
func Parse[T string | []byte](text T, point byte) (value float64, ok bool) {
	if value, n := Scan([]byte(text), point); n > 0 && n == len(text) {
		return value, true
	}
	digit := false
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' < 10:
			digit = true
		case c != point && c != '+' && c != '-' && c != 'e' && c != 'E':
			return 0, false
		}
	}
	if !digit {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(string(text), string(rune(point)), ".", 1), 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

// Scan reads the number at the start of text and returns it with its length.
// It takes only what it can convert exactly in a few instructions: up to 19
// significant digits, scaled by a modest power of ten. For anything else the
// length is 0, and [Parse] has the answer.
func Scan(text []byte, point byte) (value float64, n int) {
	if len(text) == 0 {
		return 0, 0
	}
	var negative uint64 // a number, since a branch on the sign cannot be predicted
	if text[0] == '-' {
		negative = 1
	}
	start := int(negative)
	if text[0] == '+' {
		start = 1
	}
	var digits uint64
	for n = start; n < len(text) && text[n]-'0' < 10; n++ {
		digits = digits*10 + uint64(text[n]-'0')
	}
	whole, places := n-start, 0
	if whole > maxDigits {
		return 0, 0
	}
	if n < len(text) && text[n] == point {
		n++
		for count := 8; count == 8; {
			var word uint64
			if n+8 <= len(text) {
				word = binary.LittleEndian.Uint64(text[n:])
			} else {
				word = loadShort(text[n:])
			}
			word, count = leadingDigits(word)
			if digits >= tens[maxDigits-count] {
				return 0, 0
			}
			digits = digits*tens[count] + eightDigits(word)
			n, places = n+count, places+count
		}
	}
	if whole+places == 0 {
		return 0, 0
	}
	if n < len(text) && text[n]|0x20 == 'e' {
		exponent, length := scanExponent(text[n+1:])
		if length == 0 {
			return 0, 0
		}
		n, places = n+1+length, places-exponent
	}
	// Any bound up to 2⁵³ would do. This one sends nearly all the numbers of a
	// file written in full precision the same way, which the processor foresees.
	switch small := digits < 1e15; {
	case small && uint(places) < uint(len(exactTens)):
		// Both operands are exact, so the one operation rounds correctly.
		value = float64(int64(digits)) / exactTens[places]
	case small && uint(-places) < uint(len(exactTens)):
		value = float64(int64(digits)) * exactTens[-places]
	case digits != 0 && uint(places) < uint(len(fives)):
		value = divide(digits, places)
	default:
		return 0, 0
	}
	return math.Float64frombits(math.Float64bits(value) | negative<<63), n
}

// maxDigits is the number of decimal digits that always fit in a uint64.
const maxDigits = 19

var (
	tens      [maxDigits + 1]uint64
	exactTens [23]float64 // the powers of ten that a float64 holds exactly
	fives     [28]uint64  // the powers of five that a uint64 holds
)

func init() {
	tens[0], exactTens[0], fives[0] = 1, 1, 1
	for i := 1; i < len(tens); i++ {
		tens[i] = 10 * tens[i-1]
	}
	for i := 1; i < len(exactTens); i++ {
		exactTens[i] = 10 * exactTens[i-1]
	}
	for i := 1; i < len(fives); i++ {
		fives[i] = 5 * fives[i-1]
	}
}

// loadShort returns fewer than eight bytes as a little-endian word.
func loadShort(text []byte) (word uint64) {
	for i, c := range text {
		word |= uint64(c) << (8 * i)
	}
	return word
}

// leadingDigits counts the digits that start eight bytes of text, and returns
// their values in the word's last bytes, behind zeros.
func leadingDigits(word uint64) (values uint64, count int) {
	const each = 0x0101010101010101
	word ^= '0' * each
	others := (word + (0x80-10)*each | word) & (0x80 * each)
	count = bits.TrailingZeros64(others) >> 3
	return word << uint(64-8*count), count
}

// eightDigits combines eight digit values, first in pairs and then in fours.
func eightDigits(word uint64) uint64 {
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff
}

// scanExponent reads a signed integer of up to four digits.
func scanExponent(text []byte) (exponent, n int) {
	sign := 1
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		n = 1
		if text[0] == '-' {
			sign = -1
		}
	}
	start := n
	for ; n < len(text) && text[n]-'0' < 10; n++ {
		exponent = exponent*10 + int(text[n]-'0')
	}
	if n == start || n-start > 4 {
		return 0, 0
	}
	return sign * exponent, n
}

// divide returns digits/10^places, correctly rounded. It divides by the power
// of five in integers, to at least 62 bits. Setting the last of those when
// there is a remainder makes the conversion round as the true quotient would.
func divide(digits uint64, places int) float64 {
	up, down := bits.LeadingZeros64(digits), bits.LeadingZeros64(fives[places])
	digits <<= up
	quotient, remainder := bits.Div64(digits>>2, digits<<62, fives[places]<<down)
	if remainder != 0 {
		quotient |= 1
	}
	scale := math.Float64frombits(uint64(1023+down-up-62-places) << 52)
	return float64(int64(quotient)) * scale
}
