package sema

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// A parameter cannot be const, so a function may write to a const array that it is
// passed. The write takes effect, with a warning. This file finds the arrays that
// need writable memory for that; all others stay read-only.

// WriteEffect says whether code stores to an array.
type WriteEffect uint8

const (
	noWrite      WriteEffect = iota
	unknownWrite             // it goes to a library, a prototype or assembly, whose code is not seen
	knownWrite
)

// arrayArgument is an array that a call passes to the parameter of the given index.
type arrayArgument struct {
	ref    *syntax.Ref
	callee *Symbol
	index  int
}

// arrayName identifies an array in static memory, among the copies of its Symbol in cached headers.
type arrayName struct{ library, link string }

func (s *Symbol) isArrayParameter() bool { return s.Type.IsArray() && s.Type.Dims[0] == Unsized }

// effectOn returns what a call of s does to the array that is its argument i.
func (s *Symbol) effectOn(i int) WriteEffect {
	switch {
	case s.isOpaque():
		return unknownWrite
	case s.Writes == nil:
		return noWrite
	}
	return s.Writes[i]
}

// noteWrite records an effect of the present function on a variable, and reports whether its callers learn something new.
func (c *checker) noteWrite(s *Symbol, effect WriteEffect) bool {
	f := c.function
	if effect != noWrite && s.Type.IsArray() && s.Home != Frame {
		f.Symbol.ChangesArrays = true
	}
	switch {
	case effect == noWrite:
	case s.isArrayParameter() && effect > f.Symbol.effectOn(int(s.Slot)):
		if f.Symbol.Writes == nil {
			f.Symbol.Writes = make([]WriteEffect, len(f.Symbol.Params))
		}
		f.Symbol.Writes[s.Slot] = effect
		return true
	case s.Kind == Constant && s.Home != Frame:
		f.writtenConstants = append(f.writtenConstants, arrayName{s.Library, s.Link})
		if s.Home == Hidden && !s.Static {
			// As in C, each run of the declaration sets the values afresh.
			s.Home, s.Slot = Frame, int32(f.Locals)
			f.Locals++
		}
	}
	return false
}

// resolveArrayArguments applies the effects of the present function's calls. It
// runs after the body, when the effects of the function's calls of itself are known.
func (c *checker) resolveArrayArguments() {
	f := c.function
	array := func(a arrayArgument) *Symbol { return c.tables.facts[a.ref.ID()].Symbol }
	var recursive map[int][]arrayArgument // by parameter
	for _, a := range f.arrayArguments {
		if a.callee == f.Symbol {
			if recursive == nil {
				recursive = map[int][]arrayArgument{}
			}
			recursive[a.index] = append(recursive[a.index], a)
		}
	}
	work := slices.Clone(f.arrayArguments)
	for i := 0; i < len(work); i++ {
		if a := work[i]; c.noteWrite(array(a), a.callee.effectOn(a.index)) {
			work = append(work, recursive[int(array(a).Slot)]...)
		}
	}
	for _, a := range f.arrayArguments {
		if array(a).Kind == Constant && a.callee.effectOn(a.index) == knownWrite {
			c.log.Warnf(a.ref.Pos(), "'%s' writes to this argument, but '%s' is const; remove the 'const', or pass a copy", a.callee.Name, a.ref.Name)
		}
	}
}

// IsReadOnly reports whether s, which is in static memory, is a constant that the unit cannot write to.
func (p *Program) IsReadOnly(s *Symbol) bool {
	return s.Kind == Constant && !p.writtenConstants[arrayName{s.Library, s.Link}]
}

// IsFolded reports whether an expression's value at run time is the one in its fact.
// If the unit may write to any const array, elements are read from memory.
func (p *Program) IsFolded(f Fact) bool {
	return f.IsConstant && (!f.readsArray || len(p.writtenConstants) == 0)
}
