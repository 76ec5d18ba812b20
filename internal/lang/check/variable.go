package check

import (
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// isInFrame reports whether each call has its own copy of a variable. A write to a constant ends the run, so one copy of it will do.
func isInFrame(s *sema.Symbol) bool { return s.Home == sema.Frame && s.Kind != sema.Constant }

func (t *translator) static(s *sema.Symbol) *object {
	key := staticKey{link: s.Link}
	if s.Home != sema.TopLevel {
		key = staticKey{local: s}
	}
	if t.statics[key] == nil {
		t.statics[key] = newStatic(s)
	}
	return t.statics[key]
}

// locate returns a function that finds the part of an object that a reference names, given its subscripts.
func (t *translator) locate(e *syntax.Ref, subscripts []value) func(*frame) view {
	m, s := t.machine, t.Fact(e.ID()).Symbol
	if s.Kind != sema.Constant {
		t.sharedSeen++
	}
	var whole view
	isLocal, spans := isInFrame(s), s.Type.Spans()[1:]
	if s.Home == sema.Imported {
		t.refuse(e.Pos(), "'"+s.Name+"' comes from a library")
	} else if !isLocal {
		whole = view{t.static(s), 0, s.Type.Elements()}
	}
	isFlatParameter := len(spans) == 1 && s.Type.Dims[0] == sema.Unsized
	return func(f *frame) view {
		part := whole
		if isLocal {
			part = f.slots[s.Slot].view
		}
		for i, subscript := range subscripts {
			index := widen(subscript.evaluate(f))
			start := part.start + index*spans[i]
			if index < 0 || start >= part.end {
				m.checkOverrun(e, i, index, part, spans[i], isFlatParameter)
			}
			part.start, part.end = start, start+spans[i]
		}
		return part
	}
}

// checkOverrun judges subscript i of e, which is outside its part of an array. A function that is given
// one row as a flat array may walk on into the next rows: C forbids that, but the contest's cases do it.
func (m *machine) checkOverrun(e *syntax.Ref, i int, index int64, part view, span int64, isFlatParameter bool) {
	kind, length := Subscript, (part.end-part.start)/max(span, 1)
	if rest := int64(len(part.cells)) - part.start; isFlatParameter && index >= 0 {
		switch {
		case index >= rest:
			length = rest
		case !m.Portable:
			return
		default:
			kind = RowOverrun
		}
	}
	m.fail(kind, e.Indices[i].Pos(), "index %d is out of bounds for dimension %d of '%s', whose length is %d", index, i+1, e.Name, length)
}

func (t *translator) read(e *syntax.Ref) value {
	m, fact, at := t.machine, t.Fact(e.ID()), e.Pos()
	s := fact.Symbol
	switch {
	case fact.IsTensor:
		return t.readTensor(e)
	case s.Type.IsArray():
	case fact.IsConstant:
		return constant(fact.Basic, fact.Bits)
	case s.Kind == sema.Constant:
		t.refuse(at, "'"+s.Name+"' has no value yet")
	case isInFrame(s):
		return value{func(f *frame) uint32 {
			local := &f.slots[s.Slot]
			if !local.isSet {
				m.fail(Unset, at, "'%s' is read before it is set", s.Name)
			}
			return local.value
		}, s.Type.Basic.Promoted()}
	}
	locate := t.locate(e, t.operands(e.Indices, at))
	return value{func(f *frame) uint32 {
		cell := locate(f)
		return m.load(cell.object, cell.start, at)
	}, s.Type.Basic.Promoted()}
}

func (t *translator) assignment(a *syntax.Assign) statement {
	m, s, at := t.machine, t.Fact(a.Target.ID()).Symbol, a.Target.Pos()
	rank := len(a.Target.Indices)
	operands := t.operands(append(a.Target.Indices[:rank:rank], a.Value), at)
	if t.Fact(a.Target.ID()).IsTensor {
		locate, assign := t.locate(a.Target, operands[:rank]), t.tensorStore(operands[rank], a.Value, s.Type.Basic)
		return func(f *frame) flow {
			assign(f, locate(f))
			return onward
		}
	}
	stored := t.as(s.Type.Basic, operands[rank], a.Value.Pos())
	if isInFrame(s) && rank == 0 {
		return setLocal(s, stored)
	}
	locate := t.locate(a.Target, operands[:rank])
	return func(f *frame) flow {
		cell := locate(f)
		m.store(cell.object, cell.start, stored(f), at)
		return onward
	}
}

func setLocal(s *sema.Symbol, stored expression) statement {
	return func(f *frame) flow {
		f.slots[s.Slot].value = stored(f)
		f.slots[s.Slot].isSet = true
		return onward
	}
}

// scalarsOf appends the parts of an initializer that have an expression.
func scalarsOf(init *syntax.Init, found []*syntax.Init) []*syntax.Init {
	if init == nil {
		return found
	}
	for i := range init.List {
		found = scalarsOf(&init.List[i], found)
	}
	if init.Expr != nil {
		found = append(found, init)
	}
	return found
}

// initialValues translates the scalars of an initializer, and gives the cell of each.
func (t *translator) initialValues(v *syntax.Var, basic sema.Basic) (values []expression, cells []int64) {
	var nodes []syntax.Expr
	var places []int64
	for _, scalar := range scalarsOf(v.Init, nil) {
		cell := int64(t.Fact(scalar.ID()).Bits)
		if text, ok := scalar.Expr.(*syntax.String); ok {
			for i, character := range []byte(text.Value) {
				values, cells = append(values, constant(basic, uint32(character)).evaluate), append(cells, cell+int64(i))
			}
		} else {
			nodes, places = append(nodes, scalar.Expr), append(places, cell)
		}
	}
	for i, x := range t.operands(nodes, v.Pos()) {
		values = append(values, t.as(basic, x, nodes[i].Pos()))
	}
	return values, append(cells, places...)
}

// checkConstants evaluates, for their findings alone, the lengths and the values that a variable has before the program starts.
func (t *translator) checkConstants(v *syntax.Var, s *sema.Symbol) {
	for _, length := range v.Dims {
		t.value(length).evaluate(nil)
	}
	switch {
	case isInFrame(s):
	case isWhole(v, s):
		t.tensorValue(t.value(v.Init.Expr), v.Init.Expr, s.Type.Basic)(nil)
	default:
		values, _ := t.initialValues(v, s.Type.Basic)
		for _, evaluate := range values {
			evaluate(nil)
		}
	}
}

// isWhole reports whether a tensor has one expression as its initializer.
func isWhole(v *syntax.Var, s *sema.Symbol) bool {
	return s.Type.IsTensor && v.Init != nil && v.Init.Expr != nil
}

// declaration returns what running a local's declaration does, or nil.
func (t *translator) declaration(v *syntax.Var) statement {
	m, s := t.machine, t.Fact(v.ID()).Symbol
	if t.checkConstants(v, s); !isInFrame(s) {
		return nil
	}
	if !s.Type.IsArray() {
		values, _ := t.initialValues(v, s.Type.Basic)
		return func(f *frame) flow {
			local := &f.slots[s.Slot]
			if local.isSet = false; len(values) > 0 {
				local.value = values[0](f)
				local.isSet = true
			}
			return onward
		}
	}
	size, initialize := s.Type.Elements(), t.arrayInitializer(v, s)
	t.function.cells += size
	return func(f *frame) flow {
		local := &f.slots[s.Slot]
		if local.object == nil {
			local.view = view{&object{Symbol: s, cells: make([]uint32, size), stamps: make([]uint32, size)}, 0, size}
		}
		local.unsetAll()
		local.accesses.born = m.order.tick()
		if v.Init != nil {
			initialize(f, local.view)
		}
		return onward
	}
}

func (t *translator) arrayInitializer(v *syntax.Var, s *sema.Symbol) func(*frame, view) {
	if isWhole(v, s) {
		return t.tensorStore(t.value(v.Init.Expr), v.Init.Expr, s.Type.Basic)
	}
	m, at := t.machine, v.Pos()
	values, cells := t.initialValues(v, s.Type.Basic)
	return func(f *frame, local view) {
		for i, evaluate := range values {
			m.store(local.object, cells[i], evaluate(f), at)
		}
		m.spend(local.end/16, at)
		local.zeroRest()
	}
}
