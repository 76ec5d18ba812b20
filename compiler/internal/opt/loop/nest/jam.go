package nest

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// lane is one point of a register tile.
type lane struct {
	offsets extents
	values  [maxDepth]*ir.Value // nil in the dimensions without lanes
	// gathered says that the lanes follow one another at distances that only the run shows.
	gathered bool
}

// tileLanes emits the coordinates of the lanes of the register tile around a place, in the order in which they run.
func (e *emitter) tileLanes(at place) []lane {
	lanes := []lane{{}}
	for _, dim := range e.laneDims() {
		var longer []lane
		for _, l := range lanes {
			for offset := range e.lanes[dim] {
				l.offsets[dim], l.values[dim] = offset, e.bind(dim, analysis.Unit(at.origins[dim]).Plus(offset))
				longer = append(longer, l)
			}
		}
		lanes = longer
	}
	return lanes
}

func (e *emitter) moveTo(l lane) {
	for dim, v := range l.values {
		if v != nil {
			e.values[dim] = v
		}
	}
}

// inAllLanes returns constraints that hold just if those given do in every lane.
func (e *emitter) inAllLanes(constraints []linear, at place) []linear {
	return mapped(constraints, func(constraint linear) linear {
		for _, dim := range e.laneDims() {
			worst := analysis.Unit(at.origins[dim])
			if constraint.Coefs[dim] < 0 {
				worst = worst.Plus(e.lanes[dim] - 1)
			}
			constraint = replace(constraint, dim, worst)
		}
		return constraint
	})
}

// jam emits a register tile: unroll-and-jam. Each lane keeps its own order of operations.
func (e *emitter) jam(group set, at place) {
	partial := at.edge()
	e.allocate(group, &at, e.innermost())
	parts := e.distribute(group, at.position, true)
	if len(parts) == 1 {
		e.jamLoop(group, at)
		return
	}
	// A whole tile has only constant subscripts for its scalars, and so keeps them in registers.
	otherwise, done := e.Func.NewBlock(), e.Func.NewBlock()
	e.requireAll(at.whole, &at, otherwise)
	for _, part := range parts {
		if part&e.deepest() != 0 {
			e.jamLoop(part, at)
		} else if !e.unroll(part, at) {
			e.scan(part, at.edge())
		}
	}
	e.code().Jump(done)
	e.block = otherwise
	e.scan(group, partial)
	e.continueIn(done)
}

// maxUnrolled bounds the instructions of all lanes of a statement outside the innermost loop.
const maxUnrolled = 128

// unroll emits a small statement that runs once in each lane, and reports whether the group is one.
func (e *emitter) unroll(group set, at place) bool {
	s, dim := e.statements[group.first()], e.innermost()
	only, ok := pinned(s.domain, dim)
	if !ok || group.size() > 1 || s.opaque || int64(len(s.live))*e.lanes.product(e.allDims()) > maxUnrolled {
		return false
	}
	constraints := mapped(slices.Concat(s.domain, at.tiles), func(x linear) linear { return replace(x, dim, only) })
	if slices.ContainsFunc(e.inAllLanes(constraints, at), func(x linear) bool { return !e.solver.Implies(x, at.context) }) {
		return false
	}
	for _, l := range e.tileLanes(at) {
		e.moveTo(l)
		e.bind(dim, only)
		run, done := e.newRun(s, nil), e.Func.NewBlock()
		run.test(done)
		run.emit()
		e.continueIn(done)
	}
	return true
}

// jamLoop emits the innermost loop of a group with one kernel. All lanes run together over the stretch in which
// each has work in the kernel and nothing else runs. Before and after that, they run one after another.
func (e *emitter) jamLoop(group set, at place) {
	kernel, dim := e.kernelsIn(group)[0], e.innermost()
	conditions, bounds, ok := e.stretch(kernel, group&^kernel, at)
	if !ok {
		e.scan(group, at.edge())
		return
	}
	rest, done, resume := e.Func.NewBlock(), e.Func.NewBlock(), e.newCell(ir.I32)
	e.code().Store(resume, e.Func.Const(ir.I32, math.MinInt32), 0)
	inside := at
	e.requireAll(conditions, &inside, rest)
	runsBeyond := func(side int64) bool {
		for s := range e.members(group) {
			for _, bound := range bounds {
				if bound.Coefs[dim]*side < 0 && !e.solver.Implies(bound, s.domain, at.tiles, inside.context) {
					return true
				}
			}
		}
		return false
	}
	before, after := runsBeyond(-1), runsBeyond(1)
	values, reach := e.interval(dim, bounds, interval{})
	e.requireAny(values, rest)
	if before {
		edge := inside.edge()
		edge.clips[dim].end = values.start
		e.scan(group, edge)
	}
	hasRest := before || after || len(inside.context) > len(at.context)
	inside.know(bounds...)
	e.ranges.reach[dim] = reach
	e.kernel(kernel, e.tileLanes(at), values, inside)
	if at = at.edge(); after {
		e.code().Store(resume, values.end, 0)
		e.continueIn(rest)
		at.clips[dim].start = e.code().Load(ir.I32, resume, 0)
	} else {
		e.code().Jump(done)
		e.block = rest
	}
	if hasRest {
		e.scan(group, at)
	}
	e.continueIn(done)
}

// commonDomain returns the points at which all statements of a kernel run. Their constraints differ only in the constants.
func (n *nest) commonDomain(kernel set) []linear {
	common := slices.Clone(n.statements[kernel.first()].domain)
	for s := range n.members(kernel) {
		for i := range common {
			common[i].Const = min(common[i].Const, s.domain[i].Const)
		}
	}
	return common
}

// isStaggered reports whether a group is a kernel whose statements do not all run at the same points.
func (n *nest) isStaggered(group set) bool {
	return slices.Contains(n.kernels, group) && slices.ContainsFunc(n.statements, func(s *statement) bool {
		return group.has(s.index) && !slices.Equal(s.domain, n.statements[group.first()].domain)
	})
}

// stretch returns the conditions and the bounds within which a kernel runs in all lanes, and the others in none.
func (e *emitter) stretch(kernel, others set, at place) (conditions, bounds []linear, ok bool) {
	s, dim := e.statements[kernel.first()], e.innermost()
	constraints := slices.Concat(e.commonDomain(kernel), at.tiles)
	for other := range e.members(others) {
		i := slices.IndexFunc(other.domain, func(x linear) bool { return e.solver.Implies(negation(x), s.domain, e.facts) })
		if i < 0 {
			return nil, nil, false
		}
		constraints = append(constraints, negation(other.domain[i]))
	}
	for _, constraint := range e.inAllLanes(constraints, at) {
		if constraint.Coefs[dim] == 0 {
			conditions = append(conditions, constraint)
		} else {
			bounds = append(bounds, constraint)
		}
	}
	if len(bounds) > 2 {
		bounds = e.withoutRedundant(bounds, at.context)
	}
	return conditions, bounds, e.solver.Allows(conditions, bounds, at.context)
}

// guardDims returns the dimensions in which the outcome of a statement's guards may change.
func (s *statement) guardDims() set {
	if len(s.guards) == 0 {
		return 0
	}
	return s.guards[len(s.guards)-1].loop.dims()
}

// gathers reports whether the guards of a kernel may differ between a plan's lanes.
func (n *nest) gathers(p *plan) bool {
	for s := range n.members(n.deepest()) {
		if p.lanes.product(s.guardDims()) > 1 {
			return true
		}
	}
	return false
}

// canGather reports whether the lanes of a plan can be the next iterations that pass the guards.
func (n *nest) canGather(p *plan) bool {
	s, dim := n.statements[0], p.order[n.depth-2]
	if len(n.statements) > 1 || len(p.laneDims()) > 1 || p.lanes[dim] == 1 {
		return false
	}
	for _, constraint := range s.domain {
		if row, column := abs(constraint.Coefs[dim]), abs(constraint.Coefs[p.innermost()]); row+column > 1 {
			return false
		}
	}
	// The guards of later lanes are tested before the work of earlier ones.
	tested := n.BackwardSlice(mapped(s.guards, func(g guard) *ir.Value { return g.condition })...)
	for v := range s.reads {
		if tested[v] {
			return false
		}
	}
	return !slices.ContainsFunc(s.accesses, func(a *access) bool { return tested[a.value] && n.isWritten(a) })
}

// gather emits the last two loops round a guarded statement, with the next iterations that pass the guards for lanes.
func (e *emitter) gather(s *statement, at place, done *ir.Block) {
	dim, inner := e.levels[at.level].dim, e.innermost()
	boundsOf := func(dim int) []linear {
		return slices.DeleteFunc(slices.Concat(s.domain, at.tiles), func(x linear) bool { return x.Coefs[dim] == 0 })
	}
	var rows, columns interval
	rows, e.ranges.reach[dim] = e.interval(dim, boundsOf(dim), interval{})
	columns, e.ranges.reach[inner] = e.interval(inner, boundsOf(inner), interval{})
	e.requireAny(columns, done)

	start, cursor, head, rest := e.newCell(ir.I32), e.newCell(ir.I32), e.Func.NewBlock(), e.Func.NewBlock()
	e.code().Store(cursor, rows.start, 0)
	e.continueIn(head)
	e.code().Store(start, e.code().Load(ir.I32, cursor, 0), 0)
	lanes := make([]lane, e.lanes[dim])
	for i := range lanes {
		search := e.Func.NewBlock()
		e.continueIn(search)
		row := e.code().Load(ir.I32, cursor, 0)
		e.require(e.code().ICmp(ir.SLT, row, rows.end), rest)
		e.code().Store(cursor, e.code().BinaryConst(ir.OpAdd, row, 1), 0)
		lanes[i].offsets[dim], lanes[i].values[dim], lanes[i].gathered = int64(i), row, true
		e.moveTo(lanes[i])
		e.newRun(s, nil).test(search)
	}
	inside := at
	inside.know(boundsOf(inner)...)
	e.kernel(set(0).with(s.index), lanes, columns, inside)
	e.code().Jump(head)

	e.block, at = rest, at.edge()
	at.clips[dim].start = e.code().Load(ir.I32, start, 0)
	at.level++
	e.scan(set(0).with(s.index), at)
}
