package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Evaluate runs calls of pure functions on constants in the interpreter.
var Evaluate = &pass.Pass{
	Name:     "evaluate-calls",
	Doc:      "compute calls of pure functions with constant arguments at compile time",
	OnModule: evaluateCalls,
}

// The budget of the interpreter.
const (
	stepsPerCall   = 20_000
	stepsPerModule = 200_000
	memoryPerCall  = 1 << 20
)

func evaluateCalls(m *pass.Module) (changed bool) {
	evaluator := interp.NewEvaluator(m.Module)
	tooCostly := map[string]bool{}
	for _, f := range m.Funcs {
		for call := range f.Values() {
			if call.Op != ir.OpCall || !hasConstantArgs(call) || tooCostly[call.Sym] || evaluator.Steps() > stepsPerModule {
				continue
			}
			if !hasKnownBody(m.Func(call.Sym)) || !m.Program().Summary(call.Sym).Pure() {
				continue
			}
			args := make([]int64, len(call.Args))
			for i, arg := range call.Args {
				args[i] = arg.Aux
			}
			result, err := evaluator.Call(call.Sym, args, interp.Limits{Steps: stepsPerCall, Memory: memoryPerCall})
			if err != nil {
				m.Refuse(call, err.Error())
				tooCostly[call.Sym] = true
				continue
			}
			m.Accept(call, "replace it by its result")
			if call.Type != ir.Void {
				call.ReplaceUses(f.Const(call.Type, result))
			}
			call.Remove()
			changed = true
		}
	}
	return changed
}

func hasConstantArgs(call *ir.Value) bool {
	return !slices.ContainsFunc(call.Args, func(arg *ir.Value) bool { return !arg.IsConst() })
}
