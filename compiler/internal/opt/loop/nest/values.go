package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// carrier is a phi of a loop's header, with the scalar that stands for it.
// After the loop, the scalar holds what the phi would have been next.
type carrier struct {
	phi    *ir.Value
	loop   *loop
	scalar *scalar
	start  *statement // which gives the scalar its first value; nil if it has that already
}

func (c *carrier) first() *ir.Value { return c.phi.PhiArg(c.loop.Preheader()) }
func (c *carrier) next() *ir.Value  { return c.phi.PhiArg(c.loop.Latch()) }

// readValues finds what each statement computes and accesses, and drops the statements that do nothing.
func (r *reader) readValues() bool {
	r.carriers, r.exports = map[*ir.Value]*carrier{}, map[*ir.Value]*scalar{}
	for _, s := range r.statements {
		s.live, s.stable, s.reads = map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[*ir.Value]*scalar{}
	}
	if !r.readCarriers() || !r.readResults() {
		return false
	}
	for _, s := range r.statements {
		for _, b := range s.blocks {
			for v := range b.Values() {
				if (v.Op == ir.OpStore || v.Op == ir.OpBranch && b != s.tail) && !r.need(s, v) {
					return false
				}
			}
		}
	}
	// A guard matters only to a statement that does something, and may give an earlier statement something to do.
	isIdle := func(s *statement) bool { return len(s.live) == 0 && len(s.assigns) == 0 }
	for _, s := range slices.Backward(r.statements) {
		if !isIdle(s) && slices.ContainsFunc(s.guards, func(g guard) bool { return !r.need(s, g.condition) }) {
			return false
		}
	}
	r.statements = slices.DeleteFunc(r.statements, isIdle)
	if len(r.statements) > maxStatements || len(r.scalars) > maxScalars || len(r.accesses) > maxAccesses {
		return r.Refuse("it has over %d statements, %d scalars or %d accesses", maxStatements, maxScalars, maxAccesses)
	}
	for i, s := range r.statements {
		s.index = i
		for _, a := range s.accesses {
			if a.scalar != nil {
				a.scalar.users = a.scalar.users.with(i)
			}
		}
	}
	return r.deepest() != 0
}

func (r *reader) newScalar(t ir.Type, scope *loop) *scalar {
	r.scalars = append(r.scalars, &scalar{index: len(r.scalars), typ: t, scope: scope})
	return r.scalars[len(r.scalars)-1]
}

// isStorable reports whether a value of type t may wait in a buffer. A pointer would lose its object there.
func isStorable(t ir.Type) bool { return t != ir.Ptr && t != ir.I1 }

func (r *reader) readCarriers() bool {
	var all []*carrier
	for _, l := range r.loops {
		for phi := range l.Header.Phis() {
			if phi == l.counter {
				continue
			}
			if !isStorable(phi.Type) {
				return r.Refuse("it carries a pointer or a truth value")
			}
			r.carriers[phi] = &carrier{phi: phi, loop: l, start: r.before[l]}
			all = append(all, r.carriers[phi])
		}
	}
	for _, s := range r.statements {
		if len(s.blocks) > 0 && s.blocks[0] != s.loop.Header {
			for phi := range s.blocks[0].Phis() {
				r.readJoin(phi)
			}
		}
	}
	for _, c := range all {
		if outer := r.carriers[c.first()]; outer != nil && r.continues(c, outer) {
			c.scalar, c.start = outer.scalar, nil
			continue
		}
		c.scalar = r.newScalar(c.phi.Type, c.loop.parent)
		if c.loop.parent == nil {
			if c.scalar.initial = c.first(); r.defines(c.first()) {
				return r.Refuse("the next loop starts from its result")
			}
			root := r.With(c.loop.Loop)
			c.scalar.isSum = root.IsSum(c.phi, root.ForwardSlice(c.phi))
		}
	}
	for _, c := range all {
		if c.start != nil && !r.assign(c.start, c.scalar, c.first()) || !r.assign(r.owner[c.loop.Latch()], c.scalar, c.next()) {
			return false
		}
	}
	return true
}

// readJoin lets a scalar stand for a phi after its loop too, if that is the loop's result, or the first value where the loop was skipped.
func (r *reader) readJoin(phi *ir.Value) {
	for _, arg := range phi.Args {
		c := r.finished(arg, phi.Block)
		if c == nil {
			continue
		}
		for i, other := range phi.Args {
			if other != arg && (other != c.first() || !r.skips(phi.Block.Preds[i], c.loop)) {
				return
			}
		}
		if len(phi.Args) > 1 {
			fork := r.Dom.Idom(phi.Block)
			if first := c.first(); r.owner[fork] == nil || r.owner[fork].tail != fork || r.owner[fork].loop != c.loop.parent ||
				r.order[fork] > r.order[c.loop.Header] || r.defines(first) && !r.Dom.Dominates(first.Block, fork) {
				return
			}
			if r.order[fork] < r.order[c.start.blocks[0]] {
				c.start = r.owner[fork]
			}
		}
		r.carriers[phi] = c
		return
	}
}

// skips reports whether b is reached without running l in the same iteration of the loop around it.
func (r *reader) skips(b *ir.Block, l *loop) bool {
	for r.order[b] > r.order[l.Header] && len(b.Preds) == 1 {
		b = b.Preds[0]
	}
	return r.order[b] < r.order[l.Header]
}

// finished returns the carrier whose scalar holds v at b, after the carrier's loop has ended; or nil.
func (r *reader) finished(v *ir.Value, b *ir.Block) *carrier {
	if l := r.endedLoop(v, b); l != nil {
		for phi := range l.Header.Phis() {
			if c := r.carriers[phi]; c != nil && c.next() == v {
				return c
			}
		}
		return nil
	}
	if c := r.carriers[v]; c != nil && c.phi != v {
		return c
	}
	return nil
}

// endedLoop returns the outermost loop that has v but not b, or nil.
func (r *reader) endedLoop(v *ir.Value, b *ir.Block) (ended *loop) {
	if s := r.owner[v.Block]; s != nil {
		for l := s.loop; l != nil && !l.Contains(b); l = l.parent {
			ended = l
		}
	}
	return ended
}

// continues reports whether the inner carrier takes over from the outer one and hands back to it, so that they can share a scalar.
func (r *reader) continues(inner, outer *carrier) bool {
	return outer.phi == inner.first() && outer.loop == inner.loop.parent && r.finished(outer.next(), outer.loop.Latch()) == inner &&
		!slices.ContainsFunc(outer.phi.Uses(), func(use ir.Use) bool { return r.carriers[use.User] != inner })
}

func (r *reader) readResults() bool {
	for _, root := range r.roots {
		for v := range root.Values() {
			for _, use := range v.Uses() {
				if r.defines(use.User) {
					continue
				}
				var result *scalar
				if c := r.finished(v, use.User.Block); c != nil {
					result = c.scalar
				} else if result = r.export(v, nil); result == nil {
					return false
				}
				r.results = append(r.results, transfer{result, v})
				break
			}
		}
	}
	return true
}

// holder returns the carried scalar that holds v throughout s, or nil.
func (r *reader) holder(v *ir.Value, s *statement) *scalar {
	if c := r.finished(v, s.blocks[0]); c != nil {
		return c.scalar
	}
	if c := r.carriers[v]; c != nil && c.loop.Contains(s.blocks[0]) {
		return c.scalar
	}
	return nil
}

func (r *reader) assign(s *statement, target *scalar, v *ir.Value) bool {
	if r.holder(v, s) == target {
		return true
	}
	s.assigns = append(s.assigns, transfer{target, v})
	r.touch(s, target).writes = true
	return r.needOperand(s, v)
}

// touch returns the access of s to a scalar.
func (r *reader) touch(s *statement, target *scalar) *access {
	if i := slices.IndexFunc(s.accesses, func(a *access) bool { return a.scalar == target }); i >= 0 {
		return s.accesses[i]
	}
	return r.addAccess(&access{statement: s, typ: target.typ, scalar: target, affine: true})
}

func (r *reader) addAccess(a *access) *access {
	a.statement.accesses, r.accesses = append(a.statement.accesses, a), append(r.accesses, a)
	return a
}

// isOwn reports whether s computes v in its own blocks.
func (r *reader) isOwn(s *statement, v *ir.Value) bool {
	return r.owner[v.Block] == s && (v.Op != ir.OpPhi || v.Block != s.blocks[0])
}

func (r *reader) needOperand(s *statement, v *ir.Value) bool {
	if r.defines(v) && !r.isOwn(s, v) && !slices.Contains(s.inputs, v) {
		s.inputs = append(s.inputs, v)
	}
	return r.need(s, v)
}

// need makes v available to s: as its own, as a counter, from a scalar, or by computing it again.
func (r *reader) need(s *statement, v *ir.Value) bool {
	if _, isCounter := s.counter(v); isCounter || !r.defines(v) || s.live[v] {
		return true
	}
	s.live[v] = true
	source, ended, operand := r.holder(v, s), r.endedLoop(v, s.blocks[0]), r.need
	switch {
	case source != nil:
	case r.isOwn(s, v):
		operand = r.needOperand
	case ended != nil:
		if source = r.export(v, ended.parent); source == nil {
			return false
		}
	case v.Op == ir.OpPhi && !r.isOwn(r.owner[v.Block], v):
		return r.Refuse("a value depends on whether an inner loop has run")
	case v.Op.IsPure() && !isStorable(v.Type), r.isStable(v, s, maxRecomputed):
	default:
		if source = r.export(v, r.owner[v.Block].loop); source == nil {
			return false
		}
	}
	if source != nil {
		s.reads[v] = source
		r.touch(s, source)
		return true
	}
	if form.IsPlainAccess(v) {
		r.readAccess(s, v)
	}
	s.opaque = s.opaque || v.Op == ir.OpCall
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !operand(s, arg) })
}

// export returns a scalar that holds the latest value of v in each iteration of a scope, or nil after saying why not.
func (r *reader) export(v *ir.Value, scope *loop) *scalar {
	if known := r.exports[v]; known != nil && known.scope == scope {
		return known
	}
	if !isStorable(v.Type) {
		r.Refuse("a pointer or a truth value passes between its statements")
		return nil
	}
	target := r.newScalar(v.Type, scope)
	if r.exports[v], target.initial = target, r.Func.Const(v.Type, 0); !r.assign(r.owner[v.Block], target, v) {
		return nil
	}
	return target
}

// maxRecomputed bounds the height of an expression that a statement computes again.
const maxRecomputed = 8

// isStable reports whether s would get the same value if it computed v again from counters and memory.
func (r *reader) isStable(v *ir.Value, s *statement, height int) bool {
	if _, isCounter := s.counter(v); isCounter || !r.defines(v) {
		return true
	}
	if height == 0 || !v.Op.IsPure() && v.Op != ir.OpLoad || r.branched[v.Block] || r.endedLoop(v, s.blocks[0]) != nil {
		return false
	}
	stable, known := s.stable[v]
	if !known {
		stable = !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !r.isStable(arg, s, height-1) }) &&
			(v.Op != ir.OpLoad || !r.isOverwritten(v, s))
		s.stable[v] = stable
	}
	return stable
}

// isOverwritten reports whether a store may change the memory of a load before s has run for the last time after it.
func (r *reader) isOverwritten(load *ir.Value, s *statement) bool {
	home := r.Forest.Of(load.Block)
	inner := func(b *ir.Block) *analysis.Loop { // the loop round b that is directly in the load's
		l := r.Forest.Of(b)
		for l != nil && l.Parent != home {
			l = l.Parent
		}
		return l
	}
	last := r.order[s.blocks[0]] - 1
	if l := inner(s.blocks[0]); l != nil {
		last = r.order[l.Latch()]
	}
	location, tester := r.Memory.Location(load), r.Tester()
	for _, b := range home.Blocks {
		if r.order[b] < r.order[load.Block] || r.order[b] > last {
			continue
		}
		for v := range b.Values() {
			if v.Op != ir.OpStore {
				continue
			}
			if l := inner(b); l != nil && tester.MayOverlap(v, load, l) || l == nil && r.Memory.MayWrite(v, &location) {
				return true
			}
		}
	}
	return false
}

func (r *reader) readAccess(s *statement, v *ir.Value) {
	a := r.addAccess(&access{
		statement: s, typ: analysis.AccessType(v), writes: v.Op == ir.OpStore,
		value: v, address: r.Scev.Address(v.Args[0], v.Block), conditional: r.branched[v.Block],
	})
	isData := func(atom *ir.Value) bool {
		_, isCounter := s.counter(atom)
		return !isCounter && r.defines(atom) || atom.Op == ir.OpUndef
	}
	a.affine = !r.defines(a.address.Base)
	for _, subscript := range a.address.Subscripts {
		a.affine = a.affine && subscript.Poly.Type == ir.I32 && !subscript.Poly.Mentions(isData)
		if length := r.rowLength(subscript.Poly); length != nil {
			r.parameter(analysis.Atom(ir.I32, length), true)
		}
	}
}

// rowLength returns the invariant by which p multiplies a value of the nest, or nil.
func (n *nest) rowLength(p analysis.Poly) *ir.Value {
	for _, term := range p.Terms {
		if atoms := term.Atoms(); len(atoms) == 2 && n.defines(atoms[0]) != n.defines(atoms[1]) {
			return atoms[slices.IndexFunc(atoms, func(v *ir.Value) bool { return !n.defines(v) })]
		}
	}
	return nil
}
