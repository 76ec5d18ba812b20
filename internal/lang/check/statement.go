package check

import (
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// flow is where control goes after a statement.
type flow uint8

const (
	onward flow = iota
	breaking
	continuing
	returning
)

type statement = func(*frame) flow

// A top-level name is known by its link, because a cached header may hold another copy of its symbol.
type staticKey struct {
	link  string
	local *sema.Symbol
}

// translator turns one definition after another into closures.
type translator struct {
	*machine
	*sema.Tables
	program   *sema.Program
	statics   map[staticKey]*object
	functions map[string]*function // by link

	function *function
	result   sema.Type
	depth    int // how many closures of the function may be running around the present node
	// How many calls, and uses of memory that a call could change, have been translated.
	callsSeen, sharedSeen int
}

// translate returns main. It leaves out what main cannot reach.
func translate(m *machine, program *sema.Program) *function {
	t := &translator{machine: m, program: program, statics: map[staticKey]*object{}, functions: map[string]*function{}}
	isRoot := func(s *sema.Symbol) bool { return s.Link == "main" || s.Kind == sema.Constant }
	definitions := program.Reach(isRoot).Definitions
	for _, d := range definitions {
		if decl := d.Func(); decl != nil {
			t.functions[d.Symbol.Link] = &function{name: decl.Name, slots: d.Locals, end: decl.Body.End}
		}
	}
	for _, d := range definitions {
		if t.Tables = d.Tables; d.Func() == nil {
			t.checkConstants(d.Var(), d.Symbol)
			continue
		}
		t.function, t.result = t.functions[d.Symbol.Link], d.Symbol.Type
		t.function.body = t.statement(d.Func().Body)
	}
	main := t.functions["main"]
	m.reserveStack(main, main.end)
	return main
}

// refuse ends the run before it starts, for a part of the program that the checker cannot follow.
func (t *translator) refuse(at source.Pos, why string) {
	t.fail(Unchecked, at, "the program is not checked, because %s", why)
}

func (t *translator) statement(s syntax.Stmt) statement {
	t.depth++
	defer func() { t.depth-- }()
	switch s := s.(type) {
	case *syntax.VarDecl:
		return t.sequence([]syntax.Stmt{s})
	case *syntax.Block:
		return t.sequence(s.Stmts)
	case *syntax.Assign:
		return t.assignment(s)
	case *syntax.ExprStmt:
		return t.discarded(s.X)
	case *syntax.If:
		return t.ifStatement(s)
	case *syntax.While:
		return t.whileStatement(s)
	case *syntax.Break:
		return func(*frame) flow { return breaking }
	case *syntax.Continue:
		return func(*frame) flow { return continuing }
	case *syntax.Return:
		return t.returnStatement(s)
	case *syntax.Asm:
		t.refuse(s.Pos(), "it has inline assembly")
	}
	panic(fmt.Sprintf("no translation for %T", s))
}

func (t *translator) sequence(list []syntax.Stmt) statement {
	var statements []statement
	for _, s := range list {
		decl, isDecl := s.(*syntax.VarDecl)
		if !isDecl {
			statements = append(statements, t.statement(s))
			continue
		}
		for i := range decl.Vars {
			if declare := t.declaration(&decl.Vars[i]); declare != nil {
				statements = append(statements, declare)
			}
		}
	}
	return func(f *frame) flow {
		for _, s := range statements {
			if next := s(f); next != onward {
				return next
			}
		}
		return onward
	}
}

// discarded translates an expression whose value is not used, which may be an array or a missing result.
func (t *translator) discarded(e syntax.Expr) statement {
	var evaluate expression
	if call, ok := e.(*syntax.Call); ok {
		evaluate = t.observed(call, value{t.call(call, false).evaluate, sema.Void}).evaluate
	} else if ref, ok := t.asArray(e); ok {
		locate := t.locate(ref, t.operands(ref.Indices, ref.Pos()))
		evaluate = func(f *frame) uint32 { return uint32(locate(f).start) }
	} else if x := t.value(e); t.Fact(e.ID()).IsTensor {
		compute := t.tensorValue(x, e, x.basic)
		evaluate = func(f *frame) uint32 { return uint32(len(compute(f).cells)) }
	} else {
		evaluate = x.evaluate
	}
	return func(f *frame) flow {
		evaluate(f)
		return onward
	}
}

func (t *translator) ifStatement(s *syntax.If) statement {
	conditions, bodies := make([]expression, len(s.Arms)), make([]statement, len(s.Arms))
	for i, arm := range s.Arms {
		conditions[i], bodies[i] = asCondition(t.value(arm.Cond)), t.statement(arm.Then)
	}
	var otherwise statement
	if s.Else != nil {
		otherwise = t.statement(s.Else)
	}
	return func(f *frame) flow {
		for i, condition := range conditions {
			if condition(f) != 0 {
				return bodies[i](f)
			}
		}
		if otherwise == nil {
			return onward
		}
		return otherwise(f)
	}
}

func (t *translator) whileStatement(s *syntax.While) statement {
	m, condition, body, at := t.machine, asCondition(t.value(s.Cond)), t.statement(s.Body), s.Pos()
	step := t.sequence(s.Step)
	return func(f *frame) flow {
		for condition(f) != 0 {
			m.spend(1, at)
			switch body(f) {
			case breaking:
				return onward
			case returning:
				return returning
			}
			if s.Step != nil {
				step(f)
			}
		}
		return onward
	}
}

func (t *translator) returnStatement(s *syntax.Return) statement {
	if s.Value == nil {
		return func(*frame) flow { return returning }
	}
	if m, at := t.machine, s.Pos(); t.result.IsTensor {
		compute := t.tensorValue(t.value(s.Value), s.Value, t.result.Basic)
		return func(f *frame) flow {
			m.pushTensor(compute(f), at)
			return returning
		}
	}
	result := t.as(t.result.Basic, t.value(s.Value), s.Value.Pos())
	return func(f *frame) flow {
		f.result = result(f)
		return returning
	}
}
