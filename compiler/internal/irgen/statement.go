package irgen

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// function is the state of lowering one function.
type function struct {
	*generator
	*sema.Tables
	fn      *ir.Func
	block   *ir.Block   // where code goes; nil after a jump
	slots   []*ir.Value // the address of each local; for an array parameter, the parameter
	loop    loop        // the innermost
	strings int
	tables  int
	counting
}

type loop struct{ test, exit *ir.Block }

func (g *generator) lowerFunction(fn *ir.Func, d *sema.Definition) {
	decl := d.Func()
	f := &function{generator: g, Tables: d.Tables, fn: fn, block: fn.NewBlock(), slots: make([]*ir.Value, d.Locals)}
	fn.Pos = g.position(decl.Pos())
	for i, param := range decl.Params {
		if f.slots[i] = fn.Params[i]; !param.Array {
			f.slots[i] = fn.NewAlloca(sema.ElementSize)
			f.at(decl).Store(f.slots[i], fn.Params[i], ir.Typed)
		}
	}
	f.coverFunction(decl, d.Symbol.Link)
	f.statement(decl.Body)
	if f.block != nil {
		end := ir.AtEnd(f.block).At(g.position(decl.Body.End))
		if fn.Result == ir.Void {
			end.Return()
		} else {
			end.Return(fn.Const(fn.Result, 0))
		}
	}
	fn.RemoveUnreachable()
	f.checkWeight(decl)
	g.weight += fn.Weight()
}

// at returns a builder for code that comes from a node.
func (f *function) at(node syntax.Any) ir.Builder {
	f.checkWeight(node)
	if f.block == nil {
		f.block = f.fn.NewBlock()
	}
	return ir.AtEnd(f.block).At(f.position(node.Pos()))
}

// checkWeight abandons the module, by a panic that Generate recovers, once it exceeds the limit.
func (f *function) checkWeight(node syntax.Any) {
	if f.weight+f.fn.Weight()+ir.GlobalWeight*len(f.module.Globals) > ir.MaxWeight {
		panic(source.Diagnostics{node.Pos().Diagnose(source.Error, ir.TooLarge)})
	}
}

// jump ends the present block, if there is one. The jump belongs to the line of the code before it.
func (f *function) jump(target *ir.Block) {
	if f.block == nil {
		return
	}
	b := ir.AtEnd(f.block)
	if last := f.block.Last(); last != nil {
		b = b.At(last.Pos)
	}
	b.Jump(target)
	f.block = nil
}

func (f *function) statement(s syntax.Stmt) {
	switch s.(type) {
	case *syntax.VarDecl, *syntax.Block, *syntax.If, *syntax.While:
	default:
		f.coverLine(s)
	}
	switch s := s.(type) {
	case *syntax.VarDecl:
		for i := range s.Vars {
			f.variable(&s.Vars[i])
		}
	case *syntax.Block:
		for _, s := range s.Stmts {
			f.statement(s)
		}
	case *syntax.Assign:
		address := f.address(s.Target)
		value := f.valueAs(basicType(f.Fact(s.Target.ID()).Basic), s.Value)
		f.at(s).Store(address, value, ir.Typed)
	case *syntax.ExprStmt:
		f.value(s.X)
	case *syntax.If:
		f.ifStatement(s)
	case *syntax.While:
		f.whileStatement(s)
	case *syntax.Break:
		f.at(s).Jump(f.loop.exit)
		f.block = nil
	case *syntax.Continue:
		f.at(s).Jump(f.loop.test)
		f.block = nil
	case *syntax.Return:
		var result []*ir.Value
		if s.Value != nil {
			result = append(result, f.valueAs(f.fn.Result, s.Value))
		}
		f.at(s).Return(result...)
		f.block = nil
	case *syntax.Asm:
		f.asmStatement(s)
	}
}

func (f *function) ifStatement(s *syntax.If) {
	var ends []*ir.Block // that go on to the next statement
	for _, arm := range s.Arms {
		then, otherwise := f.fn.NewBlock(), f.fn.NewBlock()
		f.branch(arm.Cond, then, otherwise)
		f.block = then
		f.statement(arm.Then)
		ends = append(ends, f.block)
		f.block = otherwise
	}
	next := f.block
	if s.Else != nil {
		f.statement(s.Else)
		ends, next = append(ends, f.block), f.fn.NewBlock()
	}
	for _, f.block = range ends {
		f.jump(next)
	}
	f.block = next
}

func (f *function) whileStatement(s *syntax.While) {
	outer := f.loop
	test, body, exit := f.fn.NewBlock(), f.fn.NewBlock(), f.fn.NewBlock()
	f.jump(test)
	f.block, f.loop = test, loop{test, exit}
	f.branch(s.Cond, body, exit)
	f.block = body
	f.statement(s.Body)
	f.jump(test)
	f.block, f.loop = exit, outer
}

func (f *function) variable(v *syntax.Var) {
	s := f.Fact(v.ID()).Symbol
	if s.Home == sema.Hidden {
		if s.HasStorage() {
			f.addGlobal(s, ir.Internal)
		}
		return
	}
	// An unused local gets no slot. Generated programs declare thousands of them.
	if !s.Used && f.covered == nil && (v.Init == nil || v.Init.Expr != nil && f.Fact(v.Init.Expr.ID()).IsConstant) {
		return
	}
	f.slots[s.Slot] = f.fn.NewAlloca(s.Type.Elements() * sema.ElementSize)
	if v.Init == nil {
		return
	}
	f.coverLine(v)
	f.initialize(v, s)
}
