package softfloat

import "math/bits"

// Add returns a + b.
func (u *Unit) Add(a, b uint64) uint64 { return u.MultiplyAdd(a, u.One(), b) }

// Multiply returns a * b.
func (u *Unit) Multiply(a, b uint64) uint64 {
	// A zero of the product's own sign changes no product.
	return u.MultiplyAdd(a, b, (a^b)&u.Sign())
}

// MultiplyAdd returns a * b + c, rounded once.
func (u *Unit) MultiplyAdd(a, b, c uint64) uint64 {
	sign, addendSign := (a^b)&u.Sign(), c&u.Sign()
	if !u.IsRegular(a) || !u.IsRegular(b) || u.magnitude(c) >= u.infinity() {
		return u.multiplyAddSpecial(a, b, c)
	}
	x, xExponent := u.unpack(a)
	y, yExponent := u.unpack(b)
	// Each term has 128 bits, the highest of them clear for the carry.
	high, low := bits.Mul64(x>>1, y)
	exponent := xExponent + yExponent + 1
	if !u.isZero(c) {
		addendHigh, addendExponent := u.unpack(c)
		addendLow := uint64(0)
		addendHigh, addendExponent = addendHigh>>1, addendExponent-63
		if addendExponent > exponent {
			high, low = shiftRightSticky(high, low, addendExponent-exponent)
			exponent = addendExponent
		} else {
			addendHigh, addendLow = shiftRightSticky(addendHigh, 0, exponent-addendExponent)
		}
		var carry uint64
		if sign == addendSign {
			low, carry = bits.Add64(low, addendLow, 0)
			high += addendHigh + carry
		} else {
			if high < addendHigh || high == addendHigh && low < addendLow {
				high, low, addendHigh, addendLow, sign = addendHigh, addendLow, high, low, addendSign
			}
			low, carry = bits.Sub64(low, addendLow, 0)
			high -= addendHigh + carry
		}
	}
	if high|low == 0 {
		return u.cancelled()
	}
	excess := bits.Len64(high)
	_, low = shiftRightSticky(high, low, excess)
	return u.round(sign, low, exponent+excess)
}

// multiplyAddSpecial handles the operands whose result needs no rounding.
func (u *Unit) multiplyAddSpecial(a, b, c uint64) uint64 {
	sign, infinite := (a^b)&u.Sign(), u.isInfinite(a) || u.isInfinite(b)
	opposed, factorIsNaN, addendIsNaN := sign != c&u.Sign(), u.anyNaN(a, b), u.anyNaN(c, c)
	switch {
	case infinite && (u.isZero(a) || u.isZero(b)):
		return u.invalid()
	case factorIsNaN || addendIsNaN:
		return u.NaN()
	case infinite && u.isInfinite(c) && opposed:
		return u.invalid()
	case infinite:
		return sign | u.infinity()
	case u.isZero(c) && opposed:
		return u.cancelled()
	}
	return c
}

// cancelled returns the sum of a number and its negative.
func (u *Unit) cancelled() uint64 {
	if u.Rounding == Down {
		return u.Sign()
	}
	return 0
}

// Divide returns a / b.
func (u *Unit) Divide(a, b uint64) uint64 {
	sign := (a ^ b) & u.Sign()
	switch {
	case u.anyNaN(a, b):
		return u.NaN()
	case !u.IsRegular(a) && u.magnitude(a) == u.magnitude(b):
		return u.invalid()
	case u.isInfinite(a):
		return sign | u.infinity()
	case u.isZero(b):
		u.Flags |= DivideByZero
		return sign | u.infinity()
	case u.isZero(a) || u.isInfinite(b):
		return sign
	}
	x, xExponent := u.unpack(a)
	y, yExponent := u.unpack(b)
	quotient, remainder := bits.Div64(x>>1, 0, y)
	return u.round(sign, quotient|sticky(remainder), xExponent-yExponent-63)
}

// SquareRoot returns the square root of a.
func (u *Unit) SquareRoot(a uint64) uint64 {
	switch {
	case u.anyNaN(a, a):
		return u.NaN()
	case u.isZero(a) || a == u.infinity():
		return a
	case a&u.Sign() != 0:
		return u.invalid()
	}
	// The radicand is x * 2^64, with an even exponent.
	x, exponent := u.unpack(a)
	x, exponent = x>>(exponent&1), exponent+exponent&1
	root := uint64(0)
	for bit := uint64(1) << 63; bit>>(61-u.fractionBits) != 0; bit >>= 1 {
		if high, low := bits.Mul64(root|bit, root|bit); high < x || high == x && low == 0 {
			root |= bit
		}
	}
	high, low := bits.Mul64(root, root)
	return u.round(0, root|sticky((high^x)|low), exponent/2-32)
}
