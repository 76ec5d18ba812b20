package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// widenCarried makes l carry the elements of a narrowed array as the ints that they are extended to.
// Each is then extended once, where it is loaded, and sums see that it is the same value in the next iteration.
func widenCarried(l *form.Loop) (changed bool) {
	for _, extension := range [...]ir.Op{ir.OpSExt, ir.OpZExt} {
		extends := func(use ir.Use) bool { return use.User.Op == extension && use.User.Type == ir.I32 }
		wide := map[*ir.Value]*ir.Value{}
		var widen func(*ir.Value) *ir.Value
		widen = func(v *ir.Value) *ir.Value {
			switch {
			case wide[v] != nil:
				return wide[v]
			case v.Op == ir.OpLoad:
				wide[v] = ir.Before(v.Next()).At(v.Pos).Emit(extension, ir.I32, v)
			default:
				wide[v] = l.Header.NewPhi(ir.I32, slices.Repeat([]*ir.Value{l.Func.Const(ir.I32, 0)}, len(v.Args))...)
				for i, arg := range v.Args {
					wide[v].SetArg(i, widen(arg))
				}
			}
			for _, use := range slices.Clone(v.Uses()) {
				if extends(use) && use.User != wide[v] {
					use.User.ReplaceWith(wide[v])
				}
			}
			return wide[v]
		}
		for _, phi := range l.Phis() {
			if (phi.Type == ir.I8 || phi.Type == ir.I16) && slices.ContainsFunc(phi.Uses(), extends) && carriesLoads(l, phi, maxDelay) {
				widen(phi)
				changed = true
			}
		}
		// The narrow phis must go, or they would take registers too.
		for _, phi := range l.Phis() {
			if wide[phi] != nil {
				phi.ReplaceWith(ir.Before(l.Header.FirstNonPhi()).Emit(ir.OpTrunc, phi.Type, wide[phi]))
			}
		}
	}
	return changed
}

// maxDelay is the most iterations that an element is followed through.
const maxDelay = 4

// carriesLoads reports whether v is a load, or a variable of l that holds nothing else.
func carriesLoads(l *form.Loop, v *ir.Value, delay int) bool {
	return v.Op == ir.OpLoad || delay > 0 && v.Op == ir.OpPhi && v.Block == l.Header &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !carriesLoads(l, arg, delay-1) })
}
