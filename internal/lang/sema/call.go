package sema

import (
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// match ranks how an argument fits a parameter; less is better.
type match uint8

const (
	exact match = iota
	converted
	mismatch
)

func (s *Symbol) takes(arguments int) bool {
	return arguments == len(s.Params) || s.IsVariadic() && arguments > len(s.Params)
}

func (s *Symbol) match(i int, argument Type) match {
	param := Type{Basic: Int} // a variadic argument may be any number
	if i < len(s.Params) {
		param = s.Params[i]
	}
	switch {
	case param.IsArray():
		// The runtime takes an array of any rank as its flat contents.
		if argument.IsArray() && argument.Basic == param.Basic && (s.Home == Runtime || slices.Equal(argument.Dims[1:], param.Dims[1:])) {
			return exact
		}
	case argument.equal(param):
		return exact
	case argument.isNumber() && param.isNumber():
		return converted
	}
	return mismatch
}

// firstMismatch returns the index of the first argument that does not fit, or -1.
func (s *Symbol) firstMismatch(arguments []Type) int {
	for i, argument := range arguments {
		if s.match(i, argument) == mismatch {
			return i
		}
	}
	return -1
}

// beats reports whether s fits no argument worse than other does, and one better.
func (s *Symbol) beats(other *Symbol, arguments []Type) bool {
	better := false
	for i, argument := range arguments {
		mine, theirs := s.match(i, argument), other.match(i, argument)
		if mine > theirs {
			return false
		}
		better = better || mine < theirs
	}
	return better
}

func (c *checker) call(e *syntax.Call) operand {
	callee := c.callee(e)
	arguments, values := make([]Type, 0, 8), make([]operand, 0, 8)
	for _, argument := range e.Args {
		x := c.expression(argument)
		if x.Basic == Void {
			x = c.requireNumber(argument, x)
		}
		if arguments, values = append(arguments, x.Type), append(values, x); x.Basic == invalid {
			callee = nil
		}
	}
	if callee != nil {
		callee = c.choose(e, callee, arguments)
	}
	if callee == nil {
		return operand{}
	}
	if callee.symbol.IsVariadic() {
		c.checkFormat(e, arguments)
	}
	for i, param := range callee.symbol.Params {
		c.usedAs(param.Basic, e.Args[i].ID(), values[i])
	}
	c.tables.facts[e.ID()].Symbol = callee.symbol
	c.noteCall(e, callee.symbol)
	result := callee.symbol.Type
	if result.IsTensor && !result.IsArray() {
		c.shapeless = append(c.shapeless, e)
		return operand{}
	}
	result.Basic = result.Basic.Promoted()
	return operand{Type: result}
}

// noteCall records what a call means for the present function.
func (c *checker) noteCall(e *syntax.Call, callee *Symbol) {
	f := c.function
	if f == nil {
		return
	}
	c.use(callee)
	f.callsItself = f.callsItself || callee == f.Symbol
	f.callsOut = f.callsOut || callee.Home == Imported
	f.Symbol.ChangesArrays = f.Symbol.ChangesArrays || callee.mayChangeArrays()
	changesArrays := callee == f.Symbol || callee.mayChangeArrays()
	for i, param := range callee.Params {
		if ref, ok := e.Args[i].(*syntax.Ref); ok && param.IsArray() {
			f.arrayArguments = append(f.arrayArguments, arrayArgument{ref, callee, i})
			changesArrays = changesArrays || callee.effectOn(i) != noWrite
		}
	}
	if changesArrays {
		c.arrayChanges++
	}
}

// callee returns the functions that e may call. A local may share a function's name without hiding it from calls.
func (c *checker) callee(e *syntax.Call) *binding {
	b := c.global(e.Name)
	if b == nil && c.local(e.Name) != nil || b != nil && b.symbol.Kind != Function && b.earlier == nil {
		c.log.Errorf(e.Pos(), "'%s' is not a function", e.Name)
		return nil
	}
	return c.resolveGlobal(e.Pos(), e.Name)
}

// choose returns the overload that beats every other that fits, or reports why there is none.
func (c *checker) choose(e *syntax.Call, overloads *binding, arguments []Type) *binding {
	fitting := make([]*binding, 0, 4)
	var best *binding
	for b := overloads; b != nil; b = b.earlier {
		if b.symbol.takes(len(arguments)) && b.symbol.firstMismatch(arguments) < 0 {
			fitting = append(fitting, b)
			if best == nil || b.symbol.beats(best.symbol, arguments) {
				best = b
			}
		}
	}
	switch {
	case best != nil && !slices.ContainsFunc(fitting, func(b *binding) bool { return b != best && !best.symbol.beats(b.symbol, arguments) }):
		return best
	case c.log.Full():
	case best != nil:
		c.errorWithNotes(e.Pos(), fmt.Sprintf("the call %s%s is ambiguous", e.Name, typeList(arguments)), c.candidates(fitting)...)
	case overloads.earlier == nil:
		c.explainMismatch(e, overloads, arguments)
	default:
		for b := overloads; b != nil; b = b.earlier {
			fitting = append(fitting, b)
		}
		c.errorWithNotes(e.Pos(), fmt.Sprintf("no overload of '%s' takes %s", e.Name, typeList(arguments)), c.candidates(fitting)...)
	}
	return nil
}

func (c *checker) candidates(overloads []*binding) []source.Diagnostic {
	var notes []source.Diagnostic
	for _, b := range slices.Backward(overloads) {
		notes = append(notes, c.noteAt(b, "candidate: "+b.symbol.signature()))
	}
	return notes
}

func (c *checker) explainMismatch(e *syntax.Call, callee *binding, arguments []Type) {
	s := callee.symbol
	note := c.noteAt(callee, "it is "+s.signature())
	if !s.takes(len(arguments)) {
		c.errorWithNotes(e.Pos(), fmt.Sprintf("'%s' takes %d argument(s), but is given %d", s.Name, len(s.Params), len(arguments)), note)
		return
	}
	i, wanted := s.firstMismatch(arguments), "int or float"
	if i < len(s.Params) {
		wanted = s.Params[i].String()
	}
	c.errorWithNotes(e.Args[i].Pos(), fmt.Sprintf("argument %d of '%s' must be %s, not %s", i+1, s.Name, wanted, arguments[i]), note)
}
