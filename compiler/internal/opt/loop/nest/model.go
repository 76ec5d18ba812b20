package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Guesses for what only the run shows.
const (
	usualRowLength = 500
	usualRepeats   = 32 // of a loop that subscripts nothing
	longestLoop    = 1 << 16
)

// model is what the cost of a plan depends on.
type model struct {
	*nest
	trips   extents
	exact   set // the dimensions whose trips are no guess
	bodies  []body
	streams []stream // of all the bodies
	sweeps  []sweep  // kept only for their memory
}

// body is the work of one kernel at one point.
type body struct {
	streams    []stream
	operations []*operation
	chains     []chain
	guarded    bool
	branches   bool
	// inPlace is the longest way in cycles from a load to a store to the same array, which the next iteration's loads must follow.
	inPlace int64
}

// operation is a value of a kernel.
type operation struct {
	classes []isa.Class // of its instructions; none for what is only loaded or at hand
	float   bool
	dims    set // in which it varies
	held    set // in which its copies need registers of their own
	users   set // the dimensions in which its users vary
}

// chain is a value that depends on itself in the next iteration of a loop in any of some dimensions.
type chain struct {
	along, held set
	cycles      int64
}

// stream is the accesses that move through one array together.
type stream struct {
	*access           // the first
	strides   extents // in bytes
	dims      set
	offsets   []int64 // of its accesses, in bytes
	low, high extents // how far they are from the first, in iterations

	loads, stores int64
	pinned        bool // it may be memory that another stream writes, so that no register can keep it
}

func (x extents) product(dims set) int64 {
	product := int64(1)
	for dim := range dims.all() {
		product *= x[dim]
	}
	return product
}

func (n *nest) newModel(kernels []set) *model {
	m := &model{nest: n}
	for _, kernel := range kernels {
		m.bodies = append(m.bodies, n.newBody(kernel))
	}
	if m.streams = m.bodies[0].streams; len(kernels) > 1 {
		m.streams = n.findStreams(n.deepest())
	}
	m.guessTrips()
	return m
}

// locate returns a guess at the bytes from the start of its array to an affine access, as a form.
func (n *nest) locate(a *access) linear {
	bytes := linear{Const: a.address.Offset}
	for _, subscript := range a.address.Subscripts {
		bytes.Const += subscript.Poly.Const * subscript.Scale
		for _, term := range subscript.Poly.Terms {
			factor, product := term.Coef*subscript.Scale, linear{Const: 1}
			for _, atom := range term.Atoms() {
				if counter, ok := a.statement.counter(atom); ok && variablesOf(product) == 0 {
					product = counter
				} else {
					// Different values get different guesses, so that their rows do not seem to be neighbours.
					factor *= usualRowLength + 24*int64(n.numberOf(atom))
				}
			}
			bytes = bytes.AddScaled(product, factor%(1<<32))
		}
	}
	return bytes
}

func (n *nest) numberOf(v *ir.Value) int {
	if !slices.Contains(n.guessed, v) {
		n.guessed = append(n.guessed, v)
	}
	return slices.Index(n.guessed, v)
}

func (n *nest) strides(a *access) (strides extents) {
	bytes := n.locate(a)
	copy(strides[:n.depth], bytes.Coefs[:])
	return strides
}

func (n *nest) findStreams(group set) (streams []stream) {
	for s := range n.members(group) {
		for _, a := range s.accesses {
			if !a.affine {
				continue
			}
			offset, strides := n.locate(a).Const, n.strides(a)
			i := slices.IndexFunc(streams, func(known stream) bool {
				_, near := known.shiftTo(offset)
				return known.scalar == a.scalar && known.address.Base == a.address.Base && known.strides == strides && near
			})
			if i < 0 {
				i, streams = len(streams), append(streams, stream{access: a, strides: strides, dims: n.dimsOf(a)})
			}
			streams[i].add(a, offset)
		}
	}
	return streams
}

// maxShift is how many iterations apart the accesses of a stream may be.
const maxShift = 4

// shiftTo returns the iterations after which the first access of s gets to an offset, if that is near.
func (s *stream) shiftTo(offset int64) (shift extents, near bool) {
	if len(s.offsets) == 0 {
		return shift, true
	}
	rest := offset - s.offsets[0]
	for _, dim := range slices.Backward(s.byStride()) {
		if step := abs(s.strides[dim]); step != 0 && !s.isSkewed(dim) {
			steps := (2*abs(rest) + step - 1) / (2 * step)
			if steps > maxShift {
				return shift, false
			}
			if shift[dim] = steps; rest*s.strides[dim] < 0 {
				shift[dim] = -steps
			}
			rest -= shift[dim] * s.strides[dim]
		}
	}
	return shift, abs(rest) <= maxShift*s.typ.Size()
}

// isSkewed reports whether s moves in a dimension only because skewing has mixed that into the others.
func (s *stream) isSkewed(dim int) bool {
	outermost := s.statement.loop
	for outermost.parent != nil {
		outermost = outermost.parent
	}
	for _, subscript := range s.address.Subscripts {
		if subscript.Poly.Mentions(func(v *ir.Value) bool { return v == outermost.counter }) {
			return false
		}
	}
	return dim == 0
}

// byStride returns the dimensions by the rising size of their strides.
func (s *stream) byStride() []int {
	dims := []int{0, 1, 2, 3}
	slices.SortStableFunc(dims, func(a, b int) int { return int(abs(s.strides[a]) - abs(s.strides[b])) })
	return dims
}

func (s *stream) add(a *access, offset int64) {
	shift, _ := s.shiftTo(offset)
	for dim, steps := range shift {
		s.low[dim], s.high[dim] = min(s.low[dim], steps), max(s.high[dim], steps)
	}
	if !slices.Contains(s.offsets, offset) {
		if s.offsets = append(s.offsets, offset); !a.writes || a.scalar != nil {
			s.loads++
		}
	}
	if a.writes {
		s.stores = min(s.stores+1, int64(len(s.offsets)))
	}
}

// isPinned reports whether an access may, at one point, touch what another of its statement writes, but need not.
func (n *nest) isPinned(a *access) bool {
	return slices.ContainsFunc(a.statement.accesses, func(b *access) bool {
		if a == b || !a.writes && !b.writes || !n.mayShare(a, b) {
			return false
		}
		r := n.relate(a, b)
		var zeros []linear
		for _, sides := range r.equations {
			if sides[0] != sides[1] {
				zeros = append(zeros, sides[0].Sub(sides[1]), sides[1].Sub(sides[0]))
			}
		}
		return (!r.complete || len(zeros) > 0) && n.solver.Allows(zeros, a.statement.domain, n.facts)
	})
}

func (n *nest) newBody(kernel set) body {
	b := body{streams: n.findStreams(kernel)}
	for i := range b.streams {
		b.streams[i].pinned = n.isPinned(b.streams[i].access)
	}
	for s := range n.members(kernel) {
		w := walk{nest: n, body: &b, statement: s, operations: map[*ir.Value]*operation{}}
		w.all()
		b.guarded = len(s.guards) > 0
		b.branches = b.branches || slices.ContainsFunc(s.blocks, func(block *ir.Block) bool { return block != s.tail && len(block.Succs) > 1 })
	}
	return b
}

// walk finds the operations and chains of a statement, but for those that only compute affine addresses.
type walk struct {
	*nest
	*body
	statement  *statement
	operations map[*ir.Value]*operation
}

func (w *walk) all() {
	s := w.statement
	for _, b := range s.blocks {
		for v := range b.Values() {
			if s.live[v] && v.Type == ir.Void {
				w.visit(v)
			}
		}
	}
	for _, a := range s.accesses {
		if a.writes && a.scalar == nil && a.affine {
			w.findChains(a, a.value.Args[1])
		}
	}
	for _, assigned := range s.assigns {
		w.visit(assigned.value).users = w.allDims()
		w.findChains(s.accesses[slices.IndexFunc(s.accesses, func(a *access) bool { return a.scalar == assigned.scalar })], assigned.value)
	}
}

// accessBehind returns the affine access that makes v, or nil.
func (w *walk) accessBehind(v *ir.Value) *access {
	for _, a := range w.statement.accesses {
		if a.affine && (a.value == v || a.scalar != nil && a.scalar == w.statement.reads[v]) {
			return a
		}
	}
	return nil
}

func (w *walk) visit(v *ir.Value) *operation {
	if known := w.operations[v]; known != nil {
		return known
	}
	op, args := &operation{float: v.Type.IsFloat()}, v.Args
	w.operations[v] = op
	counter, isCounter := w.statement.counter(v)
	switch a := w.accessBehind(v); {
	case v.IsConst() && !op.float:
		return op
	case !w.defines(v):
		args = nil
	case isCounter:
		op.dims, args = variablesOf(counter)&w.allDims(), nil
	case a != nil:
		if op.dims, op.held, args = w.dimsOf(a), w.dimsOf(a), nil; v.Op == ir.OpStore {
			args = v.Args[1:]
		}
		if w.isUpdated(a) {
			op.dims = w.allDims()
		}
	default:
		if op.classes = w.classesOf(v); v.Op == ir.OpPhi || v.Op == ir.OpStore || v.Op == ir.OpBranch {
			op.dims = w.allDims()
		}
	}
	for _, arg := range args {
		op.dims |= w.visit(arg).dims
	}
	for _, arg := range args {
		w.operations[arg].users |= op.dims
	}
	if w.accessBehind(v) == nil {
		op.held = op.dims
	}
	if v.Type != ir.I1 || len(op.classes) > 0 {
		w.body.operations = append(w.body.operations, op)
	}
	return op
}

// isUpdated reports whether the statement writes the very element of an access, or may.
func (w *walk) isUpdated(a *access) bool {
	return a.writes || slices.ContainsFunc(w.streams, func(s stream) bool {
		return s.address.Base == a.address.Base && s.scalar == a.scalar && s.strides == w.strides(a) &&
			slices.Contains(s.offsets, w.locate(a).Const) && (s.stores > 0 || s.pinned)
	})
}

// classesOf returns the instructions that v will become.
func (w *walk) classesOf(v *ir.Value) []isa.Class {
	const plain, multiply = isa.ClassPlain, isa.ClassMultiply
	switch {
	case v.Op == ir.OpPhi, v.Op == ir.OpICmp:
		return nil
	case v.Op == ir.OpSelect:
		return []isa.Class{isa.ClassBranch, plain}
	case !v.Op.IsDivision() || w.defines(v.Args[1]):
		return []isa.Class{cost.Class(v.Op)}
	case v.Op == ir.OpSRem || v.Op == ir.OpURem:
		return []isa.Class{multiply, plain, plain, multiply, plain}
	}
	return []isa.Class{multiply, plain, plain}
}

// findChains adds the ways by which what an access writes depends on what it wrote before.
func (w *walk) findChains(written *access, result *ir.Value) {
	for _, a := range w.statement.accesses {
		if !a.affine || a.scalar != written.scalar || a.address.Base != written.address.Base || a.scalar == nil && a.writes || w.strides(a) != w.strides(written) {
			continue
		}
		c := chain{along: w.allDims() &^ w.dimsOf(a), held: w.dimsOf(a), cycles: w.longestPath(a, result, map[*ir.Value]int64{})}
		if behind := w.locate(written).Const - w.locate(a).Const; behind != 0 {
			c.along, c.held, w.inPlace = 0, w.allDims(), max(w.inPlace, c.cycles)
			for dim, stride := range w.strides(a) {
				if stride == behind {
					c.along = c.along.with(dim)
				}
			}
		}
		if c.cycles > 0 {
			w.chains = append(w.chains, c)
		}
	}
}

// longestPath returns the cycles from reading an access until v is ready, or -1 if v does not depend on it.
func (w *walk) longestPath(from *access, v *ir.Value, known map[*ir.Value]int64) int64 {
	if a := w.accessBehind(v); a == from {
		return 0
	} else if a != nil || !w.statement.live[v] {
		return -1
	}
	if cycles, ok := known[v]; ok {
		return cycles
	}
	cycles := int64(-1)
	known[v] = cycles // a statement may have a loop of its own
	for _, arg := range v.Args {
		cycles = max(cycles, w.longestPath(from, arg, known))
	}
	for _, class := range w.classesOf(v) {
		if cycles >= 0 {
			cycles += int64(w.Func.Target.Tuning.Delay(class))
		}
	}
	known[v] = cycles
	return cycles
}

// guessTrips takes a loop without a constant count to fill most of the arrays that it walks.
func (m *model) guessTrips() {
	s := m.statements[m.deepest().first()]
	for l := s.loop; l != nil; l = l.parent {
		if trips, constant := m.Scev.LatchCounter(l.Loop).Trips(); constant {
			m.trips[l.dim], m.exact = min(trips, longestLoop), m.exact.with(l.dim)
			continue
		}
		most, walks := int64(longestLoop), false
		for _, stream := range m.streams {
			if step := abs(stream.strides[l.dim]); step != 0 && !stream.isSkewed(l.dim) {
				most, walks = min(most, m.room(&stream, l)/step), true
			}
		}
		if !walks {
			most = usualRepeats
		}
		if bound, bounded := m.Scev.MaxTrips(l.Loop); bounded {
			most = min(most, bound)
		}
		m.trips[l.dim] = max(most-most/8, 1)
	}
}

// room returns the bytes through which a stream can move in a loop: a row, or else the array.
func (m *model) room(s *stream, l *loop) int64 {
	step := abs(s.strides[l.dim])
	room := step * longestLoop
	if size := m.Memory.ObjectSize(s.address.Base); size > step {
		room = min(room, size)
	}
	if step >= usualRowLength*s.typ.Size() && slices.ContainsFunc(s.address.Subscripts, func(p analysis.Subscript) bool { return m.rowLength(p.Poly) != nil }) {
		room = min(room, step*usualRowLength)
	}
	for dim, stride := range s.strides {
		if abs(stride) > maxShift*step && !s.isSkewed(dim) {
			room = min(room, abs(stride))
		}
	}
	for _, subscript := range s.address.Subscripts {
		if subscript.Extent > 0 && subscript.Poly.Mentions(func(v *ir.Value) bool { return v == m.counterIn(s, l.dim) }) {
			room = min(room, subscript.Extent*subscript.Scale)
		}
	}
	return room
}

func (m *model) counterIn(s *stream, dim int) *ir.Value {
	l := s.statement.loop
	for l.dim != dim {
		l = l.parent
	}
	return l.counter
}
