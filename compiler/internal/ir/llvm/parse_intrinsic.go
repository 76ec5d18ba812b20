package llvm

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func isIntrinsic(name string) bool {
	return strings.HasPrefix(name, "llvm.") || name == helperPrefix+ir.OpSMulHi.String() || name == helperPrefix+ir.OpUMulHi.String()
}

// intrinsicFamily returns an intrinsic's name without its prefix and the types that it is made for.
func intrinsicFamily(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "llvm."), helperPrefix)
	for {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || len(name) < dot+3 || !isDigit(name[dot+2]) {
			return name
		}
		name = name[:dot]
	}
}

// intrinsic reads the call of an intrinsic, from its name on.
func (p *funcParser) intrinsic(result *textType) *ir.Value {
	name := p.next()
	family := intrinsicFamily(name.text)
	switch family {
	case "lifetime.start", "lifetime.end", "dbg.declare", "dbg.value", "dbg.label", "dbg.assign",
		"assume", "donothing", "experimental.noalias.scope.decl":
		p.skipGroup()
		if p.trailingAttributes(); p.accept("[") { // the operand bundles of an assumption
			p.list("]", func() {
				p.take(quoted, "a bundle's tag")
				p.skipGroup()
			})
		}
		return nil
	case "memset", "memset.inline":
		return p.memoryIntrinsic(ir.OpMemset, name)
	case "memcpy", "memcpy.inline":
		return p.memoryIntrinsic(ir.OpMemcpy, name)
	case "memmove":
		return p.memoryIntrinsic(ir.OpMemmove, name)
	}
	arity, build := p.arithmeticIntrinsic(family, result)
	if build == nil {
		p.failAt(name.offset, "unsupported intrinsic '@%s'", name.text)
	}
	args := p.arguments()
	if len(args) != arity || args[0].t != result {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	var values [3]*ir.Value
	for i, arg := range args {
		values[i] = arg.Value
	}
	return build(values[0], values[1], values[2])
}

// arithmeticIntrinsic returns how many arguments an intrinsic with results of type t takes, and how to compute it.
func (p *funcParser) arithmeticIntrinsic(family string, t *textType) (int, func(x, y, z *ir.Value) *ir.Value) {
	b := p.b
	for op := ir.OpSMin; op <= ir.OpUMulHi; op++ {
		if family == op.String() {
			return 2, func(x, y, _ *ir.Value) *ir.Value { return b.Binary(op, x, y) }
		}
	}
	switch family {
	case "abs":
		return 2, func(x, _, _ *ir.Value) *ir.Value { return p.signExtended(b.Emit(ir.OpAbs, x.Type, x), t) }
	case "fabs":
		return 1, func(x, _, _ *ir.Value) *ir.Value { return b.Emit(ir.OpFAbs, x.Type, x) }
	case "expect":
		return 2, func(x, _, _ *ir.Value) *ir.Value { return p.alias(x) }
	case "fmuladd": // which may or may not be fused
		return 3, func(x, y, z *ir.Value) *ir.Value { return b.Binary(ir.OpFAdd, b.Binary(ir.OpFMul, x, y), z) }
	case "usub.sat":
		return 2, func(x, y, _ *ir.Value) *ir.Value { return p.arithmetic(ir.OpSub, t, b.Binary(ir.OpUMax, x, y), y) }
	case "uadd.sat":
		return 2, func(x, y, _ *ir.Value) *ir.Value {
			return p.arithmetic(ir.OpAdd, t, b.Binary(ir.OpUMin, x, b.Not(y)), y)
		}
	case "fshl", "fshr":
		if !t.isOdd() && t.scalar != ir.I1 {
			return 3, func(x, y, z *ir.Value) *ir.Value { return funnelShift(b, family == "fshl", x, y, z) }
		}
	}
	return 0, nil
}

// funnelShift shifts the concatenation of high and low. The half that moves out
// of the way does so in two steps, since a count of zero would need a shift by the width.
func funnelShift(b ir.Builder, left bool, high, low, count *ir.Value) *ir.Value {
	mask := int64(high.Type.Bits() - 1)
	count = b.BinaryConst(ir.OpAnd, count, mask)
	rest := b.BinaryConst(ir.OpXor, count, mask)
	if left {
		return b.Binary(ir.OpOr, b.Binary(ir.OpShl, high, count), b.Binary(ir.OpLShr, b.BinaryConst(ir.OpLShr, low, 1), rest))
	}
	return b.Binary(ir.OpOr, b.Binary(ir.OpShl, b.BinaryConst(ir.OpShl, high, 1), rest), b.Binary(ir.OpLShr, low, count))
}

func (p *funcParser) memoryIntrinsic(op ir.Op, name token) *ir.Value {
	// Before LLVM 7 the alignment was a fifth argument; ignoring it is safe.
	args := p.arguments()
	if len(args) != 4 && len(args) != 5 || !args[2].Type.IsInt() {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	if volatile := args[len(args)-1]; !volatile.IsInt(0) {
		p.failAt(volatile.offset, "unsupported volatile '@%s'", name.text)
	}
	align := args[0].align
	if op != ir.OpMemset {
		align = min(align, args[1].align)
	}
	if op == ir.OpMemcpy && args[0].Value == args[1].Value { // LLVM allows that one overlap
		op = ir.OpMemmove
	}
	v := p.b.Emit(op, ir.Void, args[0].Value, args[1].Value, p.resize(args[2].Value, ir.I64, ir.OpZExt))
	v.Aux = min(max(align, 1), slotAlignment)
	return v
}
