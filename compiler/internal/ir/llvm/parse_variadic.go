package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// A variadic function of the text finds its variable arguments side by side in memory. On riscv64
// a va_list is the address of the next one. On x86_64 it is a struct that holds that address,
// after two counts of argument registers, which say here that none is left.
const (
	argumentSize = 8

	x86NoIntegerRegisters = 48
	x86NoFloatRegisters   = 176
	x86NextArgument       = 8
	x86ListSize           = 24
)

// listLayout returns the size of a va_list, and where it has the address of the next argument.
func (p *funcParser) listLayout(name token) (size, next int64) {
	if p.architecture == "x86_64" {
		return x86ListSize, x86NextArgument
	}
	if p.architecture != "riscv64" {
		p.failAt(name.offset, "'%s' is supported only with a target triple of riscv64 or x86_64", name.text)
	}
	return ir.Ptr.Size(), 0
}

func (p *funcParser) startList(name token, list *ir.Value) {
	_, next := p.listLayout(name)
	if p.variableArguments == nil {
		p.failAt(name.offset, "the function is not variadic")
	}
	if next == x86NextArgument {
		p.b.Store(list, p.f.Const(ir.I32, x86NoIntegerRegisters), 0)
		p.b.Store(p.b.Offset(list, ir.I32.Size()), p.f.Const(ir.I32, x86NoFloatRegisters), 0)
	}
	p.b.Store(p.offsetBy(list, next), p.variableArguments, 0)
}

func (p *funcParser) copyList(name token, to, from *ir.Value) {
	size, _ := p.listLayout(name)
	p.b.Emit(ir.OpMemmove, ir.Void, to, from, p.f.Const(ir.I64, size)).Aux = argumentSize
}

func (p *funcParser) variableArgument(name token) typed {
	_, next := p.listLayout(name)
	place := p.offsetBy(p.pointerOperand(), next)
	p.expect(",")
	t := p.valueType()
	address := p.b.Load(ir.Ptr, place, 0)
	p.b.Store(place, p.b.Offset(address, argumentSize), 0)
	return p.loadValue(address, t, argumentSize, 0)
}
