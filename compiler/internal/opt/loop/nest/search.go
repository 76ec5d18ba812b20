package nest

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	// Plans whose costs differ by less than one part in so many are as good as each other.
	margin         = 24
	maxTilings     = 6 // the orders for which all tiles are tried
	maxBufferBytes = 40 << 10
)

// The sizes tried, for the innermost dimension and the one around it.
var (
	laneChoices = [][2]int64{{1, 1}, {1, 2}, {1, 3}, {1, 4}, {1, 8}, {2, 1}, {4, 1}, {2, 2}, {2, 3}, {3, 2}, {2, 4}, {4, 2}, {3, 3}}
	stripSizes  = [][2]int64{{0, 1024}, {0, 256}, {0, 64}, {0, 16}}
	tileSizes   = [][2]int64{{0, 1024}, {0, 256}, {4, 0}, {8, 0}, {32, 0}, {4, 256}, {8, 256}, {8, 128}, {16, 128}, {16, 64}, {32, 64}}
)

// search looks for the best legal plan of one nest.
type search struct {
	*model
	*planner
	best     choice
	source   int64 // the cost of the nest as it is written
	bestCost int64
	floor    int64 // of what misses cost

	analysed, analysable bool
	refusedLegal         bool // a cheaper plan than the best is not legal
}

// candidate is an order with lanes, which is yet to get tiles.
type candidate struct {
	plan
	workload
	least int64 // that it can cost
}

// choose returns the best choice for a nest, as it is or skewed.
func (p *planner) choose(n *nest) choice {
	for s := range n.members(n.deepest()) {
		if s.opaque && !p.eager {
			n.Refuse("its innermost work is a call, or a loop without affine bounds")
			return choice{}
		}
	}
	m, source := n.sourceCost()
	repeats, waits := n.depth > 1 && m.repeats(), m.waitsForLastRow()
	if p.eager {
		repeats, waits = true, n.depth > 1 && n.Header.ID%3 == 0
	} else if repeats && n.depth == maxDepth {
		n.Refuse("it only repeats a nest of %d loops", maxDepth-1)
		return choice{}
	}
	s := search{model: m, planner: p, floor: m.coldCost(), source: source}
	s.bestCost = source - max(source-s.floor, source/4)/p.leastGain(n)
	if p.eager {
		s.bestCost = source
	}
	if n.deepest().size() > 1 {
		if !s.analyse() {
			return choice{}
		}
		s.regroup(n)
	}
	s.run()
	isBackward := slices.ContainsFunc(n.dependences.backward[:], func(backward set) bool { return backward != 0 })
	if p.allowed.has(skewing) && (waits || isBackward && (repeats || len(n.roots) > 1)) && s.analyse() {
		skewed := read(p.loops, &p.shared, n.roots, n.between)
		skewed.space, skewed.apart, skewed.dependences = n.space, n.apart, n.dependences
		skewed.dependences.list = slices.Clone(n.dependences.list)
		if waits {
			skewed.stagger()
		}
		if skewed.skew(); skewed.skewed {
			s.regroup(skewed)
			s.run()
		}
	}
	if s.best.plan == nil && s.refusedLegal {
		n.Refuse("each faster order would break a dependence")
	} else if s.best.plan == nil {
		n.Refuse("no other order is enough faster")
	}
	return s.best
}

// leastGain says that a plan must save one part in so many, since the model is rough and new loops cost code.
func (p *planner) leastGain(n *nest) int64 {
	switch {
	case len(n.roots) > 1:
		return 32
	case n.bottom() < p.maxLoopDepth || n.depth == 2 && n.IsEnteredOnce(): // it is a small part of the program's work
		return 4
	}
	return 14
}

// regroup turns the search to a nest whose dependences are known, with its kernels fused where they can be.
func (s *search) regroup(n *nest) {
	n.findKernels(s.allowed.has(fusion))
	s.model = n.newModel(n.kernels)
}

func identity(depth int) plan {
	return plan{order: []int{0, 1, 2, 3}[:depth], lanes: extents{1, 1, 1, 1}}
}

// sourceCost returns the cost of a nest as it is written.
func (n *nest) sourceCost() (*model, int64) {
	n.findKernels(false)
	m, p, shared := n.newModel(n.kernels), identity(n.depth), n.allDims()
	for s := range n.members(n.deepest()) {
		shared &= sharedDims(s, n.statements[n.deepest().first()])
	}
	schedule, w := p.schedule(), m.workload(&p)
	if !m.exact.has(n.depth - 1) { // no plan may win just by starting its loops less often than a guess says
		w.start, w.entry = 0, 0
	}
	return m, m.pipelineCost(&p, w) + m.memoryCost(&schedule, n.depth-shared.size())
}

// repeats reports whether the outermost loop only goes over the same memory again, as one over time does.
func (m *model) repeats() bool {
	return !slices.ContainsFunc(m.streams, func(s stream) bool { return s.dims.has(0) && s.scalar == nil && !s.isSkewed(0) })
}

// waitsForLastRow reports whether each point needs the result of its neighbour in the row before, and of that in its own.
func (m *model) waitsForLastRow() bool {
	waits := func(dim int) bool {
		return slices.ContainsFunc(m.bodies[0].chains, func(c chain) bool { return c.along.has(dim) && c.held.has(m.depth-2) })
	}
	return m.depth > 1 && waits(m.depth-1) && waits(m.depth-2)
}

func (s *search) analyse() bool {
	if !s.analysed {
		s.analysed, s.analysable = true, s.findDependences()
	}
	return s.analysable
}

// orders returns the orders worth a look. A loop that only repeats may move in, but then the others stay.
func (s *search) orders() (orders [][]int) {
	var extend func(order []int, rest set)
	extend = func(order []int, rest set) {
		if rest == 0 {
			orders = append(orders, order)
		}
		for dim := range rest.all() {
			extend(append(slices.Clip(order), dim), rest&^(1<<dim))
		}
	}
	extend(nil, s.allDims())
	var guarded set
	for statement := range s.members(s.deepest()) {
		guarded |= statement.guardDims()
	}
	return slices.DeleteFunc(orders, func(order []int) bool {
		inner := order[s.depth-1]
		others := slices.DeleteFunc(slices.Clone(order), func(dim int) bool { return dim == 0 })
		return guarded.has(inner) || s.depth == maxDepth && order[0] > order[1] || !s.allowed.has(interchange) && !slices.IsSorted(order) ||
			!s.eager && s.depth > 1 && s.repeats() && (inner == 0 || !slices.IsSorted(others))
	})
}

// withLanes returns a plan with lanes for the two dimensions outside the innermost, if it can have them.
func (s *search) withLanes(order []int, lanes [2]int64) (p plan, ok bool) {
	p = identity(s.depth)
	p.order = order
	for i, count := range lanes {
		if at := s.depth - 3 + i; count > 1 {
			if at < 0 || s.skewed && order[at] == 0 && !s.eager || !s.allowed.has(jamming) || count > s.trips[order[at]] && !s.eager {
				return p, false
			}
			p.lanes[order[at]] = count
		}
	}
	return p, !s.gathers(&p) || s.canGather(&p)
}

// withTiles returns a plan with tiles for its last two dimensions, and those that its scalars need.
func (s *search) withTiles(p plan, sizes [2]int64, packs bool) (_ plan, ok bool) {
	p.tiles, p.packs = extents{}, packs
	for i, size := range sizes {
		if size > 0 {
			dim := p.order[s.depth-2+i]
			if p.tiles[dim] = size; size >= s.trips[dim] && !s.eager {
				return p, false
			}
		}
	}
	for _, target := range s.scalars {
		schedule := p.schedule()
		known, _ := schedule.expansion(target, schedule.firstOutside(target))
		for dim := range target.scope.dims().all() {
			if known[dim] == 0 && p.tiles[dim] == 0 {
				p.tiles[dim] = s.bufferLength(&p, dim)
			}
		}
	}
	for dim := range s.depth {
		if p.tiles[dim] > 0 {
			p.tiles[dim] = max(p.tiles[dim]/p.lanes[dim], 2) * p.lanes[dim]
		}
	}
	return p, true
}

// bufferLength returns the size of a tile whose only purpose is to bound the buffers of scalars.
func (s *search) bufferLength(p *plan, dim int) int64 {
	switch {
	case s.eager:
		return 3
	case dim != p.innermost():
		return 64
	case p.tiles != extents{}:
		return 128
	}
	return 2048 / int64(len(s.scalars))
}

// bufferBytes returns how much a schedule adds to the frame, and whether it copies any tile.
func (n *nest) bufferBytes(s *schedule) (total int64, packs bool) {
	for _, target := range n.scalars {
		sizes, _ := s.expansion(target, s.firstOutside(target))
		_, bytes := s.pitches(target.typ.Size(), sizes)
		total += bytes
	}
	for statement := range n.members(n.deepest()) {
		for _, a := range statement.accesses {
			if !s.packs {
				break
			}
			if sizes, ok := n.packing(a, s.plan); ok {
				_, bytes := s.pitches(a.typ.Size(), sizes)
				total, packs = total+bytes, true
			}
		}
	}
	return total, packs
}

// transformationsOf returns what a schedule does, but for distribution. It is empty if a nest further in can do all that.
func (s *search) transformationsOf(p *schedule) (uses transformations) {
	for t, applies := range [...]bool{
		fusion:      len(s.roots) > 1 || len(s.kernels) < s.deepest().size(),
		interchange: !slices.IsSorted(p.order),
		skewing:     s.skewed,
		blocking:    p.afterTiles > 0,
		jamming:     p.jammed < len(p.levels)-1,
		packing:     p.packs,
	} {
		if applies {
			uses |= 1 << t
		}
	}
	if len(s.roots) == 1 && p.levels[0] == (level{0, 1}) {
		return 0
	}
	return uses
}

// isFeasible reports whether a schedule is allowed, and fits the variables and the frame.
func (s *search) isFeasible(p *schedule) bool {
	bytes, packs := s.bufferBytes(p)
	return s.transformationsOf(p)&^s.allowed == 0 && len(p.levels) <= s.freeVariables() && bytes <= min(s.frame, maxBufferBytes) && packs == p.packs
}

// take makes a schedule the best if it is legal.
func (s *search) take(p *schedule, cost int64) {
	uses := s.transformationsOf(p)
	if uses == 0 || !s.analyse() {
		return
	}
	legal, distributes := s.judge(p)
	if distributes {
		uses |= 1 << distribution
	}
	if s.refusedLegal = !legal; legal && uses&^s.allowed == 0 {
		best := *p.plan
		s.best, s.bestCost = choice{s.nest, &best, uses, s.source - cost}, cost
	}
}

func (s *search) candidates() (all []candidate) {
	for _, order := range s.orders() {
		for _, lanes := range laneChoices {
			if p, ok := s.withLanes(order, lanes); ok {
				w := s.workload(&p)
				if w.fits && w.size <= int64(s.budget) || lanes == [2]int64{1, 1} {
					all = append(all, candidate{p, w, s.pipelineCost(&p, w) + s.floor})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.least, b.least) })
	return all
}

// tiling is a choice of tiles.
type tiling struct {
	sizes [2]int64
	packs bool
}

// run tries the candidates, those with the best pipelines first. The first of each order tries all tilings, and the rest its best.
func (s *search) run() {
	if s.eager {
		s.runEagerly()
		return
	}
	tilings := map[[maxDepth]int]tiling{}
	for _, c := range s.candidates() {
		if c.least >= s.bestCost || s.best.nest == s.nest && c.least >= s.bestCost-s.bestCost/margin {
			break
		}
		untiled, _ := s.withTiles(c.plan, [2]int64{}, false)
		schedule := untiled.schedule()
		if !s.analyse() {
			return
		}
		if legal, _ := s.judge(&schedule); !legal {
			s.refusedLegal = true
			continue
		}
		var key [maxDepth]int
		copy(key[:], c.order)
		cost := s.try(&c, tiling{})
		if best, known := tilings[key]; known && best != (tiling{}) {
			s.try(&c, best)
		} else if cost-c.least > cost/margin && s.depth > 1 && !known && len(tilings) < maxTilings {
			tilings[key] = s.tryTilings(&c, cost)
		}
	}
}

func (s *search) tryTilings(c *candidate, least int64) (best tiling) {
	choices := tileSizes
	if s.depth == 2 {
		choices = stripSizes
	}
	for _, sizes := range choices {
		for _, packs := range []bool{false, true} {
			if t := (tiling{sizes, packs}); !packs || sizes[0] >= 16 && sizes[1] > 0 {
				if cost := s.try(c, t); cost < least {
					best, least = t, cost
				}
			}
		}
	}
	return best
}

// try returns the cost of a candidate with some tiles, and takes it if it is the best so far.
func (s *search) try(c *candidate, t tiling) int64 {
	const impossible = 1 << 60
	p, ok := s.withTiles(c.plan, t.sizes, t.packs)
	schedule := p.schedule()
	if !ok || !s.isFeasible(&schedule) {
		return impossible
	}
	cost := s.pipelineCost(&p, c.workload) + s.memoryCost(&schedule, 1)
	if cost < s.bestCost {
		s.take(&schedule, cost)
	}
	return cost
}

// runEagerly takes the first legal one of some random plans with tiny tiles.
func (s *search) runEagerly() {
	const attempts = 40
	random := rand.New(rand.NewPCG(uint64(s.Func.NumValues()), uint64(s.source)+uint64(s.Header.ID)+uint64(s.reach[1].fixed)))
	cost := s.source - 1 - random.Int64N(int64(s.depth*s.depth*len(s.roots))*tick)
	orders, seeksPacks := s.orders(), random.IntN(attempts/2) // few plans can pack, so those come first
	small := func(none int64) [2]int64 {
		choices := []int64{none, none, 2, 3, 4}
		return [2]int64{choices[random.IntN(len(choices))], choices[random.IntN(len(choices))]}
	}
	for i := 0; i < attempts && cost < s.bestCost && len(orders) > 0; i++ {
		p, ok := s.withLanes(orders[random.IntN(len(orders))], small(1))
		sizes := small(0)
		if s.depth == 1 {
			sizes[0] = 0
		}
		p, _ = s.withTiles(p, sizes, true)
		schedule := p.schedule()
		if _, p.packs = s.bufferBytes(&schedule); ok && (p.packs || i >= seeksPacks) && s.isFeasible(&schedule) {
			if s.take(&schedule, cost); s.best.nest == s.nest {
				return
			}
		}
	}
}
