package softfloat

// FromInteger returns the value of x, which is read as an int64 if signed.
func (u *Unit) FromInteger(x uint64, signed bool) uint64 {
	switch {
	case x == 0:
		return 0
	case signed && int64(x) < 0:
		return u.round(u.Sign(), -x, 0)
	}
	return u.round(0, x, 0)
}

// ToInteger rounds a to an integer of width bits, in two's complement. One that does not fit gives the nearest that does.
func (u *Unit) ToInteger(a uint64, width int, signed bool) uint64 {
	negative := a&u.Sign() != 0 && !u.isNaN(a)
	limit := ^uint64(0) >> (64 - width) // of the magnitude
	switch {
	case signed && negative:
		limit = limit>>1 + 1
	case signed:
		limit >>= 1
	case negative:
		limit = 0
	}
	magnitude, inexact, fits := uint64(0), false, u.isZero(a)
	if u.IsRegular(a) {
		if significand, exponent := u.unpack(a); exponent <= 0 {
			magnitude, inexact = u.shiftRight(significand, -exponent, negative)
			fits = magnitude <= limit
		}
	}
	if !fits {
		magnitude = limit
		u.Flags |= Invalid
	} else if inexact {
		u.Flags |= Inexact
	}
	if negative {
		return -magnitude
	}
	return magnitude
}

// Convert returns the value of a, which has the format from.
func (u *Unit) Convert(a uint64, from Format) uint64 {
	sign := sticky(a&from.Sign()) * u.Sign()
	switch {
	case from.signals(a):
		return u.invalid()
	case from.isNaN(a):
		return u.NaN()
	case from.isInfinite(a):
		return sign | u.infinity()
	case from.isZero(a):
		return sign
	}
	significand, exponent := from.unpack(a)
	return u.round(sign, significand, exponent)
}
