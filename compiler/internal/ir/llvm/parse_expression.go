package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// A constant expression is read as the instructions that compute it, which are then folded if they can be.

func (p *parser) atExpression() bool {
	return p.kind == word && (p.opcodes[p.text] != ir.OpInvalid || p.at("icmp") || p.at("fcmp") || p.at("select"))
}

// expression reads a constant expression of type t as instructions.
func (p *funcParser) expression(t *textType) *ir.Value {
	p.enter()
	defer p.leave()
	offset, outer := p.offset, p.inExpression
	p.inExpression = true
	name := p.next()
	p.skipFlags()
	v := p.operation(name)
	if p.inExpression = outer; !v.t.resembles(t) {
		p.failAt(offset, "this constant is not of type %v", t)
	}
	p.expect(")")
	return v.Value
}

// openOperands takes the bracket that a constant expression has before its operands.
func (p *funcParser) openOperands() {
	if p.inExpression {
		p.expect("(")
	}
}

// foldedExpression reads a constant expression of type t. It fails if only the running program can know the value.
func (p *parser) foldedExpression(t *textType) (constant, bool) {
	scratch := p.newFuncParser(ir.NewFunc("", ir.Internal, ir.Void), nil)
	scratch.blocks = []*ir.Block{scratch.f.NewBlock()}
	scratch.b = ir.AtEnd(scratch.blocks[0])
	result := scratch.expression(t)
	folded := map[*ir.Value]constant{}
	valueOf := func(v *ir.Value) constant {
		if v.Op.IsLeaf() {
			return constant{bits: v.Aux, sym: v.Sym}
		}
		return folded[v]
	}
	for v := range scratch.f.Values() {
		var args [3]constant
		for i, arg := range v.Args[:min(len(v.Args), len(args))] {
			args[i] = valueOf(arg)
		}
		c, ok := fold(v, args[0], args[1], args[2])
		if !ok {
			return constant{}, false
		}
		folded[v] = c
	}
	return valueOf(result), true
}

// fold computes v from the values of its operands.
func fold(v *ir.Value, x, y, z constant) (constant, bool) {
	switch {
	case !v.Op.IsPure():
		return constant{}, false
	case v.Op == ir.OpSelect && x.bits != 0:
		return y, true
	case v.Op == ir.OpSelect:
		return z, true
	case x.sym == "" && y.sym == "":
		bits, ok := v.Eval(x.bits, y.bits)
		return constant{bits: bits}, ok
	case v.Op == ir.OpPtrToInt || v.Op == ir.OpIntToPtr:
		return x, true
	case v.Op == ir.OpAdd && (x.sym == "" || y.sym == ""), v.Op == ir.OpIndex && y.sym == "":
		bits, ok := v.Eval(x.bits, y.bits)
		return constant{bits: bits, sym: x.sym + y.sym}, ok
	case v.Op == ir.OpSub && y.sym == "":
		return constant{bits: x.bits - y.bits, sym: x.sym}, true
	}
	return constant{bits: x.bits - y.bits}, v.Op == ir.OpSub && x.sym == y.sym
}
