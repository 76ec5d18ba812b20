package nest

import (
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// tick is the part of a cycle in which costs are counted. A cost is for one point, and is summed over the cores.
const tick = 1 << 12

// What a kernel may use of the registers. The rest are for the values in flight, and for the loops around it.
const (
	integerRegisters = 22
	floatRegisters   = 24
)

const (
	maxKernel    = 112  // instructions of all lanes
	pointerReach = 1024 // bytes within which accesses share a pointer
	unrolledSize = 96   // the instructions among which later unrolling spreads a loop's steps and test
	longLoop     = 64   // iterations
	loopStart    = 24   // instructions that enter and leave an unrolled loop, its pointers aside
)

// demand is what one iteration of a kernel asks of a core.
type demand struct {
	classes          [isa.NumClasses]int64
	total, outside   int64 // instructions in the loop, and before and after it
	pointers         int64
	latency, inPlace int64 // cycles
	branches         bool
	registers        [2]int64 // integer and float
}

func (d *demand) add(class isa.Class, count int64) {
	d.classes[class] += count
	d.total += count
}

func (d *demand) fits() bool {
	return d.registers[0]+d.pointers <= integerRegisters && d.registers[1] <= floatRegisters && d.total <= maxKernel
}

func (m *model) demand(b *body, p *plan) (d demand) {
	inner, first := p.innermost(), -1
	d.branches, d.inPlace = b.branches, b.inPlace
	var laneDims set
	for _, dim := range p.order {
		if p.lanes[dim] > 1 {
			if laneDims = laneDims.with(dim); first < 0 {
				first = dim
			}
		}
	}
	for _, op := range b.operations {
		copies, registers := p.lanes.product(op.dims), int64(0)
		for _, class := range op.classes {
			if op.dims.has(inner) {
				d.add(class, copies)
			} else if op.dims != 0 {
				d.outside += copies
			}
		}
		switch {
		case !op.held.has(inner) && op.users.has(inner), op.users&laneDims&^op.held != 0 && !op.held.has(first):
			registers = p.lanes.product(op.held)
		case op.users&laneDims&^op.held != 0:
			registers = 1
		}
		if op.float {
			d.registers[1] += registers
		} else {
			d.registers[0] += registers
		}
	}
	for i := range b.streams {
		m.addStream(&d, &b.streams[i], p, b.guarded)
	}
	for _, c := range b.chains {
		if c.along.has(inner) {
			d.latency = max(d.latency, c.cycles*p.lanes.product(m.allDims()&^c.held))
		} else if c.held == m.allDims() { // each lane waits for the one before
			d.latency = max(d.latency, c.cycles*(p.lanes.product(c.along)-1))
		}
	}
	return d
}

func (m *model) addStream(d *demand, s *stream, p *plan, guarded bool) {
	inner, copies := p.innermost(), p.lanes.product(s.dims)
	if s.pinned {
		copies = p.lanes.product(m.allDims())
	}
	rows, pointers := int64(1), int64(1)
	_, packed := m.packedSizes(s, p)
	for dim := range (s.dims &^ (1 << inner)).all() {
		count := p.lanes[dim] + s.high[dim] - s.low[dim]
		if rows *= count; !packed && (guarded || (count-1)*abs(s.strides[dim]) > pointerReach) {
			pointers *= count
		}
	}
	loads := s.loads * copies
	if !s.pinned { // neighbours in a row pass from one iteration to the next in registers
		loads = min(loads, rows)
	}
	if !s.dims.has(inner) && !s.pinned {
		d.outside += 2 * (loads + s.stores*copies)
		return
	}
	d.add(isa.ClassLoad, loads)
	d.add(isa.ClassStore, s.stores*copies)
	d.pointers += pointers
	if !packed && abs(s.strides[inner]) > core.LineSize { // unrolled copies cannot share the steps of its pointers
		d.add(isa.ClassPlain, pointers)
	}
	if carried := (s.high[inner] - s.low[inner]) * p.lanes.product(s.dims); s.typ.IsFloat() {
		d.registers[1] += carried
	} else {
		d.registers[0] += carried
	}
}

// iteration returns the ticks that one iteration takes when all its data is in the cache.
func (d *demand) iteration(c *core.Core) int64 {
	steps := (d.pointers + 2) * tick / min(max(unrolledSize/max(d.total, 1), 1), 8)
	busiest := max((d.total*tick+steps)/int64(c.Width), d.latency*tick)
	var ports [core.NumPorts]int64
	for class, count := range d.classes {
		unit := c.Units[class]
		if ports[unit.Port] += count * tick; unit.Blocking {
			busiest = max(busiest, count*int64(unit.Latency)*tick)
		}
	}
	for port, width := range c.Ports {
		busiest = max(busiest, ports[port]/int64(max(width, 1)))
	}
	if c.InOrder() {
		busiest = max(busiest, d.inPlace*tick)
	}
	if d.branches { // nothing moves past a branch, so that little overlaps
		busiest = max(busiest, (d.total+d.classes[isa.ClassLoad])*tick*3/4+steps)
	}
	// No schedule is perfect, and one branch in eight is taken to be guessed wrong.
	return busiest + d.total*tick/8 + d.classes[isa.ClassBranch]*int64(c.Branches.WrongGuess)*tick/8
}

// workload is the demands of a plan's bodies, which do not depend on its tiles.
type workload struct {
	iteration, start int64 // ticks for all lanes: in each iteration of the innermost loop, and each time that it runs
	entry            int64 // ticks that any loop takes each time that it runs
	size             int64
	fits             bool
}

func (m *model) workload(p *plan) (w workload) {
	w.fits = true
	for i := range m.bodies {
		d := m.demand(&m.bodies[i], p)
		w.fits, w.size = w.fits && d.fits(), w.size+d.total
		for _, c := range m.Func.Target.Tuning.Cores() {
			w.iteration += d.iteration(c)
			w.entry += (loopStart + int64(c.Branches.WrongGuess)) * tick
			w.start += (3*d.pointers + d.outside) * tick
			if m.bodies[i].guarded {
				w.start += p.lanes.product(m.allDims()) * int64(4+c.Branches.WrongGuess/2) * tick
			}
		}
	}
	return w
}

// length returns the trips of the loop over the points of a tile.
func (m *model) length(p *plan, dim int) int64 {
	if p.tiles[dim] == 0 {
		return m.trips[dim]
	}
	return min(p.tiles[dim], m.trips[dim])
}

// Costs in instructions for each element.
const (
	edgeCost   = 3 // times that of a point of a kernel, for one at the edge of a register tile
	bufferCost = 8 // to fill and empty a scalar's buffer
	copyCost   = 4 // to pack a tile
)

// pipelineCost returns the cost of a plan if no access misses.
func (m *model) pipelineCost(p *plan, w workload) int64 {
	cores := int64(len(m.Func.Target.Tuning.Cores()))
	// No plan may win just by entering a long loop less often.
	if inner := p.innermost(); p.tiles[inner] > 0 || m.trips[inner] < longLoop {
		w.start += w.entry
	}
	cost := (w.iteration + w.start/m.length(p, p.innermost())) / p.lanes.product(m.allDims())
	edges := int64(0)
	for dim := range m.depth {
		switch lanes := p.lanes[dim]; {
		case lanes > 1 && m.bodies[0].guarded:
			edges += cost * (lanes - 1) / m.length(p, dim)
		case m.exact.has(dim):
			edges += cost * (m.trips[dim] % lanes) / m.trips[dim]
		default: // the guess may be far too high
			edges += cost * (lanes - 1) / min(m.trips[dim], 200) / 2
		}
		if p.tiles[dim] > 0 { // of nearly equal plans, the one with less code wins
			cost += cost / 128
		}
	}
	for _, s := range m.scalars {
		if scope := s.scope.dims(); scope.has(p.innermost()) {
			cost += cores * bufferCost * tick / m.trips.product(m.allDims()&^scope)
		}
	}
	if p.packs {
		cost += cores * copyCost * tick / m.length(p, p.order[0])
	}
	return cost + (edgeCost-1)*edges
}
