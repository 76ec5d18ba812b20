package llvm

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func (p *printer) function(f *ir.Func) {
	if !f.HasBody() {
		p.write("declare ")
		if f.Linkage == ir.Weak {
			p.write("extern_weak ")
		}
		p.signature(f)
		p.write("\n")
		return
	}
	blocks := p.number(f)
	p.uninitialized = p.findUninitializedLoads(f)
	p.write("define ")
	p.linkage(f.Linkage)
	p.signature(f)
	if !p.Bare {
		p.write(" #0")
	}
	if p.Positions {
		p.file = ""
		p.write(" ")
		p.position(f.Pos)
		if f.Pos.File != nil {
			p.file = f.Pos.File.Name
		}
	}
	p.write(" {\n")
	for _, b := range blocks {
		p.write("b")
		p.integer(int64(p.blockNumbers[b.ID]))
		p.write(":\n")
		for v := range b.Values() {
			p.line(v)
		}
	}
	p.write("}\n")
}

// number orders the blocks, the unreachable ones last, and numbers them and their values.
func (p *printer) number(f *ir.Func) []*ir.Block {
	blocks := analysis.ReversePostorder(f)
	listed := make([]bool, f.NumBlocks())
	for _, b := range blocks {
		listed[b.ID] = true
	}
	for _, b := range f.Blocks {
		if !listed[b.ID] {
			blocks = append(blocks, b)
		}
	}
	p.blockNumbers, p.valueNumbers = make([]int32, f.NumBlocks()), make([]int32, f.NumValues())
	for i, param := range f.Params {
		p.valueNumbers[param.ID] = int32(i)
	}
	next := int32(len(f.Params))
	for i, b := range blocks {
		p.blockNumbers[b.ID] = int32(i)
		for v := range b.Values() {
			if hasName(v) {
				p.valueNumbers[v.ID] = next
				next++
			}
		}
	}
	return blocks
}

// isSoleOutput reports whether v is what LLVM takes for the value of the assembly statement itself.
func isSoleOutput(v *ir.Value) bool { return v.Op == ir.OpAsmResult && len(v.Args[0].Asm.Outputs) == 1 }

func hasName(v *ir.Value) bool {
	if v.Op == ir.OpAsm {
		return len(v.Asm.Outputs) > 0
	}
	return v.Type != ir.Void && !isSoleOutput(v)
}

func (p *printer) signature(f *ir.Func) {
	// The calling convention extends narrow integers; only other objects can tell.
	extension := func(t ir.Type) string {
		switch {
		case p.Bare || f.Linkage == ir.Internal || !t.IsInt() || t == ir.I64:
			return ""
		case t == ir.I1:
			return "zeroext"
		}
		return "signext"
	}
	if attribute := extension(f.Result); attribute != "" {
		p.write(attribute, " ")
	}
	p.write(f.Result.String(), " ")
	p.symbol(f.Name)
	p.write("(")
	for i, param := range f.Params {
		p.separate(i)
		p.write(param.Type.String())
		if attribute := extension(param.Type); attribute != "" {
			p.write(" ", attribute)
		}
		if param.ValueBound != 0 {
			p.printf(` "extent"="%d"`, param.ValueBound)
		}
		if f.HasBody() {
			p.write(" ")
			p.value(param)
		}
	}
	if f.Variadic {
		p.separate(len(f.Params))
		p.write("...")
	}
	p.write(")")
}

func (p *printer) value(v *ir.Value) {
	switch {
	case v.Op == ir.OpConst, v.Op == ir.OpUndef && !p.Verbatim:
		p.datum(ir.Datum{Type: v.Type, Bits: v.Aux})
	case v.Op == ir.OpUndef:
		p.write("undef")
	case v.Op == ir.OpGlobal:
		p.symbol(v.Sym)
	case v.Op != ir.OpParam && v.Block == nil: // seen only in the dump of a faulty pass
		p.write("%removed")
	case isSoleOutput(v):
		p.value(v.Args[0])
	default:
		p.write("%")
		p.integer(int64(p.valueNumbers[v.ID]))
	}
}

// typed writes a list of values, each after its type.
func (p *printer) typed(values ...*ir.Value) {
	for i, v := range values {
		p.separate(i)
		p.write(v.Type.String(), " ")
		p.value(v)
	}
}

func (p *printer) blockName(b *ir.Block) {
	p.write("%b")
	p.integer(int64(p.blockNumbers[b.ID]))
}

func (p *printer) line(v *ir.Value) {
	if isSoleOutput(v) {
		return
	}
	if v.Op == ir.OpIndex && !isTypeSize(v.Aux) {
		p.scaledIndex(v)
		return
	}
	if !p.Verbatim && p.uninitialized[v.ID] {
		p.frozenLoad(v)
		return
	}
	p.write("  ")
	if hasName(v) {
		p.value(v)
		p.write(" = ")
	}
	p.instruction(v)
	p.metadata(v)
	p.write("\n")
}

func isTypeSize(scale int64) bool { return 0 <= scale && scale <= maxTypeSize }

// scaledIndex spells out an OpIndex whose scale is the size of no type.
func (p *printer) scaledIndex(v *ir.Value) {
	number, index := p.valueNumbers[v.ID], v.Args[1]
	cast := "sext"
	if index.Type == ir.I64 {
		cast = "bitcast"
	}
	p.printf("  %%index%d = %s ", number, cast)
	p.typed(index)
	p.printf(" to i64\n  %%offset%[1]d = mul i64 %%index%[1]d, %[2]d\n  %%%[1]d = getelementptr i8, ", number, v.Aux)
	p.typed(v.Args[0])
	p.printf(", i64 %%offset%d\n", number)
}

func (p *printer) instruction(v *ir.Value) {
	if p.needsHelper(v) {
		p.helperCall(v)
		return
	}
	switch v.Op {
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpFAbs:
		p.arithmeticIntrinsic(v)
	case ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		p.memoryIntrinsic(v)
	case ir.OpLoad, ir.OpStore:
		p.access(v)
	case ir.OpCall:
		p.call(v)
	case ir.OpAsm:
		p.asm(v)
	case ir.OpPhi:
		p.phi(v)
	case ir.OpAsmResult:
		p.write("extractvalue ", outputType(v.Args[0].Asm), " ")
		p.value(v.Args[0])
		p.printf(", %d", v.Aux)
	case ir.OpIndex:
		p.write("getelementptr ")
		p.storage(v.Aux)
		p.write(", ")
		p.typed(v.Args...)
	case ir.OpAlloca:
		p.write("alloca ")
		p.storage(v.Aux)
		p.write(", align 8")
	case ir.OpSelect:
		p.write("select ")
		p.typed(v.Args...)
	case ir.OpJump, ir.OpBranch:
		p.write("br ")
		p.typed(v.Args...)
		for i, succ := range v.Block.Succs {
			p.separate(i + len(v.Args))
			p.write("label ")
			p.blockName(succ)
		}
	default:
		p.plain(v)
	}
}

// plain writes an instruction whose operands share one type.
func (p *printer) plain(v *ir.Value) {
	p.write(v.Op.String())
	switch {
	case v.Op == ir.OpICmp:
		p.write(" ", v.Pred().String())
	case v.Op == ir.OpFCmp:
		p.write(" ", v.FloatPred().String())
	case v.Op == ir.OpReturn && len(v.Args) == 0:
		p.write(" void")
	}
	for i, arg := range v.Args {
		if i == 0 {
			p.write(" ", arg.Type.String(), " ")
		}
		p.separate(i)
		p.value(arg)
	}
	if v.Op.IsCast() {
		p.write(" to ", v.Type.String())
	}
}

func (p *printer) access(v *ir.Value) {
	p.write(v.Op.String(), " ")
	if v.Flags&ir.Volatile != 0 {
		p.write("volatile ")
	}
	if v.Op == ir.OpLoad {
		p.write(v.Type.String(), ", ")
		p.typed(v.Args[0])
	} else {
		p.typed(v.Args[1], v.Args[0])
	}
}

func (p *printer) phi(v *ir.Value) {
	preds := v.Block.Preds
	order := make([]int, min(len(v.Args), len(preds)))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Compare(p.blockNumbers[preds[i].ID], p.blockNumbers[preds[j].ID])
	})
	p.write("phi ", v.Type.String(), " ")
	for n, i := range order {
		p.separate(n)
		p.write("[ ")
		p.value(v.Args[i])
		p.write(", ")
		p.blockName(preds[i])
		p.write(" ]")
	}
}

func (p *printer) metadata(v *ir.Value) {
	if v.Flags&ir.Typed != 0 {
		p.write(", !typed !{}")
	} else if v.Flags&ir.FallbackIfTrue != 0 {
		p.write(", !fallback.true !{}")
	} else if v.Flags&ir.FallbackIfFalse != 0 {
		p.write(", !fallback.false !{}")
	}
	switch {
	case v.Extent != 0 || v.ValueBound != 0:
		p.write(", !extent !{i64 ")
		p.integer(v.Extent | v.ValueBound)
		p.write("}")
	case v.Op == ir.OpBranch && v.Aux == ir.HintLikely:
		p.write(", !likely !{}")
	case v.Op == ir.OpBranch && v.Aux == ir.HintUnlikely:
		p.write(", !unlikely !{}")
	}
	if p.Positions && v.Pos.File != nil {
		p.write(", ")
		p.position(v.Pos)
	}
}

// position names the file only if it is not the function's.
func (p *printer) position(pos ir.Pos) {
	p.write("!pos !{")
	if pos.File != nil {
		if pos.File.Name != p.file || p.file == "" {
			p.write("!")
			p.quoted(pos.File.Name)
			p.write(", ")
		}
		p.write("i32 ")
		p.integer(int64(pos.Line))
		p.write(", i32 ")
		p.integer(int64(pos.Column))
	}
	p.write("}")
}
