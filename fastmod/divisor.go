package fastmod

import (
	"errors"
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/ohbf/ohbf/internal/kernel"
)

// ErrDivisor reports a divisor below 2.
var ErrDivisor = errors.New("fastmod: a divisor must be at least 2")

const (
	// To fold a value is to sum each lane's share of the fractional part of x/m,
	// and multiply that by m. foldLanes is the widest value that is folded.
	foldLanes = 8
	// foldLimit is the greatest divisor that is folded. Each lane's share is short
	// by up to 2×2^-64, and the sum of those errors must stay below 1/m.
	foldLimit = 1 << 59
)

// Kernel names the code that batches run: "portable", "avx2" or "avx512".
// It is the best that the CPU has, unless the OHBF_KERNEL environment variable
// names a lower one or the build has the purego tag.
func Kernel() string { return kernel.Active.String() }

// Divisor is a number with its precomputed reciprocal. Make one with [New].
type Divisor struct {
	m uint64
	// digits is 1/m in base 2^64, so digits[j:] is the fractional part of 2^(64j)/m.
	digits [foldLanes + 1]uint64
	// inverse is the reciprocal of m<<shift that modSpread uses.
	inverse uint64
	shift   uint8 // how far m must move left to have its top bit set
	level   kernel.Level
}

// New prepares m, which must be at least 2, as a divisor.
func New(m uint64) (*Divisor, error) {
	d := new(Divisor)
	if err := d.init(m); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Divisor) init(m uint64) error {
	if m < 2 {
		return fmt.Errorf("%w, not %d", ErrDivisor, m)
	}
	*d = Divisor{m: m, shift: uint8(bits.LeadingZeros64(m)), level: kernel.Active}
	rest := uint64(1)
	for j := range d.digits {
		d.digits[j], rest = bits.Div64(rest, 0, m)
	}
	d.inverse, _ = bits.Div64(^(m << d.shift), ^uint64(0), m<<d.shift)
	return nil
}

// Value returns the divisor itself.
func (d *Divisor) Value() uint64 { return d.m }

// Mod returns x modulo the divisor.
func (d *Divisor) Mod(x uint64) uint64 {
	quotient, _ := bits.Mul64(x, d.digits[0]) // the true quotient, or one less
	r := x - quotient*d.m
	return min(r, r-d.m)
}

// ModWide returns the remainder of the value with the given lanes, of which
// there may be any number.
func (d *Divisor) ModWide(lanes []uint64) uint64 {
	return d.modSpread(unsafe.SliceData(lanes), len(lanes), 1)
}

// folds reports whether summing each lane's share of the fraction x/m is exact.
func (d *Divisor) folds(lanes int) bool { return lanes <= foldLanes && d.m <= foldLimit }

// share returns the fractional part of x times high/2^64 + low/2^128, in units of 2^-64.
func share(x, high, low uint64) uint64 {
	carry, _ := bits.Mul64(x, low)
	return x*high + carry
}

// bias is the most that the shares of so many lanes lose to truncation. A sum that
// starts from it is never less than the true fraction.
func bias(lanes int) uint64 { return 2 * uint64(lanes) }

// modSpread is ModWide for lanes that lie stride words apart. What it cannot fold it takes in one
// lane at a time, by Algorithm 4 of Möller and Granlund, "Improved Division by Invariant
// Integers" (2011), which serves any divisor and any number of lanes.
//
//direct:nosplit
func (d *Divisor) modSpread(first *uint64, lanes, stride int) uint64 {
	if d.folds(lanes) {
		fraction := bias(lanes)
		for j := range lanes {
			fraction += share(*(*uint64)(unsafe.Add(unsafe.Pointer(first), 8*j*stride)), d.digits[j&(foldLanes-1)], d.digits[j&(foldLanes-1)+1])
		}
		r, _ := bits.Mul64(fraction, d.m)
		return r
	}
	m := d.m << d.shift
	var r uint64 // the remainder so far, shifted like m
	for j := lanes - 1; j >= 0; j-- {
		x := *(*uint64)(unsafe.Add(unsafe.Pointer(first), 8*j*stride))
		high, low := r|x>>(64-d.shift), x<<d.shift
		quotient, fraction := bits.Mul64(d.inverse, high)
		fraction, carry := bits.Add64(fraction, low, 0)
		r = low - (quotient+high+carry+1)*m
		if r > fraction {
			r += m
		}
		r = min(r, r-m)
	}
	return r >> d.shift
}
