package check

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

type callSite struct {
	at     source.Pos
	callee *function
}

// An argument is a scalar or an array.
type argument struct {
	value
	locate func(*frame) view
}

func (a argument) passTo(s *slot, caller *frame) {
	if a.locate != nil {
		s.view = a.locate(caller)
	} else {
		s.value, s.isSet = a.evaluate(caller), true
	}
}

func (t *translator) asArray(e syntax.Expr) (*syntax.Ref, bool) {
	ref, ok := e.(*syntax.Ref)
	return ref, ok && len(ref.Indices) < len(t.Fact(ref.ID()).Symbol.Type.Dims)
}

// arguments translates those of a call, converted to the types of the parameters that they have.
func (t *translator) arguments(args []syntax.Expr, params []sema.Type, at source.Pos) []argument {
	var nodes []syntax.Expr
	for _, e := range args {
		if ref, ok := t.asArray(e); ok {
			nodes = append(nodes, ref.Indices...)
		} else {
			nodes = append(nodes, e)
		}
	}
	operands := t.operands(nodes, at)
	arguments := make([]argument, len(args))
	for i, e := range args {
		if ref, ok := t.asArray(e); ok {
			arguments[i].locate, operands = t.locate(ref, operands[:len(ref.Indices)]), operands[len(ref.Indices):]
			continue
		}
		if t.Fact(e.ID()).IsTensor {
			arguments[i].locate, operands = t.temporary(operands[0]), operands[1:]
			continue
		}
		if arguments[i].value, operands = operands[0], operands[1:]; i < len(params) {
			arguments[i].value = value{t.as(params[i].Basic, arguments[i].value, e.Pos()), params[i].Basic}
		}
	}
	return arguments
}

func (t *translator) call(e *syntax.Call, isUsed bool) value {
	s := t.program.Resolve(t.Fact(e.ID()).Symbol)
	defer func() { t.callsSeen++ }() // after its arguments, whose order it does not affect
	var call expression
	switch s.Home {
	case sema.Imported:
		t.refuse(e.Pos(), "'"+s.Name+"' comes from a library")
	case sema.External:
		t.refuse(e.Pos(), "'"+s.Name+"' has only a prototype")
	case sema.Runtime:
		call = t.builtin(e, s)
	default:
		call = t.ownCall(e, s, isUsed)
	}
	if s.Type.IsTensor || slices.ContainsFunc(e.Args, func(e syntax.Expr) bool { return t.Fact(e.ID()).IsTensor }) {
		call = t.droppingTensors(call, s.Type.IsTensor && isUsed, e.Pos())
	}
	return value{call, s.Type.Basic.Promoted()}
}

func (t *translator) ownCall(e *syntax.Call, s *sema.Symbol, isUsed bool) expression {
	m, site, depth := t.machine, &callSite{e.Pos(), t.functions[s.Link]}, t.depth+1
	arguments := t.arguments(e.Args, s.Params, site.at)
	return func(caller *frame) uint32 {
		callee := site.callee
		f := callee.enter()
		for i, a := range arguments {
			a.passTo(&f.slots[i], caller)
		}
		m.push(site, depth)
		hasResult := callee.body(f) == returning
		m.calls, m.nesting, m.stackCells = m.calls[:len(m.calls)-1], m.nesting-depth, m.stackCells-callee.cells
		if isUsed && !hasResult {
			m.failForResult(site)
		}
		callee.leave(f)
		return f.result
	}
}

func (m *machine) push(site *callSite, depth int) {
	m.spend(1, site.at)
	if m.nesting += depth; m.nesting > maxNesting {
		m.fail(Unchecked, site.at, "the program is not checked beyond this point, where its calls nest %d deep", len(m.calls))
	}
	m.reserveStack(site.callee, site.at)
	m.calls = append(m.calls, site)
}

func (m *machine) reserveStack(callee *function, at source.Pos) {
	if m.stackCells += callee.cells; m.stackCells > maxStackCells {
		m.fail(Unchecked, at, "the program is not checked beyond this point, where its local arrays outgrow a stack of 1 GiB")
	}
}

func (m *machine) failForResult(site *callSite) {
	name := site.callee.name
	finding := &Finding{MissingResult, site.at.Diagnose(source.Error, "the result of '"+name+"' is used, but it returned none")}
	finding.Notes = append(finding.Notes, site.callee.end.Diagnose(source.Note, "'"+name+"' ended here"))
	m.raise(finding)
}
