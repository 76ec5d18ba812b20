package codegen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// tangler writes functions that strain the allocator as no SysY program does: any
// graph, irreducible too, through which many variables flow and change places.
type tangler struct {
	*rand.Rand
	module  *ir.Module
	callees []*ir.Func
}

func (g *tangler) anyType() ir.Type {
	return []ir.Type{ir.I32, ir.I32, ir.I32, ir.I64, ir.F32, ir.F64}[g.IntN(6)]
}

// pick returns one of the values that has type t, or a constant.
func (g *tangler) pick(at ir.Builder, values []*ir.Value, t ir.Type) *ir.Value {
	for range 8 {
		if v := values[g.IntN(len(values))]; v.Type == t {
			return v
		}
	}
	if t.IsFloat() {
		return at.Func().Float(t, float64(g.IntN(5)))
	}
	return at.Const(t, g.Int64()>>g.IntN(64))
}

func (g *tangler) call(at ir.Builder, callee *ir.Func, values []*ir.Value, depth *ir.Value) *ir.Value {
	args := []*ir.Value{depth}
	for i, param := range callee.Params[1:] {
		if callee != at.Func() || i%3 != 0 {
			param = g.pick(at, values, param.Type)
		}
		args = append(args, param)
	}
	return at.Call(callee.Name, ir.I64, args...)
}

// compute returns a new value of type t. The first parameter counts down the depth of calls.
func (g *tangler) compute(at ir.Builder, values []*ir.Value, t ir.Type, scratch *ir.Value) *ir.Value {
	x, y := g.pick(at, values, t), g.pick(at, values, t)
	switch choice := g.IntN(12); {
	case choice < 2:
		return x
	case choice == 2:
		return at.Select(at.ICmp(ir.SLT, g.pick(at, values, ir.I32), g.pick(at, values, ir.I32)), x, y)
	case choice == 3:
		address := []*ir.Value{at.Offset(scratch, 8*g.Int64N(scratch.Aux/8)), at.Func().Global("near")}[g.IntN(2)]
		at.Store(address, x, 0)
		return at.Load(t, address, 0)
	case t.IsFloat():
		return at.Binary(ir.OpFAdd+ir.Op(g.IntN(2)), x, y)
	case choice < 7 && t == ir.I64:
		return g.call(at, g.callees[min(g.IntN(2*len(g.callees)), len(g.callees)-1)], values, at.BinaryConst(ir.OpSub, at.Func().Params[0], 1))
	case choice == 7:
		return at.BinaryConst(ir.OpAdd, x, g.Int64N(9)-4)
	case choice == 8 && t == ir.I32:
		return at.Emit(ir.OpTrunc, t, g.pick(at, values, ir.I64))
	}
	return at.Binary([]ir.Op{ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpMul, ir.OpSMax}[g.IntN(5)], x, y)
}

func (g *tangler) function(name string) *ir.Func {
	params := []ir.Type{ir.I32}
	for range g.IntN(1 + g.IntN(45)) {
		params = append(params, g.anyType())
	}
	at := define(g.module, name, ir.Linkage(g.IntN(3)/2), ir.I64, params...)
	f := at.Func()
	if len(g.callees) == 0 || g.IntN(2) == 0 {
		g.callees = append(g.callees, f)
	} else {
		defer func() { g.callees = append(g.callees, f) }()
	}
	scratch := f.NewAlloca(8 << g.IntN(12))
	start, base := f.NewBlock(), f.NewBlock()
	at.Branch(at.ICmp(ir.SGT, f.Params[0], at.Const(ir.I32, 0)), start, base)
	ir.AtEnd(base).Return(widen(ir.AtEnd(base), f.Params[len(params)-1]))

	at = ir.AtEnd(start)
	fixed := slices.Clone(f.Params)
	for range g.IntN(1 + g.IntN(30)) {
		fixed = append(fixed, g.compute(at, fixed, g.anyType(), scratch))
	}
	// The first variable is the fuel that ends the walk.
	variables := []*ir.Value{at.Const(ir.I32, 12)}
	for range 1 + g.IntN(1+g.IntN(60)) {
		variables = append(variables, g.pick(at, fixed, g.anyType()))
	}
	g.body(at, variables, fixed, scratch)
	return f
}

// body adds blocks that each take all the variables through phis. The last one returns their digest.
func (g *tangler) body(at ir.Builder, variables, fixed []*ir.Value, scratch *ir.Value) {
	f := at.Func()
	blocks := make([]*ir.Block, 2+g.IntN(9))
	for i := range blocks {
		blocks[i] = f.NewBlock()
		for _, v := range variables {
			blocks[i].NewPhi(v.Type)
		}
	}
	leave := func(at ir.Builder, condition *ir.Value, ifTrue, ifFalse *ir.Block, values []*ir.Value) {
		at.Branch(condition, ifTrue, ifFalse)
		for _, succ := range at.Block().Succs {
			for i, phi := range slices.Collect(succ.Phis()) {
				phi.SetArg(succ.PredIndex(at.Block()), values[i])
			}
		}
	}
	leave(at, nil, blocks[0], blocks[0], variables)
	for i, b := range blocks[:len(blocks)-1] {
		at = ir.AtEnd(b)
		values := slices.Concat(slices.Collect(b.Phis()), fixed)
		values[0] = at.BinaryConst(ir.OpSub, values[0], 1)
		for range g.IntN(12) {
			j := 1 + g.IntN(len(variables)-1)
			values[j] = g.compute(at, values, values[j].Type, scratch)
		}
		hasFuel := at.ICmp(ir.SGT, values[0], at.Const(ir.I32, 0))
		isEven := at.ICmp(ir.EQ, at.BinaryConst(ir.OpAnd, g.pick(at, values, ir.I32), 1), at.Const(ir.I32, 0))
		leave(at, at.Binary(ir.OpAnd, hasFuel, isEven), blocks[g.IntN(len(blocks))], blocks[i+1], values)
	}
	at = ir.AtEnd(blocks[len(blocks)-1])
	hash := at.Const(ir.I64, 1)
	for _, v := range slices.Concat(slices.Collect(at.Block().Phis()), fixed) {
		hash = mix(at, hash, v)
	}
	at.Return(hash)
	for v := range f.Values() {
		if v.Op == ir.OpPhi && v.OnlyInput() != nil {
			v.ReplaceWith(v.OnlyInput())
		}
	}
}

func tangledModule(seed uint64) *ir.Module {
	g := &tangler{Rand: rand.New(rand.NewPCG(seed, 0)), module: newTestModule()}
	g.module.AddGlobal(&ir.Global{Name: "near", Size: 8, Align: 8})
	at := define(g.module, "main", ir.External, ir.I32)
	for i := range 12 {
		depth := at.Const(ir.I32, 2)
		printLine(at, g.call(at, g.function(fmt.Sprint("f", i)), []*ir.Value{depth}, depth))
	}
	at.Return(at.Const(ir.I32, 0))
	return g.module
}

func TestTangledFunctions(t *testing.T) {
	seeds := uint64(6)
	if tooltest.IsFull() {
		seeds = 100
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { matchInterpreter(t, tangledModule(seed)) })
	}
}
