package loop

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// maxDigitModulus keeps the sum of two residues from wrapping.
const maxDigitModulus = 1 << 30

// skipper emits the effect of a digitLoop's first iterations.
type skipper struct {
	*digitLoop
	ir.Builder
	sizes, signs [maxSources]*ir.Value // of the sources; a sign is a mask
	count, mask  *ir.Value             // the number of iterations, and their digits
}

func (d *digitLoop) skip() {
	s := skipper{digitLoop: d, Builder: d.Entry()}
	for i, phi := range d.sources {
		if s.signs[i] = s.word(0); i > 0 && d.looksAhead {
			s.sizes[i] = s.BinaryConst(ir.OpLShr, s.sizes[0], 1)
			continue
		}
		s.sizes[i] = d.First(phi)
		if d.signed>>i&1 != 0 {
			s.signs[i] = s.BinaryConst(ir.OpAShr, s.sizes[i], 31)
			s.sizes[i] = s.withSign(s.sizes[i], i)
		}
	}
	length := s.lengthWord()
	before, valid := d.Preheader(), s.condition(length)
	join := before.SplitEdge(d.Header)
	d.Forest.Add(join, d.Parent)
	fast := before.SplitEdge(join)
	d.Forest.Add(fast, d.Parent)
	before.AddBranch(s.Not(valid), join)
	s.Builder = ir.Before(fast.Last())
	s.countIterations(length)

	advanced := map[*ir.Value]*ir.Value{}
	for i, phi := range d.sources {
		advanced[phi] = s.withSign(s.Binary(ir.OpLShr, s.sizes[i], s.count), i)
	}
	for _, w := range d.weights {
		advanced[w.phi] = s.addProduct(s.word(0), w, s.BinaryConst(ir.OpAdd, s.mask, 1))
	}
	for _, sum := range d.sums {
		advanced[sum.phi] = s.advance(sum)
	}
	for phi := range d.Header.Phis() {
		first := d.First(phi)
		start := join.NewPhi(ir.I32, first, first)
		start.SetArg(join.PredIndex(fast), advanced[phi])
		phi.SetArg(d.Header.PredIndex(join), start)
	}
}

func (s *skipper) word(x int64) *ir.Value { return s.Const(ir.I32, x) }

// withSign negates v if source i is negative.
func (s *skipper) withSign(v *ir.Value, i int) *ir.Value {
	return s.Binary(ir.OpSub, s.Binary(ir.OpXor, v, s.signs[i]), s.signs[i])
}

// lengthWord returns a word whose highest digit is the first at which the sources may end the loop, or nil.
func (s *skipper) lengthWord() *ir.Value {
	var word *ir.Value
	for i := range s.sources {
		switch {
		case (s.end.any|s.end.all)>>i&1 == 0:
		case word == nil:
			word = s.sizes[i]
		case s.end.any != 0:
			word = s.Binary(ir.OpOr, word, s.sizes[i])
		default:
			word = s.Binary(ir.OpUMin, word, s.sizes[i])
		}
	}
	return word
}

// condition returns the test that the closed forms hold, and are worth their price.
func (s *skipper) condition(length *ir.Value) *ir.Value {
	valid := s.Builder.Func().Bool(true)
	require := func(pred ir.Pred, x, y *ir.Value) { valid = s.Binary(ir.OpAnd, valid, s.ICmp(pred, x, y)) }
	for i := range s.sources {
		if s.signed>>i&1 == 0 && s.sizes[i] != length && (i == 0 || !s.looksAhead) {
			require(ir.SGE, s.sizes[i], s.word(0))
		}
	}
	if length != nil {
		require(ir.SGE, length, s.word(1<<minSkippedDigits))
	}
	for _, w := range s.weights {
		if w.modulus != nil {
			require(ir.ULE, w.modulus, s.word(maxDigitModulus))
			require(ir.ULT, s.First(w.phi), w.modulus)
		}
	}
	for _, sum := range s.sums {
		if sum.weight.modulus != nil {
			require(ir.ULT, s.First(sum.phi), sum.weight.modulus)
		}
	}
	return valid
}

func (s *skipper) countIterations(length *ir.Value) {
	const most = 31
	switch {
	case s.end.while != nil:
		// The lowest digit at which the loop may end.
		ends := s.BinaryConst(ir.OpXor, s.digitsIn(s.end.while), -1)
		if length != nil {
			ends = s.Binary(ir.OpOr, ends, s.Binary(ir.OpShl, s.word(1), s.highestDigit(length)))
		}
		ends = s.BinaryConst(ir.OpOr, ends, ir.I32.Min())
		lowest := s.Binary(ir.OpAnd, ends, s.Binary(ir.OpSub, s.word(0), ends))
		s.count, s.mask = s.highestDigit(lowest), s.BinaryConst(ir.OpAdd, lowest, -1)
		return
	case length != nil:
		s.count = s.highestDigit(length)
	default:
		s.count = s.word(min(s.trips-1, most))
	}
	s.mask = s.BinaryConst(ir.OpAdd, s.Binary(ir.OpShl, s.word(1), s.count), -1)
}

// highestDigit returns the place of the highest 1 of v, which is the exponent of v as a double.
func (s *skipper) highestDigit(v *ir.Value) *ir.Value {
	const fraction, bias = 52, 1023
	bits := s.Emit(ir.OpBitcast, ir.I64, s.Emit(ir.OpUIToFP, ir.F64, v))
	return s.BinaryConst(ir.OpAdd, s.Emit(ir.OpTrunc, ir.I32, s.BinaryConst(ir.OpLShr, bits, fraction)), -bias)
}

// digitsIn returns a word with a 1 in each place where the sources' digits are in the table.
func (s *skipper) digitsIn(table *digitTable) *ir.Value {
	var words [len(table)]*ir.Value
	for negative := range digitSet(len(table)) {
		words[negative] = s.bitwise(table[negative&s.signed])
	}
	for i := len(s.sources) - 1; i >= 0; i-- {
		for j := range 1 << i {
			change := s.Binary(ir.OpAnd, s.Binary(ir.OpXor, words[j], words[j+1<<i]), s.signs[i])
			words[j] = s.Binary(ir.OpXor, words[j], change)
		}
	}
	return words[0]
}

// bitwise applies a truth table to the sizes. It uses the algebraic normal form: c0 ^ c1&x ^ c2&y ^ c3&x&y.
func (s *skipper) bitwise(truth uint8) *ir.Value {
	const or = 0b1110
	x, y := s.sizes[0], s.sizes[len(s.sources)-1]
	if len(s.sources) == 1 {
		truth = truth&3 | truth&3<<2
	}
	if truth == or {
		return s.Binary(ir.OpOr, x, y)
	}
	truth ^= truth & 0b0101 << 1
	truth ^= truth & 0b0011 << 2
	result := s.word(0)
	for i, term := range [...]*ir.Value{s.word(-1), x, y, s.Binary(ir.OpAnd, x, y)} {
		if truth>>i&1 != 0 {
			result = s.Binary(ir.OpXor, result, term)
		}
	}
	return result
}

func (s *skipper) advance(sum digitSum) *ir.Value {
	first, times := s.First(sum.phi), s.count
	if sum.table != everyDigit {
		digits := s.Binary(ir.OpAnd, s.digitsIn(&sum.table), s.mask)
		if sum.weight.phi != nil {
			return s.addProduct(first, sum.weight, s.BinaryConst(ir.OpMul, digits, sum.factor))
		}
		times = s.countOnes(digits)
	} else if sum.weight.phi != nil {
		return s.addProduct(first, sum.weight, s.BinaryConst(ir.OpMul, s.mask, sum.factor))
	}
	return s.Binary(ir.OpAdd, first, s.BinaryConst(ir.OpMul, times, sum.factor))
}

// addProduct returns base + w * times, in the arithmetic of w.
func (s *skipper) addProduct(base *ir.Value, w weight, times *ir.Value) *ir.Value {
	first := s.First(w.phi)
	if w.modulus == nil {
		return s.Binary(ir.OpAdd, base, s.Binary(ir.OpMul, first, times))
	}
	// The checks have shown that all but times are not negative, and extending a sign costs nothing.
	wide := func(v *ir.Value) *ir.Value { return s.Emit(ir.OpSExt, ir.I64, v) }
	total := s.Binary(ir.OpAdd, wide(base), s.Binary(ir.OpMul, wide(first), s.Emit(ir.OpZExt, ir.I64, times)))
	return s.Emit(ir.OpTrunc, ir.I32, s.Binary(ir.OpURem, total, wide(w.modulus)))
}

// countOnes adds up the digits of v in pairs, nibbles and bytes.
func (s *skipper) countOnes(v *ir.Value) *ir.Value {
	field := func(v *ir.Value, shift, mask int64) *ir.Value {
		return s.BinaryConst(ir.OpAnd, s.BinaryConst(ir.OpLShr, v, shift), mask)
	}
	v = s.Binary(ir.OpSub, v, field(v, 1, 0x55555555))
	v = s.Binary(ir.OpAdd, field(v, 0, 0x33333333), field(v, 2, 0x33333333))
	v = field(s.Binary(ir.OpAdd, v, s.BinaryConst(ir.OpLShr, v, 4)), 0, 0x0f0f0f0f)
	return s.BinaryConst(ir.OpLShr, s.BinaryConst(ir.OpMul, v, 0x01010101), 24)
}
