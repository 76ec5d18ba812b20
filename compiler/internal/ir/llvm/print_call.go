package llvm

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func (p *printer) call(v *ir.Value) {
	p.write("call ", v.Type.String(), " ")
	if v.Flags&ir.Variadic != 0 {
		p.write("(")
		for _, arg := range v.Args[:v.Aux] {
			p.write(arg.Type.String(), ", ")
		}
		p.write("...) ")
	}
	p.symbol(v.Sym)
	p.write("(")
	p.typed(v.Args...)
	p.write(")")
}

func (p *printer) arithmeticIntrinsic(v *ir.Value) {
	t := v.Type.String()
	name, params, flag := "llvm."+v.Op.String()+typeSuffix(v.Type), t+", "+t, ""
	switch v.Op {
	case ir.OpAbs:
		params, flag = t+", i1", ", i1 false"
	case ir.OpFAbs:
		params = t
	}
	p.support["declare "+t+" @"+name+"("+params+")"] = true
	p.write("call ", t, " @", name, "(")
	p.typed(v.Args...)
	p.write(flag, ")")
}

func (p *printer) memoryIntrinsic(v *ir.Value) {
	name, second := "@llvm."+v.Op.String()+".p0.p0.i64", "ptr"
	if v.Op == ir.OpMemset {
		name, second = "@llvm.memset.p0.i64", "i8"
	}
	p.support["declare void "+name+"(ptr, "+second+", i64, i1)"] = true
	p.write("call void ", name, "(")
	for _, arg := range v.Args {
		p.write(arg.Type.String(), " ")
		if arg.Type == ir.Ptr && v.Aux > 1 {
			p.printf("align %d ", v.Aux&-v.Aux)
		}
		p.value(arg)
		p.write(", ")
	}
	p.write("i1 false)")
}

func outputType(asm *ir.Asm) string {
	names := make([]string, len(asm.Outputs))
	for i, t := range asm.Outputs {
		names[i] = t.String()
	}
	switch len(names) {
	case 0:
		return "void"
	case 1:
		return names[0]
	}
	return "{ " + strings.Join(names, ", ") + " }"
}

func (p *printer) asm(v *ir.Value) {
	p.write("call ", outputType(v.Asm), " asm ")
	if v.Flags&ir.Volatile != 0 {
		p.write("sideeffect ")
	}
	p.quoted(v.Asm.Template)
	p.write(", ")
	p.quoted(v.Asm.Constraints)
	p.write("(")
	constraints := operandConstraints(v.Asm)
	for i, arg := range v.Args {
		p.separate(i)
		p.write(arg.Type.String(), " ")
		if i < len(constraints) && strings.Contains(constraints[i], "*") {
			p.write("elementtype(i32) ")
		}
		p.value(arg)
	}
	p.write(")")
}

// operandConstraints returns the constraints that take an operand: inputs, and outputs in memory.
func operandConstraints(asm *ir.Asm) []string {
	return slices.DeleteFunc(strings.Split(asm.Constraints, ","), func(c string) bool {
		return c == "" || c[0] == '~' || c[0] == '=' && !strings.Contains(c, "*")
	})
}
