package isel

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A step is one instruction of a multiplication by shifts and additions.
type step struct {
	op    isa.Op // SLLI, ADD, SUB, or one of SH1ADD to SH3ADD
	x, y  term
	shift int64
}

// A term is an operand of a step.
type term uint8

const (
	nothing    term = iota
	original        // the number being multiplied
	latest          // the result of the step before, or the original
	beforeThat      // the result of the step before that
)

type productKey struct {
	factor int64
	budget int
}

var shiftAdds = [...]isa.Op{1: isa.SH1ADD, 2: isa.SH2ADD, 3: isa.SH3ADD}

// multiply computes x * factor, by shifts and additions if those cost no more than
// a multiplication. With lowWord set, a 32-bit product is likely to lose its sign extension later.
func (s *selector) multiply(t ir.Type, x mir.Reg, factor int64, lowWord bool) mir.Reg {
	if factor == 0 {
		return mir.Zero
	}
	budget := s.Tuning.Latency(isa.ClassMultiply)
	if !s.Optimize {
		budget = 1
	} else if !s.inLoop() {
		budget++
	}
	steps, ok := s.planProduct(factor, budget)
	extend := ok && t.Bits() < 64 && len(steps) > 0 && isShiftAdd(steps[len(steps)-1].op)
	if !ok || extend && !lowWord && len(steps) == budget {
		return s.apply(ir.OpMul, t, x, s.constant(factor))
	}
	terms := [...]mir.Reg{original: x, latest: x, beforeThat: x}
	for _, step := range steps {
		terms[latest], terms[beforeThat] = s.takeStep(t, step, terms[step.x], terms[step.y]), terms[latest]
	}
	if extend {
		return s.truncate(ir.I32, terms[latest])
	}
	return terms[latest]
}

func isShiftAdd(op isa.Op) bool { return op == isa.SH1ADD || op == isa.SH2ADD || op == isa.SH3ADD }

func (s *selector) takeStep(t ir.Type, step step, x, y mir.Reg) mir.Reg {
	switch step.op {
	case isa.SLLI:
		if step.shift >= 32 {
			return s.immediate(isa.SLLI, x, step.shift)
		}
		return s.applyImmediate(ir.OpShl, t, x, step.shift)
	case isa.ADD:
		return s.apply(ir.OpAdd, t, x, y)
	case isa.SUB:
		return s.apply(ir.OpSub, t, x, y)
	}
	return s.binary(step.op, x, y)
}

// planProduct returns the fewest steps, at most budget, that multiply by factor.
func (s *selector) planProduct(factor int64, budget int) ([]step, bool) {
	key := productKey{factor, budget}
	steps, known := s.products[key]
	for limit := 1; !known && steps == nil && limit <= budget && factor != 1; limit++ {
		steps, _ = searchProduct(factor, limit, s.Arch.Zba())
	}
	s.products[key] = steps
	return steps, steps != nil || factor == 1
}

// searchProduct tries each last step, and searches for the factor that must precede it.
func searchProduct(factor int64, budget int, zba bool) (steps []step, found bool) {
	// A step at most doubles the places where the bits of a number change.
	changes := bits.OnesCount64(uint64(factor ^ factor<<1))
	if factor == 1 || factor == 0 || budget == 0 || changes > 2<<budget {
		return nil, factor == 1
	}
	try := func(before int64, last ...step) {
		if !found && len(last) <= budget {
			if steps, found = searchProduct(before, budget-len(last), zba); found {
				steps = append(steps, last...)
			}
		}
	}
	if zeros := int64(bits.TrailingZeros64(uint64(factor))); zeros > 0 {
		try(factor>>zeros, step{isa.SLLI, latest, nothing, zeros})
	}
	try(factor-1, step{op: isa.ADD, x: latest, y: original})
	try(factor+1, step{op: isa.SUB, x: latest, y: original})
	if factor < 0 {
		try(-factor, step{op: isa.SUB, x: nothing, y: latest})
		try(1-factor, step{op: isa.SUB, x: original, y: latest})
	}
	for shift := 1; zba && shift < len(shiftAdds); shift++ {
		op, scale := shiftAdds[shift], int64(1)<<shift
		if factor%(scale+1) == 0 {
			try(factor/(scale+1), step{op: op, x: latest, y: latest})
		}
		if (factor-1)%scale == 0 {
			try((factor-1)/scale, step{op: op, x: latest, y: original})
		}
		try(factor-scale, step{op: op, x: original, y: latest})
	}
	for shift := int64(2); budget >= 4 && shift < 31 && 1<<shift < factor; shift++ {
		if factor%(1<<shift+1) == 0 {
			try(factor/(1<<shift+1), step{isa.SLLI, latest, nothing, shift}, step{op: isa.ADD, x: latest, y: beforeThat})
		}
		if factor%(1<<shift-1) == 0 {
			try(factor/(1<<shift-1), step{isa.SLLI, latest, nothing, shift}, step{op: isa.SUB, x: latest, y: beforeThat})
		}
	}
	return steps, found
}
