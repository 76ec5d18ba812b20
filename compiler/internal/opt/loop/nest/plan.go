package nest

import "slices"

// extents has a number of points for each dimension.
type extents [maxDepth]int64

// plan is an order in which to visit the points of a nest. From the outside in, its loops are:
// those over tiles, those over the points of a tile in the plan's order, and the innermost,
// each iteration of which does all the lanes of a register tile.
type plan struct {
	order []int   // the dimensions, outermost first
	tiles extents // 0 where a dimension has no tiles
	lanes extents // 1 but for the last two dimensions before the innermost
	packs bool    // it copies the tiles that the innermost loop only reads
}

func (p *plan) innermost() int { return p.order[len(p.order)-1] }

// laneDims returns the dimensions with several lanes, in the plan's order.
func (p *plan) laneDims() (dims []int) {
	for _, dim := range p.order {
		if p.lanes[dim] > 1 {
			dims = append(dims, dim)
		}
	}
	return dims
}

// level is one loop of a plan. It steps through a dimension by size points at a time.
type level struct {
	dim  int
	size int64
}

// schedule is a plan spelled out as loops.
type schedule struct {
	*plan
	// levels end with a loop over the lanes of each register tile, then the innermost. Where a tile is whole,
	// those change places, and the former are unrolled.
	levels []level
	// These are the indices of the first level after those over tiles, and of the first over lanes, or else the last.
	afterTiles, jammed int
}

func (p *plan) schedule() schedule {
	s := schedule{plan: p, levels: make([]level, 0, 3*len(p.order))}
	for dim := range p.order {
		if p.tiles[dim] > 0 {
			s.levels = append(s.levels, level{dim, p.tiles[dim]})
		}
	}
	s.afterTiles = len(s.levels)
	for _, dim := range p.order[:len(p.order)-1] {
		s.levels = append(s.levels, level{dim, p.lanes[dim]})
	}
	s.jammed = len(s.levels)
	for _, dim := range p.laneDims() {
		s.levels = append(s.levels, level{dim, 1})
	}
	s.levels = append(s.levels, level{p.innermost(), 1})
	return s
}

// expansion returns how many iterations of a scalar's scope are under way at once, in each dimension,
// if the scalar gets its storage just outside the level at. It fails if there is no bound on that.
func (s *schedule) expansion(target *scalar, at int) (sizes extents, ok bool) {
	scope := target.scope.dims()
	for _, l := range s.levels[:at] {
		if scope.has(l.dim) {
			sizes[l.dim] = l.size
		}
	}
	for dim := range scope.all() {
		if sizes[dim] == 0 {
			return sizes, false
		}
	}
	return sizes, true
}

// position is how far a group of statements has come through a schedule.
type position struct {
	level int
	fixed set // the dimensions whose loops over points are outside
	live  set // the dependences that no loop outside has carried
	open  set // the scalars that have no storage yet
}

func (n *nest) start() position {
	at := position{live: n.dependences.all()}
	for _, s := range n.scalars {
		if s.scope != nil {
			at.open = at.open.with(s.index)
		}
	}
	return at
}

// starting returns the scalars of a group that need their storage outside a loop in dim, because they live across its iterations.
func (n *nest) starting(group set, at position, dim int) (scalars set) {
	for i := range at.open.all() {
		if s := n.scalars[i]; s.users&group != 0 && !s.scope.dims().has(dim) {
			scalars = scalars.with(i)
		}
	}
	return scalars
}

// enter returns the position of a group inside its next level.
func (n *nest) enter(s *schedule, group set, at position) position {
	l := s.levels[at.level]
	at.level, at.live = at.level+1, n.dependences.within(at.live, group)
	if l.size == 1 {
		at.fixed, at.live = at.fixed.with(l.dim), at.live&^n.dependences.carried[l.dim]
	}
	return at
}

// skipsLevel reports whether a group has no use for its next level: tiles serve only the deepest statements, and scalars.
func (n *nest) skipsLevel(s *schedule, group set, at position) bool {
	if s.levels[at.level].size == 1 || group&n.deepest() != 0 {
		return false
	}
	return !slices.ContainsFunc(n.scalars, func(v *scalar) bool { return at.open.has(v.index) && v.users&group != 0 })
}

// distribute splits a group into as many parts as may have loops of their own, in the order in which they must run.
// The statements of a kernel stay together, as do those that share a scalar without storage.
// Outside the innermost loop all the deepest do, so that they share the cache.
func (n *nest) distribute(group set, at position, innermost bool) []set {
	if group.size() == 1 {
		return []set{group}
	}
	var after [maxStatements]set // the statements that must not run in an earlier part
	tie := func(together set) {
		for i := range (together & group).all() {
			after[i] |= together & group
		}
	}
	for i := range n.dependences.within(at.live, group).all() {
		d := &n.dependences.list[i]
		after[d.from] = after[d.from].with(d.to)
	}
	for i := range at.open.all() {
		tie(n.scalars[i].users)
	}
	for _, kernel := range n.kernels {
		tie(kernel)
	}
	if !innermost {
		tie(n.deepest())
	}
	for via := range group.all() {
		for i := range group.all() {
			if after[i].has(via) {
				after[i] |= after[via]
			}
		}
	}
	var parts []set
	for group != 0 {
		for i := range group.all() {
			part, before := set(0).with(i), set(0)
			for other := range group.all() {
				if after[other].has(i) {
					before = before.with(other)
				}
			}
			if part |= before & after[i]; before&^part == 0 {
				parts, group = append(parts, part), group&^part
				break
			}
		}
	}
	return parts
}

// verdict is what a walk through a schedule finds out about it.
type verdict struct {
	*nest
	*schedule
	distributes bool
}

// judge reports whether a schedule keeps every dependence, and whether it splits a loop of the source.
func (n *nest) judge(s *schedule) (legal, distributes bool) {
	v := verdict{nest: n, schedule: s}
	legal = v.allows(n.allStatements(), n.start(), true)
	return legal, v.distributes
}

// allows follows the steps of emitter.scan.
func (v *verdict) allows(group set, at position, mayJam bool) bool {
	if at.level == len(v.levels) {
		return v.keepsOrder(group, at.live)
	}
	if v.skipsLevel(v.schedule, group, at) {
		at.level++
		return v.allows(group, at, mayJam)
	}
	if mayJam && at.level == v.jammed && at.level < len(v.levels)-1 && group&v.deepest() != 0 {
		return v.allows(group, at, false) && v.allowsJam(group, at)
	}
	dim := v.levels[at.level].dim
	if !v.store(group, &at, dim) {
		return false
	}
	parts := v.distribute(group, at, at.level == len(v.levels)-1)
	for _, part := range parts {
		v.distributes = v.distributes || part != parts[0] && sharedDims(v.statements[part.first()], v.statements[parts[0].first()])&^at.fixed != 0
		if part != group && v.skipsLevel(v.schedule, part, at) {
			if !v.allows(part, at, mayJam) {
				return false
			}
		} else if v.dependences.within(at.live, part)&v.dependences.backward[dim] != 0 || !v.allows(part, v.enter(v.schedule, part, at), mayJam) {
			return false
		}
	}
	return true
}

func (v *verdict) allowsJam(group set, at position) bool {
	if !v.store(group, &at, v.innermost()) {
		return false
	}
	for _, part := range v.distribute(group, at, true) {
		kernels := v.kernelsIn(part)
		if len(kernels) > 1 || !v.allows(part, at, false) {
			return false
		}
		for _, l := range v.levels[at.level:] {
			if len(kernels) == 1 && v.dependences.within(at.live, part)&v.dependences.backward[l.dim] != 0 {
				return false
			}
		}
	}
	return true
}

func (v *verdict) store(group set, at *position, dim int) bool {
	starting := v.starting(group, *at, dim)
	for i := range starting.all() {
		if _, ok := v.expansion(v.scalars[i], at.level); !ok {
			return false
		}
	}
	at.open &^= starting
	return true
}

// keepsOrder reports whether statements that meet at one point may run in the order of the source.
func (n *nest) keepsOrder(group, live set) bool {
	for i := range n.dependences.within(live, group).all() {
		if d := &n.dependences.list[i]; d.from > d.to {
			return false
		}
	}
	return true
}

func (n *nest) kernelsIn(group set) (kernels []set) {
	for _, kernel := range n.kernels {
		if kernel&group != 0 {
			kernels = append(kernels, kernel)
		}
	}
	return kernels
}

// maxFused keeps the values of a fused loop within the registers.
const maxFused = 120

// findKernels groups the deepest statements. Neighbours share a kernel if they may, run at nearly the same points,
// and have an array in common.
func (n *nest) findKernels(mayFuse bool) {
	n.kernels = nil
	size := 0
	for s := range n.members(n.deepest()) {
		last := len(n.kernels) - 1
		if size += len(s.live); mayFuse && last >= 0 && size <= maxFused && n.joins(s, n.kernels[last]) {
			n.kernels[last] = n.kernels[last].with(s.index)
		} else {
			n.kernels, size = append(n.kernels, set(0).with(s.index)), len(s.live)
		}
	}
}

func isNear(x, y linear) bool { return x.Coefs == y.Coefs && abs(x.Const-y.Const) <= maxSlack }

func (n *nest) joins(s *statement, kernel set) bool {
	first := n.statements[kernel.first()]
	if !kernel.has(s.index-1) || len(s.guards)+len(first.guards) > 0 || !slices.EqualFunc(s.domain, first.domain, isNear) {
		return false
	}
	live := n.dependences.within(n.dependences.all(), kernel.with(s.index))
	for dim := range n.depth {
		if live&n.dependences.backward[dim] != 0 {
			return false
		}
		live &^= n.dependences.carried[dim]
	}
	for other := range n.members(kernel) {
		for _, a := range other.accesses {
			if a.scalar == nil && slices.ContainsFunc(s.accesses, func(b *access) bool { return b.address.Base == a.address.Base }) {
				return true
			}
		}
	}
	return false
}
