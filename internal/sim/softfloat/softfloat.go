// Package softfloat is IEEE 754 arithmetic as RISC-V defines it, with every rounding mode and flag.
// It uses integers only, so its results do not depend on the host. A value is its bits, in a uint64.
package softfloat

import "math/bits"

// Format is a binary format.
type Format struct{ exponentBits, fractionBits int }

// The formats.
var (
	Single = Format{8, 23}
	Double = Format{11, 52}
)

// Rounding is a rounding mode, numbered as in an instruction.
type Rounding uint8

// The rounding modes.
const (
	NearestEven Rounding = iota
	TowardZero
	Down
	Up
	NearestAway
)

// Flags is a set of exceptions, numbered as in fflags.
type Flags uint8

// The exceptions.
const (
	Inexact Flags = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid
)

// Unit does operations in one format and one rounding mode, and gathers their exceptions.
type Unit struct {
	Format
	Rounding Rounding
	Flags    Flags
}

// Sign returns the sign bit.
func (f Format) Sign() uint64 { return 1 << (f.exponentBits + f.fractionBits) }

// One returns the number 1.
func (f Format) One() uint64 { return uint64(f.bias()) << f.fractionBits }

// NaN returns the canonical NaN, which is the only one that arithmetic gives.
func (f Format) NaN() uint64 { return f.infinity() | f.quietBit() }

// IsRegular reports whether x is none of zero, infinity and NaN.
func (f Format) IsRegular(x uint64) bool { return f.magnitude(x)-1 < f.infinity()-1 }

func (f Format) bias() int                 { return 1<<(f.exponentBits-1) - 1 }
func (f Format) infinity() uint64          { return (1<<f.exponentBits - 1) << f.fractionBits }
func (f Format) quietBit() uint64          { return 1 << (f.fractionBits - 1) }
func (f Format) magnitude(x uint64) uint64 { return x &^ f.Sign() }
func (f Format) isZero(x uint64) bool      { return f.magnitude(x) == 0 }
func (f Format) isInfinite(x uint64) bool  { return f.magnitude(x) == f.infinity() }
func (f Format) isNaN(x uint64) bool       { return f.magnitude(x) > f.infinity() }
func (f Format) signals(x uint64) bool     { return f.isNaN(x) && x&f.quietBit() == 0 }

// unpack writes the magnitude of a regular x as significand * 2^exponent, with the significand's top bit set.
func (f Format) unpack(x uint64) (significand uint64, exponent int) {
	significand, biased := x&(1<<f.fractionBits-1), int(f.magnitude(x)>>f.fractionBits)
	if biased > 0 {
		significand |= 1 << f.fractionBits
	}
	shift := bits.LeadingZeros64(significand)
	return significand << shift, max(biased, 1) - f.bias() - f.fractionBits - shift
}

// round returns the value for significand * 2^exponent, which is not zero, with the given sign bit.
// The lowest bit of significand may stand for any lower bits that were lost.
func (u *Unit) round(sign, significand uint64, exponent int) uint64 {
	shift := bits.LeadingZeros64(significand)
	significand <<= shift
	biased, dropped, tiny := exponent-shift+63+u.bias(), 63-u.fractionBits, false
	if biased < 1 {
		// RISC-V detects tininess after rounding.
		rounded, _ := u.shiftRight(significand, dropped, sign != 0)
		tiny = biased < 0 || rounded>>(u.fractionBits+1) == 0
		biased, dropped = 1, dropped+1-biased
	}
	rounded, inexact := u.shiftRight(significand, dropped, sign != 0)
	// The leading bit of rounded adds the last 1 to the exponent field.
	result := uint64(min(biased, 1<<u.exponentBits-1)-1)<<u.fractionBits + rounded
	if result >= u.infinity() {
		u.Flags |= Overflow | Inexact
		if u.Rounding == TowardZero || u.Rounding == Down && sign == 0 || u.Rounding == Up && sign != 0 {
			return sign | (u.infinity() - 1)
		}
		return sign | u.infinity()
	}
	if inexact {
		u.Flags |= Inexact
		if tiny {
			u.Flags |= Underflow
		}
	}
	return sign | result
}

// shiftRight rounds magnitude / 2^count to a whole number.
func (u *Unit) shiftRight(magnitude uint64, count int, negative bool) (whole uint64, inexact bool) {
	const half = 1 << 63
	whole, rest := shiftRightSticky(magnitude, 0, count)
	up := false
	switch u.Rounding {
	case NearestEven:
		up = rest > half || rest == half && whole&1 != 0
	case NearestAway:
		up = rest >= half
	case Down:
		up = negative && rest != 0
	case Up:
		up = !negative && rest != 0
	}
	if up {
		whole++
	}
	return whole, rest != 0
}

// shiftRightSticky shifts 128 bits, and sets the lowest if any that it loses is set.
func shiftRightSticky(high, low uint64, count int) (uint64, uint64) {
	switch {
	case count >= 128:
		return 0, sticky(high | low)
	case count >= 64:
		return 0, high>>(count-64) | sticky(high<<(128-count)|low)
	}
	return high >> count, high<<(64-count) | low>>count | sticky(low<<(64-count))
}

func sticky(lost uint64) uint64 { return min(lost, 1) }

func (u *Unit) invalid() uint64 {
	u.Flags |= Invalid
	return u.NaN()
}

// anyNaN reports whether a or b is a NaN, and raises Invalid for one that signals.
func (u *Unit) anyNaN(a, b uint64) bool {
	if u.signals(a) || u.signals(b) {
		u.Flags |= Invalid
	}
	return u.isNaN(a) || u.isNaN(b)
}
