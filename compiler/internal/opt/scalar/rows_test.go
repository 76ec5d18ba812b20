package scalar

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// edgyBits returns the bits of a value of type t, mostly from where arithmetic goes wrong.
func edgyBits(random *rand.Rand, t ir.Type) int64 {
	if t.IsFloat() {
		floats := []float64{0, 1, 2, 0.5, 3, 0.1, 0x1p127, 0x1p-127, 0x1p-149, 0x1p1023, 0x1p-1074, math.Inf(1), math.NaN()}
		return ir.FloatBits(t, math.Copysign(floats[random.IntN(len(floats))], random.Float64()-0.5))
	}
	switch power := int64(1) << random.UintN(t.Bits()); random.IntN(6) {
	case 0:
		return t.Wrap(random.Int64N(9) - 4)
	case 1:
		return t.Wrap(t.Min() + random.Int64N(5) - 2)
	case 2:
		return t.Wrap(power)
	case 3:
		return t.Wrap(random.Int64N(3) - 1 - power*random.Int64N(2))
	case 4:
		return t.Wrap(random.Int64N(int64(t.Bits())))
	}
	return t.Wrap(int64(random.Uint64()))
}

// evaluate computes v from its function's arguments. It fails where the result is undefined or unspecified.
func evaluate(v *ir.Value, args []int64) (int64, bool) {
	switch v.Op {
	case ir.OpConst:
		return v.Aux, true
	case ir.OpParam:
		return args[v.Aux], true
	}
	x, xOK := evaluate(v.Args[0], args)
	if v.Op == ir.OpSelect {
		chosen, ok := evaluate(v.Args[2-x], args)
		return chosen, ok && xOK
	}
	y, yOK := evaluate(v.Args[len(v.Args)-1], args)
	result, ok := v.Eval(x, y)
	isShift := v.Op == ir.OpShl || v.Op == ir.OpLShr || v.Op == ir.OpAShr
	return result, ok && xOK && yOK && !(isShift && (y < 0 || y >= int64(v.Type.Bits())))
}

// instance builds random code that has the shape of a term. It may be ill typed.
type instance struct {
	ir.Builder
	random *rand.Rand
	values [firstConstantSlot + 2]*ir.Value
}

func (in *instance) anyType() ir.Type {
	types := []ir.Type{ir.I1, ir.I8, ir.I32, ir.I32, ir.I64, ir.F32, ir.F64}
	return types[in.random.IntN(len(types))]
}

func (in *instance) build(t *term, typ ir.Type) *ir.Value {
	switch {
	case t.kind > termComputed:
		return in.Const(typ, t.bits(typ))
	case t.kind == termOperation:
		return in.buildOperation(t, typ)
	case in.values[t.slot] != nil:
	case t.kind == termConstant || in.random.IntN(4) == 0:
		in.values[t.slot] = in.Const(typ, edgyBits(in.random, typ))
	default:
		in.values[t.slot] = in.Func().AddParam(typ)
	}
	return in.values[t.slot]
}

func (in *instance) buildOperation(t *term, typ ir.Type) *ir.Value {
	operand := typ
	if t.op == ir.OpICmp || t.op.IsCast() {
		operand = in.anyType()
	}
	var args []*ir.Value
	for i := range t.args {
		if t.op == ir.OpSelect && i == 0 {
			args = append(args, in.build(&t.args[i], ir.I1))
		} else {
			args = append(args, in.build(&t.args[i], operand))
		}
	}
	v := in.Emit(t.op, typ, args...)
	switch v.Aux = int64(t.pred); t.pred {
	case anyPred:
		v.Aux = in.random.Int64N(int64(ir.ULE) + 1)
	case equalityPred:
		v.Aux = in.random.Int64N(2)
	}
	return v
}

func TestEveryRowKeepsTheValue(t *testing.T) {
	const wantMatches, attempts, inputs = 60, 400_000, 40
	for _, r := range allRows() {
		var compiled compiledRow
		compiled.compile(&r, new(termParser))
		random, matches := rand.New(rand.NewPCG(1, 2)), 0
		for attempt := 0; attempt < attempts && matches < wantMatches; attempt++ {
			if checkRow(t, r, &compiled, random, inputs) {
				matches++
			}
		}
		if matches == 0 {
			t.Errorf("%s never matched", r.from)
		}
	}
}

// checkRow applies a row to one random instance, and reports whether it matched.
func checkRow(t *testing.T, r row, compiled *compiledRow, random *rand.Rand, inputs int) bool {
	f := ir.NewFunc("f", ir.External, ir.Void)
	in := instance{Builder: ir.AtEnd(f.NewBlock()), random: random}
	f.Result = in.anyType()
	root := in.build(&compiled.from, f.Result)
	ret := in.Return(root)
	s := simplifier{f: f}
	if f.Verify() != nil || !s.match.matchesRow(compiled, root) {
		return false
	}
	if compiled.from.traits()&^traitsOf(root) != 0 {
		t.Fatalf("%s matches an instruction that lacks its traits", r.from)
	}
	before := f.Clone().Entry().Last().Args[0]
	ret.SetArg(0, s.applyRow(compiled, root))
	if err := f.Verify(); err != nil {
		t.Fatalf("%s -> %s: %v", r.from, r.to, err)
	}
	for range inputs {
		var args []int64
		for _, param := range f.Params {
			args = append(args, edgyBits(random, param.Type))
		}
		want, defined := evaluate(before, args)
		got, ok := evaluate(ret.Args[0], args)
		isNaN := func(bits int64) bool { return f.Result.IsFloat() && math.IsNaN(ir.FloatFromBits(f.Result, bits)) }
		if defined && (!ok || got != want && !(isNaN(got) && isNaN(want))) {
			t.Fatalf("%s -> %s as %v, with %v and arguments %v: got %d, want %d", r.from, r.to, f.Result, in.values, args, got, want)
		}
	}
	return true
}

func TestFold(t *testing.T) {
	f := ir.NewFunc("f", ir.External, ir.I32, ir.I32)
	b, x := ir.AtEnd(f.NewBlock()), f.Params[0]
	next := Fold(b.Binary(ir.OpAdd, b.Const(ir.I32, 1), x))
	if got := Fold(b.BinaryConst(ir.OpSub, next, 1)); got != x {
		t.Errorf("1 + x - 1 is %v, want x", got)
	}
	if got := f.Size(); got != 1 {
		t.Errorf("%d instructions are left, want only 1 + x", got)
	}
}
