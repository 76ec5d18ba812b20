package softfloat

// rank maps the values that are not NaN to integers in the same order, with -0 below +0.
func (f Format) rank(x uint64) int64 {
	if x&f.Sign() != 0 {
		return ^int64(f.magnitude(x))
	}
	return int64(x)
}

// Equal reports whether a == b.
func (u *Unit) Equal(a, b uint64) bool { return !u.anyNaN(a, b) && (a == b || u.isZero(a|b)) }

// Less reports whether a < b.
func (u *Unit) Less(a, b uint64) bool {
	return u.areOrdered(a, b) && u.rank(a) < u.rank(b) && !u.isZero(a|b)
}

// LessOrEqual reports whether a <= b.
func (u *Unit) LessOrEqual(a, b uint64) bool { return u.areOrdered(a, b) && !u.Less(b, a) }

func (u *Unit) areOrdered(a, b uint64) bool {
	if u.isNaN(a) || u.isNaN(b) {
		u.Flags |= Invalid
		return false
	}
	return true
}

// Extreme returns the greater of a and b, or else the lesser. A number wins over a NaN.
func (u *Unit) Extreme(a, b uint64, greater bool) uint64 {
	switch unordered := u.anyNaN(a, b); {
	case u.isNaN(a) && u.isNaN(b):
		return u.NaN()
	case u.isNaN(a), !unordered && u.rank(a) < u.rank(b) == greater:
		return b
	}
	return a
}

// Class returns the bit that fclass sets for x.
func (f Format) Class(x uint64) uint64 {
	// The bits 0 to 7 go from minus infinity to plus infinity, and so mirror each other.
	fromZero := 2
	switch {
	case f.signals(x):
		return 1 << 8
	case f.isNaN(x):
		return 1 << 9
	case f.isInfinite(x):
		fromZero = 3
	case f.isZero(x):
		fromZero = 0
	case f.magnitude(x)>>f.fractionBits == 0:
		fromZero = 1
	}
	if x&f.Sign() != 0 {
		return 1 << (3 - fromZero)
	}
	return 1 << (4 + fromZero)
}
