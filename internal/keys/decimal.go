package keys

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// magnitude is an unsigned integer of 256 bits, least significant word first.
type magnitude [4]uint64

// mostDigits is room for any magnitude, which has at most 78, in steps of 19.
const mostDigits = 5 * 19

// longestDecimal bounds the key of a decimal. A byte has fewer than three digits.
func longestDecimal(width, scale int) int { return len("-0.") + 3*width + max(scale, -scale) }

// appendDecimal appends the key of value / 10^scale, where value is a little-endian
// two's-complement integer. That is an integer's key if it is whole and in range, and
// otherwise its plain text, with no exponent and no zeros at the end of a fraction.
func appendDecimal(dst, value []byte, scale int) []byte {
	m, negative := magnitudeOf(value)
	if whole, ok := m.scaled(scale); ok && !negative {
		return le.AppendUint64(dst, whole)
	} else if ok && whole <= 1<<63 {
		return le.AppendUint64(dst, -whole)
	}
	if negative {
		dst = append(dst, '-')
	}
	var room [mostDigits]byte
	digits := m.digits(&room)
	if scale <= 0 {
		return appendZeros(append(dst, digits...), -scale)
	}
	point := max(0, len(digits)-scale)
	if dst = append(dst, digits[:point]...); point == 0 {
		dst = append(dst, '0')
	}
	if fraction := bytes.TrimRight(digits[point:], "0"); len(fraction) > 0 {
		dst = append(appendZeros(append(dst, '.'), scale-len(digits)), fraction...)
	}
	return dst
}

func appendZeros(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

func magnitudeOf(value []byte) (m magnitude, negative bool) {
	sign := uint64(int64(int8(value[len(value)-1])) >> 7) // all ones if it is negative
	m = magnitude{sign, sign, sign, sign}
	if len(value) == 4 {
		m[0] = uint64(int32(le.Uint32(value)))
	}
	for i := range len(value) / 8 {
		m[i] = le.Uint64(value[8*i:])
	}
	carry := sign & 1
	for i := range m {
		m[i], carry = bits.Add64(m[i]^sign, 0, carry)
	}
	return m, sign != 0
}

func (m *magnitude) isOneWord() bool { return m[1]|m[2]|m[3] == 0 }

// divide divides m by d, and returns the remainder.
func (m *magnitude) divide(d uint64) (rest uint64) {
	for i := len(m) - 1; i >= 0; i-- {
		if rest|m[i] != 0 {
			m[i], rest = bits.Div64(rest, m[i], d)
		}
	}
	return rest
}

// scaled returns m / 10^scale, if that is a whole number below 2^64.
func (m magnitude) scaled(scale int) (uint64, bool) {
	for ; scale > 0 && !m.isOneWord(); scale-- {
		if m.divide(10) != 0 {
			return 0, false
		}
	}
	whole := m[0]
	for ; scale > 0 && whole%10 == 0 && whole != 0; scale-- {
		whole /= 10
	}
	for ; scale < 0 && whole <= math.MaxUint64/10 && whole != 0; scale++ {
		whole *= 10
	}
	return whole, m.isOneWord() && (scale == 0 || whole == 0)
}

// digits returns m in decimal, with no leading zeros.
func (m magnitude) digits(room *[mostDigits]byte) []byte {
	if m.isOneWord() {
		return strconv.AppendUint(room[:0], m[0], 10)
	}
	start := len(room)
	for m != (magnitude{}) {
		rest := m.divide(1e19)
		for range 19 {
			start--
			room[start], rest = '0'+byte(rest%10), rest/10
		}
	}
	return bytes.TrimLeft(room[start:], "0")
}
