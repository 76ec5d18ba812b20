package nest

import (
	"github.com/rules-sysy/rules_sysy/internal/core"
)

const (
	// Shapes beyond these are larger than any cache, and their products would overflow.
	maxShapeRows, maxShapeLength = 1 << 22, 1 << 24

	maxStreams = 16 // that the model looks at
	// way is the part of a cache's way in which pressure is counted.
	way = 1 << 8
)

// shape is the memory that a stream touches: rows of a length in bytes, the nearest of them a stride apart.
type shape struct{ rows, length, stride int64 }

// track is a stream as a plan lays it out.
type track struct {
	element           int64
	strides, spread   extents
	most              extents       // 0, or the iterations after which it uses the same memory again
	order             [maxDepth]int // by rising stride
	lanes, laneStride int64         // the lines that the lanes walk side by side, and how far apart those are
}

func (m *model) packedSizes(s *stream, p *plan) (extents, bool) {
	if !p.packs {
		return extents{}, false
	}
	return m.packing(s.access, p)
}

func (m *model) track(s *stream, plan *schedule) track {
	t := track{element: s.typ.Size(), strides: s.strides, lanes: 1}
	if sizes, packed := m.packedSizes(s, plan.plan); packed {
		t.strides, _ = plan.pitches(t.element, sizes)
	} else if s.scalar != nil {
		t.most, _ = plan.expansion(s.scalar, plan.firstOutside(s.scalar))
		t.strides, _ = plan.pitches(t.element, t.most)
	}
	for dim := range maxDepth {
		t.strides[dim], t.spread[dim] = min(abs(t.strides[dim]), 1<<30), s.high[dim]-s.low[dim]
		if plan.lanes[dim] > 1 && t.strides[dim] > core.LineSize {
			t.lanes, t.laneStride = t.lanes*plan.lanes[dim], t.strides[dim]
		}
		i := dim
		for ; i > 0 && t.strides[t.order[i-1]] > t.strides[dim]; i-- {
			t.order[i] = t.order[i-1]
		}
		t.order[i] = dim
	}
	return t
}

// firstOutside returns the first level whose loop a scalar lives across.
func (s *schedule) firstOutside(target *scalar) int {
	at := 0
	for at < s.jammed && target.scope.dims().has(s.levels[at].dim) {
		at++
	}
	return at
}

// shape returns what the track touches in a box of points.
func (t *track) shape(box *extents) shape {
	s := shape{rows: 1, length: t.element}
	var lastStep, lastCount int64
	for _, dim := range &t.order {
		step, count := t.strides[dim], box[dim]+t.spread[dim]
		if t.most[dim] != 0 {
			count = min(count, t.most[dim])
		}
		switch {
		case step == 0 || count == 1:
		case s.rows == 1 && step <= max(s.length, core.LineSize):
			s.length += (count - 1) * step
		case s.rows > 1 && step <= lastStep*lastCount: // it walks the rows that it has already
			longer := min(lastCount+(count-1)*step/lastStep, maxShapeRows)
			s.rows, lastCount = max(s.rows/lastCount, 1)*longer, longer
		default:
			if s.rows == 1 {
				s.stride = step
			}
			s.rows, lastStep, lastCount = s.rows*count, step, count
		}
		s.rows, s.length = min(s.rows, maxShapeRows), min(s.length, maxShapeLength)
	}
	return s
}

// bytes returns the mean size of the lines or pages that a shape touches.
func (s shape) bytes(unit int64) int64 {
	if s.rows > 1 && s.stride < unit {
		return s.rows*s.stride + unit
	}
	return s.rows * (s.length + unit - 4)
}

// pressure returns how many ways a shape takes of each set that it touches, and what share of the sets those are.
func (s shape) pressure(cache core.Cache, unit int64) (ways, share int64) {
	span, bytes, row := int64(cache.Sets)*unit, s.bytes(unit), s.length+unit-4
	covered := min(span, bytes)
	if offset := s.stride & (span - 1); s.rows > 1 {
		places := int64(1)
		if offset != 0 {
			places = span / (offset & -offset)
		}
		covered = min(covered, places*row, (s.rows-1)*min(offset, span-offset)+row)
	}
	return bytes * way / covered, covered * way / span
}

// sweep is how the memory of some streams grows, from one iteration of the innermost loop to the whole nest.
type sweep struct {
	tracks       []track
	inner, outer int // the dimensions of the two innermost loops
	points       []int64
	shapes       [][maxStreams]shape
}

func (m *model) sweep(into *sweep, streams []stream, s *schedule) {
	into.tracks, into.points, into.shapes, into.inner = into.tracks[:0], into.points[:0], into.shapes[:0], s.innermost()
	for i := range streams[:min(len(streams), maxStreams)] {
		into.tracks = append(into.tracks, m.track(&streams[i], s))
	}
	into.outer = s.order[max(m.depth-2, 0)]
	box := s.lanes
	grow := func(dim int, size int64) {
		box[dim] = max(box[dim], size)
		points := int64(1)
		for _, length := range box[:m.depth] {
			points = min(points*length, 1<<40)
		}
		into.points, into.shapes = append(into.points, points), append(into.shapes, [maxStreams]shape{})
		for i := range into.tracks {
			into.shapes[len(into.shapes)-1][i] = into.tracks[i].shape(&box)
		}
	}
	grow(0, 1)
	for i := m.depth - 1; i >= 0; i-- {
		grow(s.order[i], m.length(s.plan, s.order[i]))
	}
	for i := s.afterTiles - 1; i >= 0; i-- {
		grow(s.levels[i].dim, m.trips[s.levels[i].dim])
	}
}

// reach returns, for each stream, the first step of the sweep whose memory a cache cannot keep for the next loop.
// That is the number of steps if all fits. It also returns the least of those.
func (w *sweep) reach(cache core.Cache, unit int64) (steps [maxStreams]int, least int) {
	last, capacity := len(w.shapes)-1, int64(cache.Ways)*way
	least = last + 1
	pending := set(1)<<len(w.tracks) - 1
	for step := 0; step <= last && pending != 0; step++ {
		// Rows that share their sets compete with each other. All else spreads evenly, though never quite.
		var own [maxStreams]int64
		var even, abreast int64
		var inStep set
		for i := range w.tracks {
			t, s := &w.tracks[i], w.shapes[step][i]
			if step == 0 && t.strides[w.inner] == 0 {
				continue
			}
			ways, share := s.pressure(cache, unit)
			switch {
			case share < way && t.strides[w.inner] == t.element && t.isAligned(int64(cache.Sets)*unit):
				abreast, inStep = abreast+ways, inStep.with(i)
			case share < way && ways > way:
				own[i] = ways - min(ways, capacity)*share/way
				even += min(ways, capacity) * share / way
			default:
				even += ways * share / way
			}
		}
		for i := range pending.all() {
			if inStep.has(i) {
				own[i] = abreast
			}
			if steps[i] = step + 1; own[i]+even*5/4 > capacity {
				steps[i], pending, least = step, pending&^(1<<i), min(least, step)
			}
		}
	}
	return steps, least
}

// isAligned reports whether all rows of the track start in the same set.
func (t *track) isAligned(span int64) bool {
	widest := t.strides[t.order[maxDepth-1]]
	return widest >= span && widest&(span-1) == 0
}

// stalls returns the ticks that one cache costs each point, at a price for each miss of each stream.
func (w *sweep) stalls(cache core.Cache, unit int64, price func(stream int) int64) (ticks int64, fitting int) {
	steps, fitting := w.reach(cache, unit)
	for i := range w.tracks {
		// What fits whole is likely to be there already.
		if steps[i] < len(w.shapes) && (steps[i] > 0 || w.tracks[i].strides[w.inner] != 0) {
			ticks += w.shapes[steps[i]][i].bytes(unit) / 4 * (price(i) * tick / (unit / 4)) / w.points[steps[i]]
		}
	}
	return ticks, fitting
}

// memoryPrice returns what a miss of the last cache costs a stream. A prefetcher takes two misses to find each row.
func (w *sweep) memoryPrice(memory *core.Memory, i int) int64 {
	slow, fetcher := int64(memory.L2.Miss), memory.Prefetcher
	// It follows only so many rows, and takes near ones for one without a stride.
	rows := int64(0)
	for j := range w.tracks {
		if t := &w.tracks[j]; t.strides[w.inner] != 0 && t.most == (extents{}) {
			rows += t.lanes
		}
	}
	if t := &w.tracks[i]; rows > int64(fetcher.Streams) || t.lanes > 1 && t.laneStride <= int64(fetcher.LongestStride)*core.LineSize {
		return slow
	}
	for step, shapes := range w.shapes {
		s := shapes[i]
		lines := s.length / core.LineSize
		if stride := w.tracks[i].strides[w.inner]; stride > core.LineSize && stride <= int64(fetcher.LongestStride)*core.LineSize {
			lines = s.rows
		} else if s.rows > int64(fetcher.Streams) {
			break
		} else if next := w.tracks[i].strides[w.outer]; step == 1 && next != 0 && 2*next <= 3*s.length {
			lines = next * w.points[min(2, len(w.points)-1)] / w.points[1] / core.LineSize // one row runs into the next
		}
		if lines > 2 {
			return int64(fetcher.Miss) + (slow-int64(fetcher.Miss))*2/lines
		}
	}
	return slow
}

// memoryCost returns what misses add to the cost of a schedule. The bodies have so many inner loops to themselves.
func (m *model) memoryCost(s *schedule, apart int) (ticks int64) {
	if m.sweeps == nil {
		m.sweeps = make([]sweep, 1+len(m.bodies))
	}
	together, separate := &m.sweeps[0], m.sweeps[1:]
	m.sweep(together, m.streams, s)
	if len(m.bodies) > 1 {
		for i := range m.bodies {
			m.sweep(&separate[i], m.bodies[i].streams, s)
		}
	}
	add := func(cache core.Cache, unit int64, price func(*sweep, int) int64) {
		if cache.Ways == 0 {
			return
		}
		cost, fitting := together.stalls(cache, unit, func(i int) int64 { return price(together, i) })
		if len(m.bodies) > 1 && fitting <= apart {
			cost = 0
			for i := range separate {
				own, _ := separate[i].stalls(cache, unit, func(stream int) int64 { return price(&separate[i], stream) })
				cost += own
			}
		}
		ticks += cost
	}
	for _, c := range m.Func.Target.Tuning.Cores() {
		memory := &c.Memory
		add(memory.L1, core.LineSize, func(*sweep, int) int64 { return exposedMiss(c) })
		// The system scatters pages over the second level, so that strides do not matter there, but some sets overflow early.
		add(core.Cache{Sets: 1, Ways: memory.L2.Entries() / 2}, core.LineSize, func(w *sweep, i int) int64 { return w.memoryPrice(memory, i) })
		add(memory.TLB, core.PageSize, func(*sweep, int) int64 { return int64(memory.TLB.Miss) })
		add(core.Cache{Sets: 1, Ways: memory.TLB2.Entries()}, core.PageSize, func(*sweep, int) int64 { return int64(memory.TLB2.Miss) })
	}
	return ticks
}

// coldCost returns the least that misses can cost, when each line is fetched once.
func (m *model) coldCost() (ticks int64) {
	p := identity(m.depth)
	s, w := p.schedule(), &sweep{}
	m.sweep(w, m.streams, &s)
	last, bytes := len(w.shapes)-1, int64(0)
	for i := range w.tracks {
		bytes += w.shapes[last][i].bytes(core.LineSize)
	}
	for _, c := range m.Func.Target.Tuning.Cores() {
		if lines := bytes / core.LineSize; lines > int64(c.Memory.L1.Entries()) {
			ticks += lines * exposedMiss(c) * tick / w.points[last]
		}
	}
	return ticks
}

// exposedMiss returns the cycles lost to a miss of the first level. A core that reorders goes on for a part of its window.
func exposedMiss(c *core.Core) int64 { return int64(c.Memory.L1.Miss - c.Window/c.Width/2) }
