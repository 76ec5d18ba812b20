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
	definition *sema.Definition
	fn         *ir.Func
	block      *ir.Block   // where code goes; nil after a jump
	slots      []*ir.Value // the address of each local; for an array parameter, the parameter
	loop       loop        // the innermost
	strings    int
	tables     int
	temporaries
	counting
}

// A loop has the targets of continue and break.
type loop struct{ next, exit *ir.Block }

func (g *generator) lowerFunction(fn *ir.Func, d *sema.Definition) {
	decl := d.Func()
	f := &function{generator: g, Tables: d.Tables, definition: d, fn: fn, block: fn.NewBlock(), slots: make([]*ir.Value, d.Locals)}
	fn.Pos = g.position(decl.Pos())
	for i, value := range fn.Params[len(fn.Params)-len(decl.Params):] {
		if f.slots[i] = value; !decl.Params[i].Array {
			f.slots[i] = fn.NewAlloca(sema.WordSize)
			f.at(decl).Store(f.slots[i], value, ir.Typed)
		}
	}
	f.coverFunction(decl, d.Symbol.Link)
	f.statement(decl.Body)
	if f.block != nil {
		f.returnZero(decl)
	}
	fn.RemoveUnreachable()
	f.checkWeight(decl)
	g.weight += fn.Weight()
}

// returnZero ends a function that runs off its end.
func (f *function) returnZero(decl *syntax.FuncDecl) {
	var result []*ir.Value
	if decl.Tensor {
		f.write(f.result(), &tensor{scalar: f.fn.Const(ir.I32, 0)}, decl)
	} else if f.fn.Result != ir.Void {
		result = append(result, f.fn.Const(f.fn.Result, 0))
	}
	ir.AtEnd(f.block).At(f.position(decl.Body.End)).Return(result...)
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
		f.assignment(s)
	case *syntax.ExprStmt:
		f.discard(s.X)
	case *syntax.If:
		f.ifStatement(s)
	case *syntax.While:
		f.whileStatement(s)
	case *syntax.Break:
		f.at(s).Jump(f.loop.exit)
		f.block = nil
	case *syntax.Continue:
		f.at(s).Jump(f.loop.next)
		f.block = nil
	case *syntax.Return:
		f.returnStatement(s)
	case *syntax.Asm:
		f.asmStatement(s)
	}
}

func (f *function) assignment(s *syntax.Assign) {
	target := f.Fact(s.Target.ID())
	if target.IsTensor {
		f.assignTensor(f.array(s.Target), s.Value)
		return
	}
	t, address := target.Symbol.Type, f.address(s.Target)
	f.store(t, address, f.converted(t.Basic, s.Value), s)
}

// discard lowers an expression for its effects. Those of a tensor expression are all in its operands.
func (f *function) discard(e syntax.Expr) {
	if f.isComputedTensor(e) {
		f.releaseOperands(f.tensor(e), e)
	} else {
		f.value(e)
	}
}

func (f *function) returnStatement(s *syntax.Return) {
	var result []*ir.Value
	if t := f.definition.Symbol.Type; t.IsTensor {
		f.assignTensor(f.result(), s.Value)
	} else if s.Value != nil {
		result = append(result, f.converted(t.Basic, s.Value))
	}
	f.at(s).Return(result...)
	f.block = nil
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
	if s.Step != nil {
		f.loop.next = f.fn.NewBlock()
	}
	f.statement(s.Body)
	if s.Step != nil {
		f.jump(f.loop.next)
		f.block = f.loop.next
		for _, step := range s.Step {
			f.statement(step)
		}
	}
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
	f.slots[s.Slot] = f.fn.NewAlloca(s.Type.Size())
	if v.Init == nil {
		return
	}
	f.coverLine(v)
	f.initialize(v, s)
}
