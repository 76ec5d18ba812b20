package llvm

import (
	"cmp"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func isIntrinsic(name string) bool {
	return strings.HasPrefix(name, "llvm.") || strings.HasPrefix(name, helperPrefix) && helperOp(intrinsicFamily(name)) != ir.OpInvalid
}

// intrinsicFamily returns an intrinsic's name without its prefix and the types that it is made for.
func intrinsicFamily(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "llvm."), helperPrefix)
	for _, family := range [...]string{"memset", "memcpy", "memmove"} { // LLVM corrects whatever follows these
		if rest, ok := strings.CutPrefix(name, family+"."); ok && !strings.HasPrefix(rest, "element.") {
			return family
		}
	}
	for {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || len(name) < dot+3 || !isDigit(name[dot+2]) {
			return name
		}
		name = name[:dot]
	}
}

// intrinsic reads the call of an intrinsic, from its name on.
func (p *funcParser) intrinsic(result *textType) typed {
	name := p.next()
	family := intrinsicFamily(name.text)
	switch family {
	case "lifetime.start", "lifetime.end", "dbg.declare", "dbg.value", "dbg.label", "dbg.assign", "dbg.addr", "assume",
		"donothing", "sideeffect", "prefetch", "invariant.end", "va_end", "experimental.noalias.scope.decl":
		p.skipGroup()
		if p.trailingAttributes(); p.accept("[") { // the operand bundles of an assumption
			p.list("]", func() {
				p.take(quoted, "a bundle's tag")
				p.skipGroup()
			})
		}
		return typed{}
	case "memset":
		return typed{Value: p.memoryIntrinsic(ir.OpMemset, name)}
	case "memcpy":
		return typed{Value: p.memoryIntrinsic(ir.OpMemcpy, name)}
	case "memmove":
		return typed{Value: p.memoryIntrinsic(ir.OpMemmove, name)}
	case "trap", "debugtrap", "ubsantrap":
		p.arguments()
		trap := p.b.Emit(ir.OpAsm, ir.Void)
		trap.Asm, trap.Flags = &ir.Asm{Template: "unimp", Constraints: "~{memory}"}, ir.Volatile
		return typed{}
	case "stacksave":
		p.intrinsicArguments(name, 0)
		return typed{Value: p.b.Emit(ir.OpIntToPtr, ir.Ptr, p.b.Load(ir.I64, p.stackDepth(p.f), 0))}
	case "stackrestore":
		p.b.Store(p.stackDepth(p.f), p.b.Emit(ir.OpPtrToInt, ir.I64, p.intrinsicArguments(name, 1)[0].Value), 0)
		return typed{}
	case "va_start":
		p.startList(name, p.intrinsicArguments(name, 1)[0].Value)
		return typed{}
	case "va_copy":
		args := p.intrinsicArguments(name, 2)
		p.copyList(name, args[0].Value, args[1].Value)
		return typed{}
	case "invariant.start":
		return typed{Value: p.alias(p.intrinsicArguments(name, 2)[1].Value)}
	case "is.constant":
		p.arguments()
		return typed{Value: p.f.Bool(false)}
	}
	if operation, ok := strings.CutPrefix(family, "vector.reduce."); ok {
		return p.reduction(name, operation)
	}
	if operation, ok := strings.CutSuffix(family, ".with.overflow"); ok {
		return p.checkedArithmetic(name, operation, result)
	}
	args := p.intrinsicArguments(name, -1)
	if len(args) > 0 {
		if arity, compute := p.laneIntrinsic(family, args[0].t.lane(), result.lane()); compute != nil {
			if len(args) != arity {
				p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
			}
			return p.checkedByLane(name, result, args, compute)
		}
	}
	p.failAt(name.offset, "unsupported intrinsic '@%s'", name.text)
	return typed{}
}

// intrinsicArguments reads count arguments, or any number if that is negative.
func (p *funcParser) intrinsicArguments(name token, count int) (values []typed) {
	for _, arg := range p.arguments() {
		values = append(values, arg.typed)
	}
	if count >= 0 && len(values) != count {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	return values
}

func (p *funcParser) checkedByLane(name token, result *textType, args []typed, compute func(lanes) *ir.Value) typed {
	v := p.byLane(name, result.lane(), args, compute)
	if !v.t.resembles(result) || v.Type != result.holder() {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	return v
}

// laneIntrinsic returns how many arguments an intrinsic takes, and how to compute one lane of it.
// t is the type of its first argument. The function is nil if there is no such intrinsic.
func (p *funcParser) laneIntrinsic(family string, t, result *textType) (int, func(lanes) *ir.Value) {
	same := func(v lanes) *ir.Value { return p.alias(v[0]) }
	switch family {
	case "ssa.copy", "threadlocal.address", "launder.invariant.group":
		return 1, same
	case "expect":
		return 2, same
	case "expect.with.probability":
		return 3, same
	}
	switch op := helperOp(family); {
	case op.IsCast():
		return 1, func(v lanes) *ir.Value { return p.b.Emit(op, result.scalar, v[0]) }
	case op != ir.OpInvalid:
		return 2, func(v lanes) *ir.Value { return p.b.Binary(op, v[0], v[1]) }
	case t.scalar.IsFloat():
		return p.floatIntrinsic(family, result)
	case t.scalar.IsInt():
		return p.integerIntrinsic(family, t, result)
	}
	return 0, nil
}

// reduction combines the lanes of a vector. Floats are combined in order, after a first value.
func (p *funcParser) reduction(name token, operation string) typed {
	args := p.intrinsicArguments(name, -1)
	op := cmp.Or(p.opcodes[operation], extremumOp(operation))
	if !op.IsCommutative() {
		p.failAt(name.offset, "unsupported intrinsic '@%s'", name.text)
	}
	if len(args) == 0 || len(args) > 2 || args[len(args)-1].t.kind != vectorType || args[len(args)-1].t.length == 0 {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	vector := args[len(args)-1]
	p.needFewLanes(vector.t, name.offset)
	total := p.laneOf(args[0], 0)
	for i := int64(2 - len(args)); i < vector.t.length; i++ {
		total = p.arithmetic(op, vector.t.element, total, p.laneOf(vector, i))
	}
	return typed{total, vector.t.element}
}

func (p *funcParser) memoryIntrinsic(op ir.Op, name token) *ir.Value {
	// Before LLVM 7 the alignment was a fifth argument. That can be ignored, and so
	// can volatile, since no memory of a program is a device's.
	args := p.arguments()
	if len(args) != 4 && len(args) != 5 || !args[2].Type.IsInt() {
		p.failAt(name.offset, "wrong arguments for '@%s'", name.text)
	}
	align := args[0].align
	if op != ir.OpMemset {
		align = min(align, args[1].align)
	}
	if op == ir.OpMemcpy && args[0].Value == args[1].Value { // LLVM allows that one overlap
		op = ir.OpMemmove
	}
	v := p.b.Emit(op, ir.Void, args[0].Value, args[1].Value, p.resize(p.zeroExtended(args[2].Value, args[2].t), ir.I64, ir.OpZExt))
	v.Aux = min(max(align, 1), slotAlignment)
	return v
}
