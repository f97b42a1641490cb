package decimal

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"sync"
)

// Append appends the shortest decimal that reads back as x. The text is that of
// strconv.AppendFloat(dst, x, 'g', -1, 64), but comes about twice as fast for
// sizes under 1e5, such as probabilities. It may write in dst's spare capacity.
func Append(dst []byte, x float64) []byte {
	size := math.Abs(x)
	if !(size >= 1e-300 && size < 1e5) {
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	}
	if x < 0 {
		dst = append(dst, '-')
	}
	number, exponent := shortest(size)
	whole := 17 + exponent // digits before the point; less than 1 if zeros follow it
	if number < 1e16 {
		number, whole = 10*number, whole-1
	}
	middle, last := spread(number/1e8%1e8), spread(number%1e8)
	count := 17 - bits.LeadingZeros64(last-zeros)/8 // of digits, without the zeros that end them
	if last == zeros {
		count -= bits.LeadingZeros64(middle-zeros) / 8
	}
	power := 0
	if whole < -3 {
		power, whole = 1-whole, 1
	}

	dst = slices.Grow(dst, 24)
	text, first := dst[len(dst):][:24], max(1, 2-whole)
	binary.LittleEndian.PutUint64(text, zeros)
	text[first] = byte('0' + number/1e16)
	binary.LittleEndian.PutUint64(text[first+1:], middle)
	binary.LittleEndian.PutUint64(text[first+9:], last)
	for i := range whole {
		text[i] = text[i+1]
	}
	text[max(whole, 1)] = '.'
	if count <= whole {
		first, count = 0, whole
	}
	dst = dst[:len(dst)+first+count]
	if power == 0 {
		return dst
	}
	dst = append(dst, "e-"...)
	if power >= 100 {
		dst = append(dst, byte('0'+power/100))
	}
	return append(dst, byte('0'+power/10%10), byte('0'+power%10))
}

// zeros is eight digits 0.
const zeros = 0x3030303030303030

// spread returns the eight digits of n as bytes, the first lowest. It splits the
// halves, the quarters and the eighths of one word each in a single step.
func spread(n uint64) uint64 {
	x := n/1e4 | n%1e4<<32
	high := x * 10486 >> 20 & 0x7f0000007f // each half over 100
	x = high | (x-high*100)<<16
	high = x * 103 >> 10 & 0x000f000f000f000f // each quarter over 10
	return zeros + high | (x-high*10)<<8
}

// shortest returns the number·10^exponent with the fewest significant digits
// that rounds to x, which is positive, normal and under 2⁵³. With the zeros that
// end it, the number has 16 or 17 digits. It is Giulietti's Schubfach algorithm (2020).
func shortest(x float64) (number uint64, exponent int) {
	raw := math.Float64bits(x)
	mantissa, power := raw&(1<<52-1)|1<<52, int(raw>>52)-1075
	below := 4*mantissa - 2
	exponent = power * 1262611 >> 22 // ⌊log₁₀ 2^power⌋
	if mantissa == 1<<52 {           // The float below is only half as far away.
		below, exponent = below+1, (power*1262611-524031)>>22
	}
	ten, shift := powersOfTen()[-exponent], power+(-exponent*1741647)>>19+1
	// scaled returns quarters of a unit in the last digit, rounded to odd.
	scaled := func(quarters uint64) uint64 {
		carried, _ := bits.Mul64(ten[1], quarters<<shift)
		high, low := bits.Mul64(ten[0], quarters<<shift)
		low, carry := bits.Add64(low, carried, 0)
		return (high + carry) | min(low>>1, 1)
	}
	// What lies from lower to upper reads back as x.
	lower, middle, upper := scaled(below)+mantissa&1, scaled(4*mantissa), scaled(4*mantissa+2)-mantissa&1

	// The choices are made in arithmetic, since no branch here could be predicted.
	number = middle / 4
	tens := number / 10 * 10
	downFits, upFits := atMost(lower, 4*tens), atMost(4*tens+40, upper)
	tens += 10 * (1 - downFits)
	number += atMost(4*number+1, lower) | atMost(4*number+4, upper)&atMost(4*number+3, middle+number&1)
	return number + (downFits^upFits)*(tens-number), exponent
}

// atMost returns 1 if a ≤ b, and otherwise 0. Both are under 2⁶³.
func atMost(a, b uint64) uint64 { return (a - b - 1) >> 63 }

// powersOfTen returns the leading 128 bits of 10⁰, 10¹, …, rounded up.
var powersOfTen = sync.OnceValue(func() *[320][2]uint64 {
	var table [320][2]uint64
	power, one := big.NewInt(1), big.NewInt(1)
	for i := range table {
		leading := new(big.Int).Lsh(power, 128)
		leading.Sub(leading, one).Rsh(leading, uint(power.BitLen())).Add(leading, one)
		raw := leading.FillBytes(make([]byte, 16))
		table[i] = [2]uint64{binary.BigEndian.Uint64(raw), binary.BigEndian.Uint64(raw[8:])}
		power.Mul(power, big.NewInt(10))
	}
	return &table
})
