package llvm

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

type argument struct {
	typed
	attributes
}

func (p *funcParser) arguments() (args []argument) {
	p.expect("(")
	p.list(")", func() {
		var arg argument
		arg.t = p.sizedType()
		arg.attributes = p.valueAttributes()
		arg.Value = p.operand(arg.t, p.b)
		args = append(args, arg)
	})
	p.trailingAttributes()
	return args
}

func (p *funcParser) call() typed {
	resultAttributes := p.valueAttributes()
	offset := p.offset
	signature := p.anyType()
	result := signature
	if signature.kind == funcType {
		result = signature.element
	}
	if p.at("asm") {
		return typed{Value: p.asm(result, offset)}
	}
	result = p.resultType(offset, result)
	if p.kind == globalName && isIntrinsic(p.text) {
		return p.intrinsic(result)
	}
	callee, args := p.callee(), p.arguments()
	if p.at("[") {
		p.failAt(p.offset, "unsupported operand bundle")
	}
	if signature.variadic && len(args) < len(signature.fields) {
		p.failAt(callee.offset, "the call has too few arguments")
	}
	var values []*ir.Value
	if result.isAggregate() {
		values = append(values, p.newSlot(result))
	}
	fixed := len(values) + len(signature.fields)
	for _, arg := range args {
		values = append(values, p.argumentValue(arg))
	}
	if result.isAggregate() || slices.ContainsFunc(args, func(arg argument) bool { return arg.t.isAggregate() }) {
		callee.text += indirectSuffix
	}
	call := p.b.Call(p.symbol(callee), resultAttributes.returnedAs(result), values...)
	if signature.variadic {
		call.Flags, call.Aux = ir.Variadic, int64(fixed)
	}
	if result.isAggregate() {
		return typed{values[0], result}
	}
	return p.received(call, result)
}

// callee reads the name of a function, which may be inside a cast, or a local that only casts it.
func (p *funcParser) callee() token {
	if p.kind == globalName {
		return p.next()
	}
	name := p.token
	var address constant
	if p.kind != localName {
		address = p.constant(p.scalarNamed("ptr"))
	} else if v := p.locals[p.next().text]; v != nil && v.Op == ir.OpGlobal {
		address.sym = v.Sym
	}
	if name.text = address.sym; address.sym == "" || address.bits != 0 {
		p.failAt(name.offset, "unsupported indirect 'call'")
	}
	return name
}

func (p *funcParser) argumentValue(arg argument) *ir.Value {
	if arg.byValue == nil {
		return p.passed(arg.typed, arg.passedAs(arg.Type))
	}
	own := p.newSlot(arg.byValue)
	p.copyBytes(own, arg.Value, arg.byValue, max(arg.align, 1))
	return own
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
		if p.needScalar(t, offset); t.isOdd() {
			p.failAt(offset, "unsupported output of type %v", t)
		}
		asm.Outputs = append(asm.Outputs, t.scalar)
	}
	var values []*ir.Value
	for _, arg := range p.arguments() {
		p.needScalar(arg.t, start)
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

// asmOutput reads the index of an extractvalue from inline assembly.
func (p *funcParser) asmOutput(asm *ir.Value) *ir.Value {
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
