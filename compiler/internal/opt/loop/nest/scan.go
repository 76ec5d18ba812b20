package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// place is where in the new loops the emitter stands.
type place struct {
	position
	context []linear // what is known there
	tiles   []linear // what the tiles around it ask of a point
	whole   []linear // what holds if the register tile around it is whole

	origins [maxDepth]int // the variable that holds the start of the smallest tile in each dimension
	free    int           // the first variable that is not in use
	clips   [maxDepth]interval

	mayJam bool
	cold   bool // it does only the edges of tiles
}

func (p *place) know(constraints ...linear) {
	p.context = append(slices.Clip(p.context), constraints...)
}

// edge returns the place as it is for the points that a kernel leaves over.
func (p place) edge() place {
	p.mayJam, p.cold = false, true
	return p
}

// scan emits the runs of a group of statements. Loops may cover points at which nothing runs,
// because each run is under a test of all that they leave open.
func (e *emitter) scan(group set, at place) {
	switch {
	case at.level == len(e.levels):
		for s := range e.members(group) {
			done, inside := e.Func.NewBlock(), at
			e.requireAll(slices.Concat(s.domain, at.tiles), &inside, done)
			run := e.newRun(s, nil)
			run.test(done)
			run.emit()
			e.continueIn(done)
		}
	case e.skipsLevel(e.schedule, group, at.position):
		at.level++
		e.scan(group, at)
	case at.mayJam && at.level == e.jammed && at.level < len(e.levels)-1 && group&e.deepest() != 0:
		e.jam(group, at)
	default:
		e.allocate(group, &at, e.levels[at.level].dim)
		for _, part := range e.distribute(group, at.position, at.level == len(e.levels)-1) {
			if e.skipsLevel(e.schedule, part, at.position) {
				e.scan(part, at)
			} else if at.mayJam && at.level == len(e.levels)-1 && e.isStaggered(part) {
				e.jamLoop(part, at)
			} else {
				e.scanLevel(part, at)
			}
		}
	}
}

// allocate gives storage to the scalars that live across the iterations of a loop in dim.
func (e *emitter) allocate(group set, at *place, dim int) {
	starting := e.starting(group, at.position, dim)
	for i := range starting.all() {
		sizes, _ := e.expansion(e.scalars[i], at.level)
		e.storage[i] = e.newBuffer(e.scalars[i].typ, sizes, *at)
	}
	at.open &^= starting
}

// scanLevel emits one loop round a group, and all that is inside.
func (e *emitter) scanLevel(group set, at place) {
	l, done := e.levels[at.level], e.Func.NewBlock()
	defer e.continueIn(done)
	bounds, ok := e.hull(group, l.dim, at)
	if !ok {
		return
	}
	e.requireAll(e.settled(group, at), &at, done)
	isDeep, isLast := group&e.deepest() != 0, at.level == len(e.levels)-1
	if isDeep && e.packs && at.level == e.afterTiles {
		e.pack(group, at)
	}
	if isDeep && at.mayJam && l.size > 1 && at.level >= e.afterTiles && e.gathers(e.plan) {
		e.gather(e.statements[group.first()], at, done)
		return
	}
	if e.pin(l, bounds, &at, done) {
		at.position = e.enter(e.schedule, group, at.position)
		e.scan(group, at)
		return
	}
	values, reach := e.interval(l.dim, bounds, at.clips[l.dim])
	if at.know(bounds...); isLast && e.isKernel(group, at) {
		e.ranges.reach[l.dim] = reach
		e.requireAny(values, done)
		e.kernel(group, []lane{{}}, values, at)
		return
	}
	variable := l.dim
	if l.size > 1 {
		variable = e.startTile(l, bounds, &at)
	}
	e.ranges.reach[variable] = reach
	e.requireAny(values, done)
	at.position = e.enter(e.schedule, group, at.position)
	e.repeat(values, l.size, at.cold || !isDeep && len(e.scalars) > 0, func(counter *ir.Value) {
		e.values[variable] = counter
		e.scan(group, at)
	})
}

// startTile makes a variable for the start of a tile, and moves the bounds, which the context ends with, to that.
func (e *emitter) startTile(l level, bounds []linear, at *place) (variable int) {
	variable = at.free
	at.origins[l.dim], at.free = variable, at.free+1
	start, offset := analysis.Unit(variable), analysis.Unit(l.dim).Sub(analysis.Unit(variable))
	at.context = at.context[:len(at.context)-len(bounds)]
	for _, bound := range bounds {
		if at.know(replace(bound, l.dim, start)); at.level >= e.afterTiles && bound.Coefs[l.dim] < 0 {
			at.whole = append(slices.Clip(at.whole), replace(bound, l.dim, start.Plus(l.size-1)))
		}
	}
	at.tiles = append(slices.Clip(at.tiles), offset, offset.Scale(-1).Plus(l.size-1))
	return variable
}

// pinned returns the one value that the constraints leave for a dimension, if they have an equation for it.
func pinned(constraints []linear, dim int) (linear, bool) {
	for _, lower := range constraints {
		if lower.Coefs[dim] == 1 && slices.Contains(constraints, lower.Scale(-1)) {
			return analysis.Unit(dim).Sub(lower), true
		}
	}
	return linear{}, false
}

// pin does without a loop if the bounds leave one value, and reports whether they do.
func (e *emitter) pin(l level, bounds []linear, at *place, otherwise *ir.Block) bool {
	only, ok := pinned(bounds, l.dim)
	if !ok || l.size > 1 {
		return false
	}
	v, offset := e.bind(l.dim, only), analysis.Unit(l.dim).Sub(only)
	at.know(offset, offset.Scale(-1))
	e.requireAll(bounds, at, otherwise)
	if start := at.clips[l.dim].start; start != nil {
		e.require(e.code().Compare(ir.SGE, v, start), otherwise)
	}
	if end := at.clips[l.dim].end; end != nil {
		e.require(e.code().Compare(ir.SLT, v, end), otherwise)
	}
	return true
}

func (e *emitter) bind(dim int, x linear) *ir.Value {
	e.values[dim], e.ranges.reach[dim] = e.value(x), e.ranges.magnitudeOf(x)
	return e.values[dim]
}

// maxSlack is how far a bound of one statement may be widened to cover the others.
const maxSlack = 2 * maxSkew

// hull returns bounds on a dimension within which all runs of a group lie. It fails if there are no runs.
func (e *emitter) hull(group set, dim int, at place) (bounds []linear, ok bool) {
	var shadows [][]linear
	for s := range e.members(group) {
		if shadow, runs := e.solver.Project(uint(e.allDims()&^at.fixed.with(dim)), s.domain, at.tiles); runs {
			shadows = append(shadows, shadow)
		}
	}
	for _, shadow := range shadows {
		for _, bound := range shadow {
			covers := func(slack int64) bool {
				return !slices.ContainsFunc(shadows, func(other []linear) bool { return !e.solver.Implies(bound.Plus(slack), other, at.context) })
			}
			if bound.Coefs[dim] == 0 || e.solver.Implies(bound, bounds) {
				continue
			}
			slack := int64(0)
			if !covers(slack) {
				if !covers(maxSlack) {
					continue
				}
				for slack = 1; slack < maxSlack && !covers(slack); {
					slack++
				}
			}
			bounds = append(bounds, bound.Plus(slack))
		}
	}
	if _, isPinned := pinned(bounds, dim); isPinned || len(bounds) <= 2 {
		return bounds, len(shadows) > 0
	}
	return e.withoutRedundant(bounds, at.context), e.solver.Allows(bounds, at.context)
}

// settled returns the constraints of all statements of a group that the loops further in cannot change.
func (e *emitter) settled(group set, at place) (common []linear) {
	for _, constraint := range e.statements[group.first()].domain {
		shared := variablesOf(constraint)&e.allDims()&^at.fixed == 0
		for s := range e.members(group) {
			shared = shared && slices.Contains(s.domain, constraint)
		}
		if shared {
			common = append(common, constraint)
		}
	}
	return common
}

// pack copies the tiles that the statements of a group only read.
func (e *emitter) pack(group set, at place) {
	for s := range e.members(group & e.deepest()) {
		for _, a := range s.accesses {
			if sizes, ok := e.packing(a, e.plan); ok {
				e.packAccess(a, sizes, at)
			}
		}
	}
}

// packing returns the size of the tile that a plan would copy for an access, if it can. The copy
// reads just what the nest does, and saves misses only if a loop over all of a third dimension reuses it.
func (n *nest) packing(a *access, p *plan) (sizes extents, ok bool) {
	s := a.statement
	if a.scalar != nil || !a.affine || a.conditional || len(s.guards) > 0 || n.depth < 3 || n.dimsOf(a) != set(0).with(p.innermost()).with(p.order[n.depth-2]) {
		return sizes, false
	}
	for _, dim := range p.order[n.depth-2:] {
		if sizes[dim] = p.tiles[dim]; sizes[dim] == 0 {
			return sizes, false
		}
	}
	return sizes, !n.isWritten(a) && !slices.ContainsFunc(s.domain, func(constraint linear) bool {
		dims := variablesOf(constraint) & n.allDims()
		return dims.size() > 1 || dims != 0 && abs(constraint.Coefs[dims.first()]) != 1
	})
}

func (e *emitter) packAccess(a *access, sizes extents, at place) {
	copied, done := e.newBuffer(a.typ, sizes, at), e.Func.NewBlock()
	dims := slices.Clone(e.order[e.depth-2:])
	if stride := e.strides(a); abs(stride[dims[0]]) < abs(stride[dims[1]]) {
		slices.Reverse(dims)
	}
	var values [2]interval
	for dim := range e.depth {
		bounds := slices.DeleteFunc(slices.Concat(a.statement.domain, at.tiles), func(x linear) bool { return x.Coefs[dim] == 0 })
		within, reach := e.interval(dim, bounds, interval{})
		e.ranges.reach[dim] = reach
		if e.requireAny(within, done); slices.Contains(dims, dim) {
			values[slices.Index(dims, dim)] = within
		}
	}
	e.requireAll(e.settled(set(0).with(a.statement.index), at), &at, done)
	e.repeat(values[0], 1, false, func(row *ir.Value) {
		e.repeat(values[1], 1, false, func(column *ir.Value) {
			e.values[dims[0]], e.values[dims[1]] = row, column
			from, to := e.source(a), e.element(copied)
			e.code().Store(to, e.code().Load(a.typ, from, a.value.Flags), ir.Typed)
		})
	})
	e.continueIn(done)
	e.packed[a] = copied
}
