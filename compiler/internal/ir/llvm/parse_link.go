package llvm

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// link checks that every symbol exists, and fits each call to its callee. With opaque
// pointers LLVM lets the two disagree, and the call works if the registers agree.
func (p *parser) link() {
	for _, name := range p.mentions {
		switch {
		case p.module.Has(name.text):
		case p.module.Has(name.text + indirectSuffix):
			p.failAt(name.offset, "@%s takes or returns an aggregate, and so can only be called, with the types that it declares", name.text)
		default:
			p.failAt(name.offset, "@%s is not declared", strings.TrimSuffix(name.text, indirectSuffix))
		}
	}
	for _, f := range p.module.Funcs {
		makeVariadic(f)
	}
	calls := callsIn(p.module)
	for _, call := range calls {
		// Only the other object knows whether it reads the arguments that the declaration lacks.
		callee := p.module.Func(call.Sym)
		callee.Variadic = callee.Variadic || !callee.HasBody() && len(call.Args) > len(callee.Params)
	}
	for _, call := range calls {
		callee := p.module.Func(call.Sym)
		fitCall(call, callee, p.conventionOf(callee)) // the verifier reports one that cannot work
	}
}

// FitDeclarations does between modules what Parse does within one. A declaration, and each call of it, takes
// the types of another module's definition. One with a call that cannot work stays as it is, for the merge to report.
func FitDeclarations(modules []*ir.Module) {
	if len(modules) < 2 {
		return
	}
	definitions := map[string]*ir.Func{}
	for _, m := range modules {
		for _, f := range m.Funcs {
			if f.HasBody() && !f.Linkage.IsLocal() {
				definitions[f.Name] = f
			}
		}
	}
	for _, m := range modules {
		unfit := map[string]bool{}
		for _, call := range callsIn(m) {
			if definition := definitions[call.Sym]; definition != nil && !m.Func(call.Sym).HasBody() && !fitCall(call, definition, plainCall) {
				unfit[definition.Name] = true
			}
		}
		for _, f := range m.Funcs {
			if definition := definitions[f.Name]; definition != nil && !f.HasBody() && !unfit[f.Name] {
				f.Params, f.Result, f.Variadic = nil, definition.Result, false
				for _, param := range definition.Params {
					f.AddParam(param.Type)
				}
			}
		}
	}
}

// callsIn lists the calls whose callee m has as a function.
func callsIn(m *ir.Module) (calls []*ir.Value) {
	for _, f := range m.Funcs {
		for v := range f.Values() {
			if v.Op == ir.OpCall && m.Func(v.Sym) != nil {
				calls = append(calls, v)
			}
		}
	}
	return calls
}

// convention says what a callee takes as its last parameter.
type convention uint8

const (
	plainCall    convention = iota
	argumentArea            // the address of the variable arguments, which the text does not pass
	runtimeList             // the runtime's va_list, where the text passes x86's
)

func (p *parser) conventionOf(callee *ir.Func) convention {
	switch {
	case p.variadicBodies[callee.Name]:
		return argumentArea
	case p.architecture == "x86_64" && !callee.HasBody() && (callee.Name == "vprintf" || callee.Name == "vfprintf"):
		return runtimeList
	}
	return plainCall
}

// makeVariadic corrects a declaration of printf or its like that lists the arguments of one call.
// That works on x86, where variable arguments travel as fixed ones do.
func makeVariadic(f *ir.Func) {
	if known := lang.FindRuntime(f.Name); known != nil && known.Variadic && !f.HasBody() && len(f.Params) > len(known.Params) {
		f.Params, f.Variadic = f.Params[:len(known.Params)], true
	}
}

// sharesRegister reports whether a value of one type can be passed as the other.
func sharesRegister(a, b ir.Type) bool { return a == b || !a.IsFloat() && !b.IsFloat() }

// fitCall converts the arguments and the result of a call to the callee's types, and passes
// zero for what is missing. It reports whether the call can work, and else leaves it alone.
func fitCall(call *ir.Value, callee *ir.Func, last convention) bool {
	params := callee.Params
	if last == argumentArea {
		params = params[:len(params)-1]
	}
	given := min(len(params), len(call.Args))
	extra := call.Args[given:]
	if !slices.EqualFunc(call.Args[:given], params[:given], func(a, b *ir.Value) bool { return sharesRegister(a.Type, b.Type) }) ||
		callee.Variadic && passesFixedFloat(call, given) ||
		call.NumUses() > 0 && callee.Result != ir.Void && !sharesRegister(call.Type, callee.Result) {
		return false
	}
	b := ir.Before(call)
	args := make([]*ir.Value, len(params), len(params)+len(extra))
	for i, param := range params {
		if i < given {
			args[i] = convert(b, call.Args[i], param.Type)
		} else {
			args[i] = b.Const(param.Type, 0)
		}
	}
	call.Flags, call.Aux = 0, 0
	switch {
	case callee.Variadic:
		args, call.Flags, call.Aux = append(args, extra...), ir.Variadic, int64(len(params))
	case last == argumentArea:
		args = append(args, storeArguments(b, extra))
	case last == runtimeList && len(args) > 0:
		args[len(args)-1] = b.Load(ir.Ptr, b.Offset(convert(b, args[len(args)-1], ir.Ptr), x86NextArgument), 0)
	}
	if !slices.Equal(args, call.Args) {
		call.SetArgs(args...)
	}
	if call.Type != callee.Result {
		retype(call, callee.Result)
	}
	return true
}

// passesFixedFloat reports whether the call has a float in a float register from argument first on,
// where a variadic callee would not look. The runtime's printf and its like get them all the same.
func passesFixedFloat(call *ir.Value, first int) bool {
	if known := lang.FindRuntime(call.Sym); known != nil && known.Variadic {
		return false
	}
	fixed := call.Args
	if call.Flags&ir.Variadic != 0 {
		fixed = fixed[:call.Aux]
	}
	return slices.ContainsFunc(fixed[min(first, len(fixed)):], func(arg *ir.Value) bool { return arg.Type.IsFloat() })
}

// retype replaces a call with one whose result has type t.
func retype(call *ir.Value, t ir.Type) {
	b := ir.Before(call)
	fitted := b.Call(call.Sym, t, call.Args...)
	fitted.Flags, fitted.Aux = call.Flags, call.Aux
	switch {
	case call.NumUses() == 0:
		call.Remove()
	case t == ir.Void:
		call.ReplaceWith(b.Const(call.Type, 0))
	default:
		call.ReplaceWith(convert(b, fitted, call.Type))
	}
}

// convert gives an integer or pointer the type t, as its register would have it.
func convert(b ir.Builder, v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Type == ir.Ptr:
		return convert(b, b.Emit(ir.OpPtrToInt, ir.I64, v), t)
	case t == ir.Ptr:
		return b.Emit(ir.OpIntToPtr, t, convert(b, v, ir.I64))
	case v.Type > t:
		return b.Emit(ir.OpTrunc, t, v)
	case v.Type == ir.I32:
		return b.Emit(ir.OpSExt, t, v)
	}
	return b.Emit(ir.OpZExt, t, v)
}

// storeArguments puts variable arguments in the frame, and returns their address.
func storeArguments(b ir.Builder, args []*ir.Value) *ir.Value {
	area := b.Func().NewAlloca(argumentSize * int64(len(args)))
	for i, arg := range args {
		if arg.Type.IsInt() {
			arg = convert(b, arg, ir.I64)
		}
		b.Store(b.Offset(area, argumentSize*int64(i)), arg, 0)
	}
	return area
}
