package sema

import "github.com/rules-sysy/rules_sysy/internal/lang/syntax"

// initializer lays out the values of one variable.
type initializer struct {
	*checker
	symbol *Symbol
	spans  []int64
}

func (c *checker) initialize(s *Symbol, init *syntax.Init) {
	if init == nil || s.Type.Basic == invalid {
		return
	}
	c.initializing = s
	i := initializer{checker: c, symbol: s}
	switch {
	case s.Type.IsTensor && init.Expr != nil:
		if x := c.tensorAs(s.Type, init.Expr); x.Basic != invalid && s.Home != Frame {
			c.foldInitializer(s, init.Expr)
		}
	case i.isString(init) && len(s.Type.Dims) == 1:
		i.string(init, 0)
	case s.Type.IsArray() && init.Expr != nil:
		c.log.Errorf(init.Pos(), "the array '%s' needs a list in braces as its initializer", s.Name)
	case s.Type.IsArray():
		i.spans = s.Type.Spans()
		i.list(init, 0, 0)
	case init.Expr == nil:
		c.log.Errorf(init.Pos(), "'%s' is not an array, so its initializer takes no braces", s.Name)
	default:
		i.scalar(init, 0)
	}
	c.initializing = nil
}

// list fills the sub-array that starts at the scalar start and has had level subscripts.
func (i *initializer) list(init *syntax.Init, level int, start int64) {
	next, end := start, start+i.spans[level]
	for k := range init.List {
		item := &init.List[k]
		if next >= end {
			part := i.symbol.Type.Part(level)
			i.log.Errorf(item.Pos(), "too many initializers for %s", part)
			return
		}
		if row := i.spans[len(i.spans)-2]; i.isString(item) && next%row == 0 {
			i.string(item, next)
			next += row
			continue
		}
		if item.Expr != nil {
			i.scalar(item, next)
			next++
			continue
		}
		// Braces open the largest sub-array that starts here.
		inner := level + 1
		for next%i.spans[inner] != 0 {
			inner++
		}
		if inner == len(i.symbol.Type.Dims) {
			i.log.Errorf(item.Pos(), "no sub-array of '%s' starts here, and a scalar takes no braces", i.symbol.Name)
			return
		}
		i.list(item, inner, next)
		next += i.spans[inner]
	}
}

func (i *initializer) isString(init *syntax.Init) bool {
	_, ok := init.Expr.(*syntax.String)
	return ok && i.symbol.Type.Basic == Char
}

// string fills the row of chars that begins at the scalar start. As in C, the final zero need not fit.
func (i *initializer) string(init *syntax.Init, start int64) {
	s, bytes := i.symbol, init.Expr.(*syntax.String).Value
	i.tables.facts[init.ID()].Bits = uint32(start)
	if row := s.Type.Part(len(s.Type.Dims) - 1); len(bytes) > int(row.Dims[0]) {
		i.log.Errorf(init.Pos(), "the string has %d characters, which is too many for %s", len(bytes), row)
		return
	}
	for k := 0; k < len(bytes) && s.Home != Frame; k++ {
		s.set(start+int64(k), uint32(bytes[k]))
	}
}

// set gives a scalar, beyond all those that have one, its initial value.
func (s *Symbol) set(index int64, bits uint32) {
	if bits != 0 {
		s.Values = append(s.Values, Element{int32(index), bits})
	}
}

func (i *initializer) scalar(init *syntax.Init, index int64) {
	s := i.symbol
	i.tables.facts[init.ID()].Bits = uint32(index)
	switch x := i.numberAs(s.Type.Basic, init.Expr); {
	case x.Basic == invalid:
	case x.Basic == Float && s.Type.Basic != Float && s.Type.IsArray():
		i.log.Errorf(init.Pos(), "a float cannot initialize an element of the %s array '%s'", s.Type.Basic, s.Name)
	case s.Home == Frame:
	case !x.isConstant:
		i.notConstant(init.Expr, "the initializer of '"+s.Name+"'")
	default:
		s.set(index, x.convert(s.Type.Basic).bits)
	}
}
