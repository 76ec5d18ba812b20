package cost

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// How often a core guesses a test of erratic data wrong, in percent. Other tests are taken to be guessed right.
const (
	missesOfBit      = 35
	missesOfOrder    = 30
	missesOfEquality = 15
	missesOfBound    = 18 // the order of a number and a constant
	missesOfClamp    = 12 // a minimum or maximum with a fixed bound
)

const (
	// MinHashFactor is the factor from which a product scatters its values. 2 and 10 are below it.
	MinHashFactor = 16
	// maxSteps bounds the search for the source of a value. What takes longer counts as erratic.
	maxSteps = 64
	maxFanIn = 8 // operands of a phi that are followed
)

// Outcome is a value that a test chooses from two options.
type Outcome struct {
	Result  *ir.Value
	Options [2]*ir.Value
}

// Predictor estimates how well a core guesses tests. Its answers affect speed only.
type Predictor struct {
	loops *analysis.LoopForest
	loop  *analysis.Loop // of the current question
	steps []step
}

// step is a value that the tested one comes from, and what lies between the two.
type step struct {
	value   *ir.Value
	carried bool // a loop's back edge
	reduced bool // a remainder, a mask or a choice, which hides the order of numbers
}

// NewPredictor returns a predictor for the function of the loops.
func NewPredictor(loops *analysis.LoopForest) *Predictor { return &Predictor{loops: loops} }

// Guess says how well a core guesses a test.
type Guess struct {
	Misses int  // in percent
	Loaded bool // the test waits for memory
}

// Estimate judges a branch in b. The test is its condition, or else a minimum,
// maximum or absolute value. The outcomes are what it chooses.
func (p *Predictor) Estimate(test *ir.Value, b *ir.Block, outcomes ...Outcome) Guess {
	p.loop = p.loops.Of(b)
	misses := p.misses(test, outcomes)
	return Guess{misses, slices.ContainsFunc(p.steps, func(s step) bool { return s.value.Op == ir.OpLoad && !p.isFixed(s.value) })}
}

func (p *Predictor) misses(test *ir.Value, outcomes []Outcome) int {
	isComparison := test.Op == ir.OpICmp || test.Op == ir.OpFCmp
	isEquality := test.Op == ir.OpICmp && test.Pred().IsEquality()
	switch {
	case !p.isErratic(step{value: test}):
		return 0
	case isEquality && isBit(test.Args[0]):
		return missesOfBit
	case p.keepsRecord(outcomes):
		return 0
	case isEquality:
		return missesOfEquality
	case !isComparison && slices.ContainsFunc(test.Args, p.isFixed):
		return missesOfClamp
	case isComparison && test.Args[1].IsConst():
		return missesOfBound
	}
	return missesOfOrder
}

// IsErraticResidue reports whether the remainders of v, in b, follow no pattern that a core could learn.
func (p *Predictor) IsErraticResidue(v *ir.Value, b *ir.Block) bool {
	p.loop = p.loops.Of(b)
	return p.isErratic(step{value: v, reduced: true})
}

func (p *Predictor) isFixed(v *ir.Value) bool {
	return v.IsConst() || p.loop != nil && !p.loop.Defines(v)
}

// isBit reports whether v is one bit of a number, with or without the sign.
func isBit(v *ir.Value) bool {
	if v.Op == ir.OpSelect {
		v = v.Args[2]
	}
	if v.Op != ir.OpAnd || !v.Args[1].IsConst() {
		return false
	}
	mask := v.Args[1].Aux & v.Type.Max()
	return mask&(mask-1) == 0
}

// isErratic looks for loaded or hashed data among the sources of a value. Invariants and counters are steady.
func (p *Predictor) isErratic(start step) bool {
	p.steps = append(p.steps[:0], start)
	for i := 0; i < len(p.steps); i++ {
		s := p.steps[i]
		if p.isFixed(s.value) {
			continue
		}
		if len(p.steps) > maxSteps || p.scatters(s) {
			return true
		}
		switch v := s.value; v.Op {
		case ir.OpPhi:
			p.followPhi(s)
		case ir.OpSRem, ir.OpURem, ir.OpAnd, ir.OpUMulHi, ir.OpSelect:
			p.follow(s.carried, true, v.Args...)
		default:
			p.follow(s.carried, s.reduced, v.Args...)
		}
	}
	return false
}

func (p *Predictor) scatters(s step) bool {
	switch v := s.value; v.Op {
	case ir.OpLoad, ir.OpCall, ir.OpAsmResult:
		return true
	case ir.OpParam:
		return s.reduced
	case ir.OpMul:
		isLarge := !v.Args[1].IsConst() || analysis.Magnitude(v.Args[1].Aux) >= MinHashFactor
		return v.Type == ir.I32 && (s.carried && s.reduced || isLarge && (s.carried || s.reduced))
	case ir.OpLShr, ir.OpAShr, ir.OpSDiv, ir.OpUDiv, ir.OpSMulHi:
		// The digits of a number, one after another.
		return s.reduced && (s.carried || !v.Args[0].IsConst() && !p.isFixed(v.Args[1]))
	}
	return false
}

// followPhi goes on to the operands of a phi, and to the branches that choose among them.
func (p *Predictor) followPhi(s step) {
	b := s.value.Block
	isHeader := p.loop != nil && b == p.loop.Header
	for i, pred := range b.Preds[:min(len(b.Preds), maxFanIn)] {
		if isHeader {
			if p.loop.Contains(pred) {
				p.follow(true, s.reduced, s.value.Args[i])
			}
			continue
		}
		p.follow(s.carried, true, s.value.Args[i])
		if len(pred.Succs) == 1 && len(pred.Preds) == 1 {
			pred = pred.Preds[0]
		}
		if len(pred.Succs) == 2 {
			p.follow(s.carried, false, pred.Last().Args[0])
		}
	}
}

func (p *Predictor) follow(carried, reduced bool, values ...*ir.Value) {
	for _, v := range values {
		if next := (step{v, carried, reduced}); !p.isFixed(v) && !slices.Contains(p.steps, next) {
			p.steps = append(p.steps, next)
		}
	}
}

// keepsRecord reports whether the test compares with the best so far, and one side leaves that as
// it is. Of n values in random order, only about log n set a new record.
func (p *Predictor) keepsRecord(outcomes []Outcome) bool {
	var keeps, changes [2]bool
	for _, outcome := range outcomes {
		side := slices.IndexFunc(outcome.Options[:], func(option *ir.Value) bool { return p.isRecord(option, outcome.Result) })
		if side >= 0 {
			keeps[side], changes[1-side] = true, true
		}
	}
	return keeps[0] && !changes[0] || keeps[1] && !changes[1]
}

// isRecord reports whether v is a variable of the loop that only update changes, and that the test reads.
func (p *Predictor) isRecord(v, update *ir.Value) bool {
	if p.loop == nil || v.Op != ir.OpPhi || v.Block != p.loop.Header || len(v.Args) > maxFanIn {
		return false
	}
	isUpdate := func(next *ir.Value) bool {
		return next == update || next.Op == ir.OpPhi && p.loop.Defines(next) && len(next.Args) <= maxFanIn &&
			!slices.ContainsFunc(next.Args, func(arg *ir.Value) bool { return arg != v && arg != update })
	}
	const depth = 4 // enough for the load of an element
	return slices.ContainsFunc(v.Args, isUpdate) && reads(p.steps[0].value, v, depth)
}

func reads(user, v *ir.Value, depth int) bool {
	return user == v || depth > 0 && user.Op != ir.OpPhi && user.Op != ir.OpCall &&
		slices.ContainsFunc(user.Args, func(arg *ir.Value) bool { return reads(arg, v, depth-1) })
}
