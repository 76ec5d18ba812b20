package call

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Specialize copies a function that loops or recurses for those of its constant arguments that make it much cheaper.
var Specialize = &pass.Pass{
	Name:     "specialize",
	Doc:      "clone functions for constant divisors, modes, short trip counts and distinct arrays",
	OnModule: specializeAll,
}

const (
	maxSpecializedSize = 600
	maxSpecializations = 4  // of one function, in one run
	shortTripCount     = 16 // a loop this short may be unrolled away
)

// benefit says which constants, given for a parameter, would pay for a copy.
type benefit uint8

const (
	noConstant benefit = iota
	shortCount
	anyConstant
)

func specializeAll(m *pass.Module) (changed bool) {
	// Callees come first, so that the calls which are changed have not been copied yet.
	for _, node := range slices.Concat(m.CallGraph().Components...) {
		f := node.Func
		passesConstant := func(call *ir.Value) bool { return slices.ContainsFunc(call.Args, isConstant) }
		if hasKnownBody(f) && len(node.Sites) > 1 && slices.ContainsFunc(node.Sites, passesConstant) {
			changed = specialize(m, node) || changed
		}
	}
	return changed
}

func specialize(m *pass.Module, node *analysis.CallNode) bool {
	f := node.Func
	if size := f.Size(); size > maxSpecializedSize {
		return m.Refuse(f, "it has %d instructions, over the limit of %d", size, maxSpecializedSize)
	}
	benefits := findBenefits(m, node)
	clones := map[string]*ir.Func{}
	for _, call := range node.Sites {
		if call.Block.Func == f {
			continue
		}
		var fixed []int
		var labels []string
		for i, arg := range call.Args {
			if benefits[i] == anyConstant && isConstant(arg) || benefits[i] == shortCount && arg.IsConst() && uint64(arg.Aux) <= shortTripCount {
				fixed, labels = append(fixed, i), append(labels, fmt.Sprintf("%d_%s%x", i, arg.Sym, uint64(arg.Aux)))
			}
		}
		label := strings.Join(labels, ".")
		if fixed != nil && clones[label] == nil && len(clones) < maxSpecializations && m.Grow(call, f.Size()) {
			clone := addClone(m.Module, f, label)
			retarget(clone, f.Name, clone.Name)
			for _, i := range fixed {
				clone.Params[i].ReplaceUses(clone.Import(call.Args[i]))
			}
			clones[label] = clone
		}
		if clone := clones[label]; clone != nil {
			m.Accept(call, "call a copy for %d of its arguments", len(fixed))
			call.Sym = clone.Name
		} else if fixed == nil {
			m.Refuse(call, "no constant argument would make the callee much cheaper")
		} else if len(clones) == maxSpecializations {
			m.Refuse(call, "the callee has %d copies already", maxSpecializations)
		}
	}
	return len(clones) > 0
}

func findBenefits(m *pass.Module, node *analysis.CallNode) []benefit {
	f := node.Func
	loops := analysis.NewCache(f, nil).Loops()
	varying := varyingParams(f, selfCalls(f))
	benefits := make([]benefit, len(f.Params))
	for i, param := range f.Params {
		if slices.Contains(varying, param) {
			continue
		}
		if param.Type == ir.Ptr {
			if len(loops.All) > 0 && sharesObject(m, f, param) {
				benefits[i] = anyConstant
			}
			continue
		}
		for _, use := range param.Uses() {
			benefits[i] = max(benefits[i], benefitOfUse(use, loops, node.Recursive))
		}
	}
	return benefits
}

// sharesObject reports whether some call may point param and another parameter into one object.
func sharesObject(m *pass.Module, f *ir.Func, param *ir.Value) bool {
	isUsedPointer := func(v *ir.Value) bool { return v.Type == ir.Ptr && v.NumUses() > 0 }
	return isUsedPointer(param) && slices.ContainsFunc(f.Params, func(other *ir.Value) bool {
		return other != param && isUsedPointer(other) && analysis.NewCache(f, m.Program()).Memory().MayShareObject(param, other)
	})
}

func benefitOfUse(use ir.Use, loops *analysis.LoopForest, recursive bool) benefit {
	user := use.User
	repeats := func(v *ir.Value) bool { return recursive || loops.Of(v.Block) != nil }
	switch {
	case user.Op.IsDivision() && use.Index == 1 && repeats(user):
		return anyConstant
	case user.Op != ir.OpICmp:
	case user.Args[1].IsConst():
		// The comparison itself may have been hoisted, and the branch left behind.
		if slices.ContainsFunc(user.Uses(), func(use ir.Use) bool { return repeats(use.User) }) {
			return anyConstant
		}
	case loops.Of(user.Block) != nil && len(loops.Of(user.Block).Children) == 0:
		return shortCount
	}
	return noConstant
}
