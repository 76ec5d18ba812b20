package llvm

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

type argument struct {
	*ir.Value
	attributes
	t      *textType
	offset int
}

func (p *funcParser) arguments() (args []argument) {
	p.expect("(")
	p.list(")", func() {
		arg := argument{offset: p.offset}
		arg.t = p.valueType()
		arg.attributes = p.valueAttributes()
		arg.Value = p.operand(arg.t, p.b)
		args = append(args, arg)
	})
	p.trailingAttributes()
	return args
}

func (p *funcParser) call() *ir.Value {
	resultAttributes := p.valueAttributes()
	offset := p.offset
	signature := p.anyType()
	result := signature
	if signature.kind == funcType {
		result = signature.element
	}
	switch {
	case p.at("asm"):
		return p.asm(result, offset)
	case p.kind == globalName && isIntrinsic(p.text):
		return p.intrinsic(result)
	}
	calleeOffset := p.offset
	var callee constant
	if p.kind != localName {
		callee = p.constant(p.scalarNamed("ptr"))
	}
	if callee.sym == "" || callee.bits != 0 {
		p.failAt(calleeOffset, "unsupported indirect 'call'")
	}
	var values []*ir.Value
	for _, arg := range p.arguments() {
		values = append(values, p.resize(arg.Value, p.passedType(arg.t, arg.attributes, arg.offset), ir.OpZExt))
	}
	if p.at("[") {
		p.failAt(p.offset, "unsupported operand bundle")
	}
	call := p.b.Call(callee.sym, p.passedType(result, resultAttributes, offset), values...)
	if signature.variadic {
		if len(values) < len(signature.fields) {
			p.failAt(calleeOffset, "the call has too few arguments")
		}
		call.Flags, call.Aux = ir.Variadic, int64(len(signature.fields))
	}
	return p.resize(call, result.scalar, ir.OpZExt)
}

func (p *funcParser) asm(result *textType, offset int) *ir.Value {
	start := p.next().offset
	var flags ir.Flags
	if p.accept("sideeffect") {
		flags = ir.Volatile
	}
	if p.kind == word {
		p.refuse("kind of inline assembly")
	}
	asm := &ir.Asm{Template: strings.Clone(p.take(quoted, "the assembly text").text)}
	p.expect(",")
	asm.Constraints = strings.Clone(p.take(quoted, "the constraints").text)
	outputs := result.fields
	if result.kind != structType && result.name != "void" {
		outputs = []*textType{result}
	}
	for _, t := range outputs {
		p.needValueType(t, offset)
		asm.Outputs = append(asm.Outputs, p.passedType(t, attributes{}, offset))
	}
	var values []*ir.Value
	for _, arg := range p.arguments() {
		values = append(values, arg.Value)
	}
	registerOutputs := strings.Count(asm.Constraints, "=") - strings.Count(asm.Constraints, "=*")
	if len(values) != len(operandConstraints(asm)) || len(outputs) != registerOutputs {
		p.failAt(start, "the constraints do not match the operands and results")
	}
	v := p.b.Emit(ir.OpAsm, ir.Void, values...)
	v.Asm, v.Flags = asm, flags
	if len(outputs) == 1 && result.kind == scalarType {
		return p.b.Emit(ir.OpAsmResult, result.scalar, v)
	}
	return v
}

// asmOutput reads an extractvalue. Only inline assembly makes aggregate values.
func (p *funcParser) asmOutput() *ir.Value {
	p.anyType()
	asm := p.locals[p.text]
	if p.kind != localName || asm == nil || asm.Op != ir.OpAsm {
		p.failAt(p.offset, "unsupported 'extractvalue' from anything but earlier inline assembly")
	}
	p.next()
	p.expect(",")
	offset := p.offset
	index := p.count()
	if index >= int64(len(asm.Asm.Outputs)) {
		p.failAt(offset, "the assembly has no output %d", index)
	}
	v := p.b.Emit(ir.OpAsmResult, asm.Asm.Outputs[index], asm)
	if v.Aux = index; v.Block != asm.Block {
		v.MoveAfter(asm)
	}
	return v
}
