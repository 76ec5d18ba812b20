// Package scalar holds the passes that rewrite, share and move single values.
//
// Simplify leaves these canonical forms, which other passes may rely on:
//
//   - A constant is the right operand of a commutative operation or a comparison.
//   - x - c is x + -c, negation is 0 - x, x + x is x * 2, and complement is x ^ -1.
//   - A comparison with a constant is strict: x <= 4 is x < 5.
//   - A constant address offset is one OpIndex of an I64 constant at scale 1.
//   - Multiplication and signed division by constants stay as they are until lowering.
package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// Simplify folds constants, applies the rewrite rows and removes needless phis.
var Simplify = &pass.Pass{
	Name:         "simplify",
	Doc:          "fold constants, apply algebraic rewrites and remove needless phis",
	PreservesCFG: true,
	OnFunc:       simplify,
}

const (
	rewritesPerValue = 16 // ends the pass even if rows should undo each other
	phiWebLimit      = 8  // phis that are searched for a single input
)

// Fold simplifies the instruction v and returns its replacement. If that is
// another value, v is removed. Wrap it around a Builder's result to build folded code.
func Fold(v *ir.Value) *ir.Value {
	s := simplifier{f: v.Block.Func}
	for range rewritesPerValue {
		result := s.rewrite(v)
		if result == nil {
			break
		}
		if result != v {
			v.ReplaceWith(result)
			return result
		}
	}
	return v
}

type simplifier struct {
	f     *ir.Func
	facts *analysis.Cache // nil in Fold
	match match

	work    []*ir.Value
	visited []bool // by id: visited, and not on the work list
}

func simplify(f *pass.Func) bool {
	s := analysis.Spare[simplifier](f.Facts)
	*s = simplifier{f.Func, f.Facts, match{tuning: f.Target.Tuning}, s.work[:0], scratch.Zeroed(s.visited, f.NumValues())}
	fuel := rewritesPerValue * f.NumValues()
	full := fuel
	for _, b := range f.Facts.Order() {
		// Values after the cursor are never touched, so it stays valid.
		for v := range b.Values() {
			for s.work = append(s.work, v); len(s.work) > 0 && fuel > 0; {
				last := len(s.work) - 1
				next := s.work[last]
				if s.work = s.work[:last]; s.visit(next) {
					fuel--
				}
			}
		}
	}
	return fuel != full
}

// revisit queues v, unless the sweep has yet to reach it.
func (s *simplifier) revisit(v *ir.Value) {
	if v.Block != nil && int(v.ID) < len(s.visited) && s.visited[v.ID] {
		s.visited[v.ID] = false
		s.work = append(s.work, v)
	}
}

func (s *simplifier) visit(v *ir.Value) bool {
	if v.Block == nil {
		return false
	}
	for int(v.ID) >= len(s.visited) {
		s.visited = append(s.visited, false)
	}
	s.visited[v.ID] = true
	if !v.Op.IsPure() && v.Op != ir.OpPhi && (v.Op != ir.OpLoad || v.HasEffect()) {
		return false
	}
	var space [3]*ir.Value
	operands := append(space[:0], v.Args[:min(len(v.Args), len(space))]...)
	if v.NumUses() == 0 {
		v.Remove()
	} else if !s.improve(v) {
		return false
	}
	for _, operand := range operands {
		if operand.NumUses() == 0 {
			s.revisit(operand)
		}
	}
	return true
}

// improve rewrites v once, and queues whatever that may help.
func (s *simplifier) improve(v *ir.Value) bool {
	queued := len(s.work)
	result := s.rewrite(v)
	if result == nil {
		return false
	}
	// The work list is a stack: new operands, queued first, must come off first.
	s.revisit(v)
	for _, use := range v.Uses() {
		s.revisit(use.User)
	}
	slices.Reverse(s.work[queued:])
	if result != v {
		v.ReplaceWith(result)
	}
	return true
}

// rewrite returns a value equal to v, v itself if it changed in place, or nil.
func (s *simplifier) rewrite(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpPhi:
		return s.rewritePhi(v)
	case !v.Op.IsPure():
		return nil
	case v.Op == ir.OpIndex:
		return s.rewriteIndex(v)
	}
	if folded := foldConstants(s.f, v); folded != nil {
		return folded
	}
	if moveConstantRight(v) {
		return v
	}
	return s.applyRows(v)
}

// foldConstants evaluates v if it can. An undefined operand may be anything, so it is zero.
func foldConstants(f *ir.Func, v *ir.Value) *ir.Value {
	isKnown := func(arg *ir.Value) bool { return arg.IsConst() || arg.Op == ir.OpUndef }
	first, last := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case !isKnown(first):
		return nil
	case v.Op == ir.OpSelect:
		return v.Args[2-first.Aux]
	case isKnown(last):
		if bits, ok := v.Eval(first.Aux, last.Aux); ok {
			return f.Const(v.Type, bits)
		}
	}
	return nil
}

func moveConstantRight(v *ir.Value) bool {
	if len(v.Args) != 2 || !v.Args[0].IsConst() || v.Args[1].IsConst() {
		return false
	}
	switch {
	case v.Op == ir.OpICmp:
		v.Aux = int64(v.Pred().Swap())
	case v.Op == ir.OpFCmp:
		v.Aux = int64(v.FloatPred().Swap())
	case !v.Op.IsCommutative():
		return false
	}
	v.SetArgs(v.Args[1], v.Args[0])
	return true
}

func (s *simplifier) rewriteIndex(v *ir.Value) *ir.Value {
	base, bytes, isOffset := constantOffset(v)
	index := v.Args[1]
	switch {
	case v.Aux == 0 || isOffset && bytes == 0:
		return v.Args[0]
	case isOffset:
		root, more, nested := constantOffset(base)
		// A large offset takes an extra instruction, so keep the shared base, from which the offset may be small.
		if nested && !fitsOffset(bytes+more) && base.NumUses() > 1 && root.Block != nil && root.Op != ir.OpAlloca {
			root, more, nested = base, 0, false
		}
		if !nested && v.Aux == 1 && index.Type == ir.I64 {
			return nil
		}
		v.Reset(ir.OpIndex, root, s.f.Const(ir.I64, bytes+more))
		v.Aux = 1
		return v
	case index.Op == ir.OpSExt && index.Args[0].Type == ir.I32:
		v.SetArg(1, index.Args[0])
		return v
	}
	return nil
}

// rewritePhi finds the one value that a phi merges, looking through other phis and past undefined inputs.
func (s *simplifier) rewritePhi(phi *ir.Value) *ir.Value {
	if only := phi.OnlyInput(); only != nil {
		return only
	}
	if base, bytes, ok := commonOffset(phi.Args); ok && slices.ContainsFunc(someUses(phi), isAccess) {
		return ir.Before(phi.Block.FirstNonPhi()).Offset(base, bytes)
	}
	var only *ir.Value
	sawUndefined := false
	web := append(make([]*ir.Value, 0, phiWebLimit), phi)
	for i := 0; i < len(web); i++ {
		if len(web[i].Args) > phiWebLimit {
			return nil
		}
		for _, arg := range web[i].Args {
			switch {
			case arg == only || slices.Contains(web, arg):
			case arg.Op == ir.OpUndef:
				sawUndefined = true
			case arg.Op == ir.OpPhi && len(web) < phiWebLimit && !s.isAbove(arg, phi):
				web = append(web, arg)
			case only != nil:
				return nil
			default:
				only = arg
			}
		}
	}
	switch {
	case only == nil:
		return s.f.Undef(phi.Type)
	case sawUndefined && !s.isAbove(only, phi):
		return nil
	}
	return only
}

// commonOffset reports whether the addresses are all one base plus one constant, as in the copies of a
// block. After their join that is free in a load or store, where a phi would need a register.
func commonOffset(addresses []*ir.Value) (base *ir.Value, bytes int64, ok bool) {
	base, bytes, ok = constantOffset(addresses[0])
	return base, bytes, ok && !slices.ContainsFunc(addresses[1:], func(other *ir.Value) bool { return !sameValue(other, addresses[0]) })
}

// isAbove reports whether v is known to be defined before the block of phi is entered.
func (s *simplifier) isAbove(v, phi *ir.Value) bool {
	return v.Block == nil || s.facts != nil && v.Block != phi.Block && s.facts.Dominators().Dominates(v.Block, phi.Block)
}
