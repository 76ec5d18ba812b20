package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// use is an access in one lane.
type use struct {
	*access
	lane int
	run  int // counts the statements of all lanes in order
}

// element is the uses of a kernel's iteration that touch the same memory.
type element struct {
	uses      []use
	invariant bool      // it is the same in all iterations
	cell      *ir.Value // where it is kept meanwhile, or nil
}

func (m *element) isWritten() bool {
	return slices.ContainsFunc(m.uses, func(u use) bool { return u.writes })
}

// isKernel reports whether a group is a kernel that runs at all points of its innermost loop, whose bounds the place knows.
func (e *emitter) isKernel(group set, at place) bool {
	s := e.statements[group.first()]
	return slices.Contains(e.kernels, group) && !s.guardDims().has(e.innermost()) &&
		!slices.ContainsFunc(slices.Concat(e.commonDomain(group), at.tiles), func(x linear) bool { return !e.solver.Implies(x, at.context) })
}

// kernel emits an innermost loop that is not empty. It loads and stores each element just once for all lanes,
// and outside the loop if it can, because later passes know less about what may overlap.
func (e *emitter) kernel(group set, lanes []lane, values interval, at place) {
	done := e.Func.NewBlock()
	if e.moveTo(lanes[0]); !lanes[0].gathered {
		e.newRun(e.statements[group.first()], nil).test(done)
	}
	kept := e.keptElements(group, lanes, at)
	move := func(m *element, stores bool) {
		first := m.uses[0]
		e.moveTo(lanes[first.lane])
		if !stores {
			address := e.address(first.access)
			e.code().Store(m.cell, e.code().At(first.position(e.pos)).Load(first.typ, address, m.flags()), 0)
		} else if m.isWritten() {
			address := e.address(first.access)
			e.code().At(first.position(e.pos)).Store(address, e.code().Load(first.typ, m.cell, 0), m.flags())
		}
	}
	moveAll := func(stores bool, matches func(*element) bool) {
		for _, m := range kept {
			if matches(m) {
				move(m, stores)
			}
		}
	}
	moveAll(false, func(m *element) bool { return m.invariant })
	e.repeat(values, 1, at.cold, func(counter *ir.Value) {
		e.values[e.innermost()] = counter
		for run := range len(lanes) * group.size() {
			moveAll(false, func(m *element) bool { return !m.invariant && m.uses[0].run == run })
			e.moveTo(lanes[run/group.size()])
			cells := map[*access]*ir.Value{}
			for _, m := range kept {
				for _, u := range m.uses {
					if u.run == run {
						cells[u.access] = m.cell
					}
				}
			}
			e.newRun(e.statements[group.first()+run%group.size()], cells).emit()
		}
		// With the stores last, the scheduler can interleave the runs without knowing what they may overlap.
		moveAll(true, func(m *element) bool { return !m.invariant })
	})
	moveAll(true, func(m *element) bool { return m.invariant })
	e.continueIn(done)
}

func (a *access) position(otherwise ir.Pos) ir.Pos {
	if a.value == nil {
		return otherwise
	}
	return a.value.Pos
}

func (m *element) flags() ir.Flags {
	flags := ir.Typed
	for _, u := range m.uses {
		if u.value != nil {
			flags &= u.value.Flags
		}
	}
	return flags
}

// keptElements returns the elements of a kernel that are worth a register, and may stay in one.
func (e *emitter) keptElements(group set, lanes []lane, at place) (kept []*element) {
	var elements []*element
	for run := range len(lanes) * group.size() {
		for _, a := range e.statements[group.first()+run%group.size()].accesses {
			u := use{a, run / group.size(), run}
			i := slices.IndexFunc(elements, func(m *element) bool {
				if !a.affine || !m.uses[0].affine || !e.mayShare(a, m.uses[0].access) {
					return false
				}
				differences, complete := e.differences(m.uses[0], u, lanes, at)
				return complete && len(differences) == 0
			})
			if i < 0 {
				i, elements = len(elements), append(elements, &element{invariant: a.affine && !e.dimsOf(a).has(e.innermost())})
			}
			elements[i].uses = append(elements[i].uses, u)
		}
	}
	for _, m := range elements {
		if e.isWorthKeeping(m, len(lanes)*group.size()) && !slices.ContainsFunc(elements, func(other *element) bool { return other != m && e.clash(m, other, lanes, at) }) {
			m.cell, kept = e.newCell(m.uses[0].typ), append(kept, m)
		}
	}
	return kept
}

// isWorthKeeping reports whether an element is used in several runs or written before the last,
// and may be loaded before them and stored after them.
func (e *emitter) isWorthKeeping(m *element, runs int) bool {
	first := m.uses[0]
	isShared := m.invariant || first.run != m.uses[len(m.uses)-1].run
	if !first.affine || !isShared && (!m.isWritten() || first.run == runs-1 || len(first.statement.blocks) > 1) {
		return false
	}
	exists := slices.ContainsFunc(m.uses, func(u use) bool { return !u.conditional || u.safe })
	// A store that seldom happens is cheaper than one in every iteration.
	stores := slices.ContainsFunc(m.uses, func(u use) bool { return u.writes && (!u.conditional || u.safe && m.invariant) })
	return exists && (stores || !m.isWritten())
}

// clash reports whether two elements may be the same memory, and one is written.
func (e *emitter) clash(m, other *element, lanes []lane, at place) bool {
	x, y := m.uses[0], other.uses[0]
	if !m.isWritten() && !other.isWritten() || !e.mayShare(x.access, y.access) {
		return false
	}
	differences, _ := e.differences(x, y, lanes, at)
	if slices.ContainsFunc(differences, func(d linear) bool { return variablesOf(d) == 0 }) {
		return false
	}
	return e.solver.Allows(differences, mapped(differences, func(d linear) linear { return d.Scale(-1) }), at.context)
}

// differences returns the forms, other than zero, that vanish if two uses in one iteration touch the same memory.
// Complete says that they also vanish only then.
func (e *emitter) differences(x, y use, lanes []lane, at place) (differences []linear, complete bool) {
	r := e.relate(x.access, y.access)
	complete = r.complete
	for _, sides := range r.equations {
		if lanes[0].gathered {
			dim := e.order[e.depth-2]
			if x.lane != y.lane && (sides[0].Coefs[dim] != 0 || sides[1].Coefs[dim] != 0) {
				if complete = false; sides[0] == sides[1] {
					return []linear{{Const: 1}}, false
				}
				continue
			}
		} else {
			for dim, v := range lanes[0].values {
				if v != nil {
					sides[0] = replace(sides[0], dim, analysis.Unit(at.origins[dim]).Plus(lanes[x.lane].offsets[dim]))
					sides[1] = replace(sides[1], dim, analysis.Unit(at.origins[dim]).Plus(lanes[y.lane].offsets[dim]))
				}
			}
		}
		if sides[0] != sides[1] {
			differences = append(differences, sides[0].Sub(sides[1]))
		}
	}
	return differences, complete
}

// dimsOf returns the dimensions of the counters in the address of an access.
func (n *nest) dimsOf(a *access) (dims set) {
	if a.scalar != nil {
		return a.scalar.scope.dims()
	}
	for l := a.statement.loop; l != nil; l = l.parent {
		for _, subscript := range a.address.Subscripts {
			if subscript.Poly.Mentions(func(v *ir.Value) bool { return v == l.counter }) {
				dims |= variablesOf(a.statement.counters[l.level]) & n.allDims()
			}
		}
	}
	return dims
}

// isWritten reports whether the nest may write to the array of an access.
func (n *nest) isWritten(a *access) bool {
	return slices.ContainsFunc(n.accesses, func(other *access) bool { return other.writes && n.mayShare(a, other) })
}

// findSafeAccesses marks the conditional accesses of the kernels that could be made in every run.
func (n *nest) findSafeAccesses() {
	for s := range n.members(n.deepest()) {
		safety := n.With(s.loop.Loop).Safety()
		for _, a := range s.accesses {
			if a.conditional && a.affine {
				a.safe = a.writes && safety.CanStore(a.value) || !a.writes && safety.CanLoad(a.value)
			}
		}
	}
}
