package llvm

import (
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// The IR has no poison, and its passes move operations and loads to where their results may
// be garbage. LLVM takes a branch on such a result as proof that the code never runs. So the
// text holds neither poison nor undef: this file has the forms that replace them.

// needsHelper reports whether LLVM's instruction of the same name lacks v's result for some operands.
func (p *printer) needsHelper(v *ir.Value) bool {
	isKnown := func(arg *ir.Value) bool { return arg.IsConst() || arg.Op == ir.OpUndef } // which is written as zero
	switch v.Op {
	case ir.OpSMulHi, ir.OpUMulHi:
		return true
	case ir.OpSDiv, ir.OpSRem:
		x, y := v.Args[0], v.Args[1]
		return !p.Verbatim && (!isKnown(x) || v.Type.Signed(x.Aux) == v.Type.Min()) && (!isKnown(y) || y.IsInt(-1))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return !p.Verbatim && (!isKnown(v.Args[1]) || uint64(v.Args[1].Aux) >= uint64(v.Type.Bits()))
	case ir.OpFPToSI, ir.OpFPToUI:
		return !p.Verbatim
	}
	return false
}

// typeSuffix returns a type as the names of intrinsics have it.
func typeSuffix(t ir.Type) string {
	if t.IsFloat() {
		return fmt.Sprintf(".f%d", t.Bits())
	}
	return "." + t.String()
}

func (p *printer) helperCall(v *ir.Value) {
	name, params := helperPrefix+v.Op.String(), fmt.Sprintf("%v %%x, %[1]v %%y", v.Type)
	switch {
	case v.Op.IsCast():
		name, params = name+typeSuffix(v.Type)+typeSuffix(v.Args[0].Type), v.Args[0].Type.String()+" %x"
	case v.Op != ir.OpSMulHi && v.Op != ir.OpUMulHi:
		name += typeSuffix(v.Type)
	}
	p.support[fmt.Sprintf("define private %[1]v @%[2]s(%[3]s) alwaysinline #0 {%[4]s\n  ret %[1]v %%result\n}", v.Type, name, params, p.helperBody(v))] = true
	p.write("call ", v.Type.String(), " @", name, "(")
	p.typed(v.Args...)
	p.write(")")
}

// helperBody returns the instructions that compute %result as ir.Value.Eval does.
func (p *printer) helperBody(v *ir.Value) string {
	switch v.Op {
	case ir.OpSMulHi, ir.OpUMulHi:
		return fmt.Sprintf(`
  %%a = %[1]cext i64 %%x to i128
  %%b = %[1]cext i64 %%y to i128
  %%product = mul i128 %%a, %%b
  %%high = lshr i128 %%product, 64
  %%result = trunc i128 %%high to i64`, map[ir.Op]rune{ir.OpSMulHi: 's', ir.OpUMulHi: 'z'}[v.Op])
	case ir.OpSDiv, ir.OpSRem: // the least integer divided by 1 gives what it must by -1
		return fmt.Sprintf(`
  %%least = icmp eq %[1]v %%x, %[3]d
  %%negates = icmp eq %[1]v %%y, -1
  %%wraps = and i1 %%least, %%negates
  %%divisor = select i1 %%wraps, %[1]v 1, %[1]v %%y
  %%result = %[2]v %[1]v %%x, %%divisor`, v.Type, v.Op, v.Type.Min())
	case ir.OpFPToSI, ir.OpFPToUI:
		from, wide := v.Args[0].Type, max(v.Type, ir.I32)
		name := "llvm." + v.Op.String() + ".sat" + typeSuffix(wide) + typeSuffix(from)
		p.support[fmt.Sprintf("declare %v @%s(%v)", wide, name, from)] = true
		narrow := "bitcast"
		if wide != v.Type {
			narrow = "trunc"
		}
		return fmt.Sprintf(`
  %%nan = fcmp uno %[1]v %%x, 0.0
  %%number = select i1 %%nan, %[1]v 0x7FF0000000000000, %[1]v %%x
  %%whole = call %[2]v @%[3]s(%[1]v %%number)
  %%result = %[4]s %[2]v %%whole to %[5]v`, from, wide, name, narrow, v.Type)
	}
	return fmt.Sprintf(`
  %%count = and %[1]v %%y, %[3]d
  %%result = %[2]v %[1]v %%x, %%count`, v.Type, v.Op, v.Type.Bits()-1)
}

func baseOf(address *ir.Value) *ir.Value {
	const maxSteps = 32
	for steps := 0; address.Op == ir.OpIndex && steps < maxSteps; steps++ {
		address = address.Args[0]
	}
	return address
}

// globalsAreInitialized reports whether no copy can bring a frame's unwritten bytes into a global.
func globalsAreInitialized(m *ir.Module) bool {
	return !slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool {
		for v := range f.Values() {
			if (v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove) && baseOf(v.Args[1]).Op != ir.OpGlobal && baseOf(v.Args[0]).Op != ir.OpAlloca {
				return true
			}
		}
		return false
	})
}

// findUninitializedLoads marks, by id, the loads of f that may read bytes which nothing has written.
func (p *printer) findUninitializedLoads(f *ir.Func) []bool {
	if p.Verbatim {
		return nil
	}
	found := make([]bool, f.NumValues())
	for v := range f.Values() {
		found[v.ID] = v.Op == ir.OpLoad && (!p.initializedGlobals || baseOf(v.Args[0]).Op != ir.OpGlobal)
	}
	// Most loads of a variable follow a store that dominates them. In preorder, one store for each address is enough to tell.
	dom := analysis.NewCache(f, nil).Dominators()
	stores, variables := map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	for v := range f.Entry().Values() {
		variables[v] = isVariable(v)
	}
	for _, b := range dom.Preorder() {
		for v := range b.Values() {
			if v.Op != ir.OpLoad && v.Op != ir.OpStore {
				continue
			}
			store := stores[v.Args[0]]
			written := store != nil && dom.Dominates(store.Block, b)
			if v.Op == ir.OpStore && !written && variables[v.Args[0]] {
				stores[v.Args[0]] = v
			} else if v.Op == ir.OpLoad && written && store.Args[1].Type.Size() == v.Args[0].Aux {
				found[v.ID] = false
			}
		}
	}
	return found
}

// frozenLoad writes a load whose result is some fixed value even where the memory holds none.
func (p *printer) frozenLoad(v *ir.Value) {
	number := p.valueNumbers[v.ID]
	p.printf("  %%raw%d = ", number)
	p.access(v)
	p.metadata(v)
	p.printf("\n  %%%[1]d = freeze %[2]v %%raw%[1]d\n", number, v.Type)
}
