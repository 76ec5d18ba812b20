package irgen

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// operators gives each binary operator's instruction or relation, for ints and for floats.
var operators = [...]struct {
	integer, float ir.Op
	pred           ir.Pred
	floatPred      ir.FloatPred
}{
	syntax.Add:          {integer: ir.OpAdd, float: ir.OpFAdd},
	syntax.Sub:          {integer: ir.OpSub, float: ir.OpFSub},
	syntax.Mul:          {integer: ir.OpMul, float: ir.OpFMul},
	syntax.Div:          {integer: ir.OpSDiv, float: ir.OpFDiv},
	syntax.Rem:          {integer: ir.OpSRem},
	syntax.Less:         {pred: ir.SLT, floatPred: ir.OLT},
	syntax.LessEqual:    {pred: ir.SLE, floatPred: ir.OLE},
	syntax.Greater:      {pred: ir.SGT, floatPred: ir.OGT},
	syntax.GreaterEqual: {pred: ir.SGE, floatPred: ir.OGE},
	syntax.Equal:        {pred: ir.EQ, floatPred: ir.OEQ},
	syntax.NotEqual:     {pred: ir.NE, floatPred: ir.UNE},
}

func (f *function) constant(fact sema.Fact) *ir.Value {
	return f.fn.Const(basicType(fact.Basic), int64(fact.Bits))
}

// value lowers e, which is no computed tensor. An array gives its address, and an int that is a truth value may be an I1.
func (f *function) value(e syntax.Expr) *ir.Value {
	fact := f.Fact(e.ID())
	if f.program.IsFolded(fact) {
		return f.constant(fact)
	}
	switch e := e.(type) {
	case *syntax.Ref:
		address := f.address(e)
		if len(e.Indices) < len(fact.Symbol.Type.Dims) {
			return address
		}
		return f.load(fact.Symbol.Type, address, e)
	case *syntax.Call:
		return f.call(e)
	case *syntax.Unary:
		return f.unary(e)
	case *syntax.Chain:
		return f.chain(e)
	}
	return f.stringConstant(e.(*syntax.String).Value)
}

func (f *function) valueAs(t ir.Type, e syntax.Expr) *ir.Value { return f.convert(t, f.value(e), e) }

// converted lowers e, for a variable or a result of a basic type.
func (f *function) converted(to sema.Basic, e syntax.Expr) *ir.Value {
	return f.wrap(to, f.valueAs(basicType(to), e), e)
}

// wrap keeps a char between 0 and 255.
func (f *function) wrap(b sema.Basic, x *ir.Value, at syntax.Any) *ir.Value {
	if b != sema.Char {
		return x
	}
	return f.at(at).BinaryConst(ir.OpAnd, x, math.MaxUint8)
}

// convert applies SysY's implicit conversions. To an I1, it tests for nonzero.
func (f *function) convert(to ir.Type, x *ir.Value, at syntax.Any) *ir.Value {
	var op ir.Op
	switch {
	case x.Type == to:
		return x
	case to == ir.I1:
		return compare(f.at(at), syntax.NotEqual, x, f.fn.Const(x.Type, 0))
	case to == ir.F64:
		op = ir.OpFPExt
	case to == ir.F32:
		op, x = ir.OpSIToFP, f.convert(ir.I32, x, at)
	case x.Type == ir.I1:
		op = ir.OpZExt
	default:
		op = ir.OpFPToSI
	}
	if x.IsConst() {
		return f.fn.Const(to, ir.EvalCast(op, x.Type, to, x.Aux))
	}
	return f.at(at).Emit(op, to, x)
}

func compare(b ir.Builder, op syntax.Kind, x, y *ir.Value) *ir.Value {
	if x.Type == ir.F32 {
		return b.FCmp(operators[op].floatPred, x, y)
	}
	return b.ICmp(operators[op].pred, x, y)
}

// call lowers e. A function that gives a tensor takes the address for it.
func (f *function) call(e *syntax.Call, result ...*ir.Value) *ir.Value {
	callee := f.program.Resolve(f.Fact(e.ID()).Symbol)
	arguments := append(make([]*ir.Value, 0, len(result)+len(e.Args)), result...)
	var copies []*array
	for i, argument := range e.Args {
		var x *ir.Value
		switch {
		case f.isComputedTensor(argument):
			copied := f.copyOf(argument)
			x, copies = copied.address, append(copies, copied)
		case i < len(callee.Params) && callee.Params[i].IsArray():
			x = f.value(argument)
		case i < len(callee.Params):
			x = f.converted(callee.Params[i].Basic, argument)
		case f.Fact(argument.ID()).Basic == sema.Float:
			x = f.valueAs(ir.F64, argument)
		default:
			x = f.valueAs(ir.I32, argument)
		}
		arguments = append(arguments, x)
	}
	if callee.TakesLine() {
		arguments = append(arguments, f.fn.Const(ir.I32, int64(f.position(e.Pos()).Line)))
	}
	call := f.at(e).Call(f.declared(callee), resultType(callee), arguments...)
	if callee.IsVariadic() {
		call.Flags, call.Aux = ir.Variadic, int64(len(callee.Params))
	}
	for _, copied := range copies {
		f.release(copied, e)
	}
	return call
}

func (f *function) stringConstant(text string) *ir.Value {
	global := &ir.Global{Name: f.fn.Name + "..string" + strconv.Itoa(f.strings), Size: int64(len(text) + 1), Align: 1, ReadOnly: true}
	f.strings++
	// Bytes are the most readable in assembly, but a datum for each would make a huge string take gigabytes.
	const maxBytes = 1 << 16
	bytes, at := []byte(text), 0
	global.Data = make([]ir.Datum, 0, min(len(bytes), maxBytes+len(bytes)/8))
	for ; len(bytes)-at > maxBytes; at += 8 {
		global.Align = 8
		global.Data = append(global.Data, ir.Datum{Offset: int64(at), Type: ir.I64, Bits: int64(binary.LittleEndian.Uint64(bytes[at:]))})
	}
	for ; at < len(bytes); at++ {
		global.Data = append(global.Data, ir.Datum{Offset: int64(at), Type: ir.I8, Bits: int64(int8(bytes[at]))})
	}
	f.module.AddGlobal(global)
	return f.fn.Global(global.Name)
}

func (f *function) unary(e *syntax.Unary) *ir.Value {
	x := f.valueAs(basicType(f.Fact(e.X.ID()).Basic), e.X)
	switch {
	case e.Op == syntax.Add:
		return x
	case e.Op == syntax.Not:
		return compare(f.at(e), syntax.Equal, x, f.fn.Const(x.Type, 0))
	}
	return negate(f.at(e), x)
}

func negate(b ir.Builder, x *ir.Value) *ir.Value {
	if x.Type == ir.F32 {
		return b.Emit(ir.OpFNeg, ir.F32, x)
	}
	return b.Binary(ir.OpSub, b.Const(ir.I32, 0), x)
}

func (f *function) chain(e *syntax.Chain) *ir.Value {
	if e.Steps[0].Op.IsLogical() {
		return f.logical(e)
	}
	return f.steps(e.First, e.Steps)
}

// steps lowers a chain, or the start of one.
func (f *function) steps(first syntax.Expr, steps []syntax.Step) *ir.Value {
	folded := slices.IndexFunc(steps, func(s syntax.Step) bool { return !f.program.IsFolded(f.Fact(s.ID())) })
	if folded < 0 {
		folded = len(steps)
	}
	var x *ir.Value
	if folded == 0 {
		x = f.value(first)
	} else {
		x = f.constant(f.Fact(steps[folded-1].ID()))
	}
	for i := folded; i < len(steps); i++ {
		x = f.binary(steps[i].Op, x, f.value(steps[i].Y), &steps[i])
	}
	return x
}

func (f *function) binary(op syntax.Kind, x, y *ir.Value, at syntax.Any) *ir.Value {
	t, instruction := ir.I32, operators[op].integer
	if x.Type == ir.F32 || y.Type == ir.F32 {
		t, instruction = ir.F32, operators[op].float
	}
	x, y = f.convert(t, x, at), f.convert(t, y, at)
	if op.IsComparison() {
		return compare(f.at(at), op, x, y)
	}
	return f.at(at).Binary(instruction, x, y)
}

// logical lowers && or || as a value.
func (f *function) logical(e *syntax.Chain) *ir.Value {
	yes, no, join := f.fn.NewBlock(), f.fn.NewBlock(), f.fn.NewBlock()
	f.branch(e, yes, no)
	for _, f.block = range []*ir.Block{yes, no} {
		f.at(e).Jump(join)
	}
	f.block = join
	return join.NewPhi(ir.I1, f.fn.Bool(true), f.fn.Bool(false))
}

// branch ends the present block by going to yes if e is nonzero, and otherwise to no.
func (f *function) branch(e syntax.Expr, yes, no *ir.Block) {
	chain, isChain := e.(*syntax.Chain)
	unary, isUnary := e.(*syntax.Unary)
	switch fact := f.Fact(e.ID()); {
	case f.program.IsFolded(fact):
		if f.coverLine(e); !fact.IsTrue() {
			yes = no
		}
		f.at(e).Jump(yes)
	case isUnary && unary.Op == syntax.Not:
		f.branch(unary.X, no, yes)
	case isChain && chain.Steps[0].Op.IsLogical():
		operand := chain.First
		for _, step := range chain.Steps {
			undecided := f.fn.NewBlock()
			if step.Op == syntax.And {
				f.branch(operand, undecided, no)
			} else {
				f.branch(operand, yes, undecided)
			}
			f.block, operand = undecided, step.Y
		}
		f.branch(operand, yes, no)
	default:
		f.coverLine(e)
		condition := f.valueAs(ir.I1, e)
		yes, no = f.coverBranch(e, yes, no)
		f.at(e).Branch(condition, yes, no)
	}
	f.block = nil
}
