package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// whole is the weight of what runs in every iteration. Counts and times are in these parts.
const whole = 4

// body is what one iteration of a loop does, but for its rare paths.
type body struct {
	steps   []step
	carried [][2]int // each phi of the header and its next value, as indexes in steps
	classes [isa.NumClasses]int

	size     int // in instructions, rare ones too
	overhead int // the instructions that unrolled copies share
	copies   int // of those, the moves that pass a value on to the next iteration
	// redirects counts the branches and jumps inside the body that may be taken.
	redirects int
	straight  bool // it is one block, which the back end can pipeline
}

// step is a value of the body. Its operands are earlier steps.
type step struct {
	class        isa.Class
	instructions int
	operands     []int
}

func measure(l *form.Loop) *body {
	b := &body{overhead: 1, straight: len(l.Blocks) == 1}
	weights := make(map[*ir.Block]int, len(l.Blocks))
	indexes := make(map[*ir.Value]int, l.Size())
	var operands []int
	for _, block := range l.Blocks {
		weight := weigh(l, block, weights)
		for v := range block.Values() {
			s := step{class: cost.Class(v.Op), instructions: instructionsOf(v)}
			if b.size += s.instructions; weight == 0 {
				continue
			}
			if v.Op == ir.OpBranch && block == l.Latch() || v.NumUses() > 0 && isStep(l, v) {
				s.instructions = 0
			}
			start := len(operands)
			for _, arg := range v.Args {
				if i, ok := indexes[arg]; ok {
					operands = append(operands, i)
				}
			}
			s.operands, indexes[v] = operands[start:], len(b.steps)
			b.steps, b.straight = append(b.steps, s), b.straight && v.Op != ir.OpSelect
			b.classes[s.class] += weight * s.instructions
		}
		if weights[block] = weight; len(block.Succs) == 2 && block.Last().Aux == ir.HintNone && l.Contains(block.Succs[0]) && l.Contains(block.Succs[1]) && weight > 0 {
			b.redirects++
		}
	}
	for phi := range l.Header.Phis() {
		next := l.Next(phi)
		if step, constant := l.Scev.Of(phi, l.Loop).Step(); constant && analysis.Magnitude(step) < maxReach/2 {
			b.overhead++
			continue
		}
		if next.Op == ir.OpPhi && next.Block == l.Header || outlives(phi, next) {
			b.overhead, b.copies = b.overhead+1, b.copies+1
		}
		if i, ok := indexes[next]; ok {
			b.carried = append(b.carried, [2]int{indexes[phi], i})
		}
	}
	return b
}

// weigh estimates how often an iteration runs b, given the weights of the blocks before it.
func weigh(l *form.Loop, b *ir.Block, weights map[*ir.Block]int) int {
	if l.Dom.Dominates(b, l.Latch()) {
		return whole
	}
	for _, pred := range b.Preds {
		if branch := pred.Last(); weights[pred] > 0 && (branch.Op != ir.OpBranch || branch.Aux == ir.HintNone || pred.Succs[max(branch.Aux, 0)] != b) {
			return whole / 2
		}
	}
	return 0
}

func instructionsOf(v *ir.Value) int {
	switch {
	case v.Op == ir.OpPhi, v.Op == ir.OpJump, v.Op == ir.OpICmp, v.Op == ir.OpIndex && v.Args[1].IsConst():
		return 0
	case v.Op == ir.OpSelect:
		return 2
	}
	return 1
}

// isStep reports whether v only moves a counter by a constant.
func isStep(l *form.Loop, v *ir.Value) bool {
	return v.Op == ir.OpAdd && v.Args[1].IsConst() && v.Args[0].Op == ir.OpPhi && v.Args[0].Block == l.Header && l.Next(v.Args[0]) == v
}

// outlives reports whether the phi is still needed in the block of its next value once that is made.
func outlives(phi, next *ir.Value) bool {
	for v := next.Next(); v != nil && next.Op != ir.OpPhi; v = v.Next() {
		if slices.Contains(v.Args, phi) {
			return true
		}
	}
	return false
}

// chains returns the time of the longest chain within one iteration on c, and that which each further iteration adds.
func (b *body) chains(c *core.Core) (depth, recurrence int) {
	const iterations = 3
	tuning, ready := c.Tuning(), make([]int, len(b.steps))
	for iteration := range iterations {
		for i, s := range b.steps {
			for _, operand := range s.operands {
				ready[i] = max(ready[i], ready[operand]+whole*s.instructions*tuning.Delay(s.class))
			}
			if ready[i] = max(ready[i], whole*s.instructions*tuning.Delay(s.class)); iteration == 0 {
				depth = max(depth, ready[i])
			}
		}
		recurrence = 0
		for _, pair := range b.carried {
			recurrence, ready[pair[0]] = max(recurrence, ready[pair[1]]-ready[pair[0]]), ready[pair[1]]
		}
	}
	return depth, recurrence
}

// time estimates how long c takes for so many copies of the body, with one test. depth and recurrence are from chains.
func (b *body) time(c *core.Core, copies, depth, recurrence int) int {
	var ports [core.NumPorts]int
	ports[c.Units[isa.ClassBranch].Port] = whole
	slots, time := whole*b.overhead, copies*recurrence
	for class, count := range b.classes {
		unit := c.Units[class]
		slots, ports[unit.Port] = slots+copies*count, ports[unit.Port]+copies*count
		if time = max(time, ports[unit.Port]/c.Ports[unit.Port]); unit.Blocking {
			time = max(time, copies*count*unit.Latency)
		}
	}
	// The branch back ends its cycle, which is half empty on average.
	issue := slots/c.Width + whole/2
	// About half of the branches are taken. If the core cannot remember them all, each loses a cycle.
	if taken := copies * b.redirects / 2; taken > c.Branches.Targets {
		issue += taken * whole
	}
	if time = max(time, issue); c.InOrder() && b.straight {
		time = max(time, depth/2+whole)
	} else if c.InOrder() {
		time = max(time, depth+time-time/copies)
	}
	// No schedule hides all of the overhead, and it takes room in the window.
	return time + whole*(b.overhead+1)/(2*c.Width)
}

// minGain says that twice the copies must save one part in so many of the time.
const minGain = 80

// factor returns how many copies pay on the cores of t, up to limit.
func (b *body) factor(t core.Tuning, limit int) int {
	limit = min(limit, maxUnrolledSize(t)/max(b.size, 1))
	var gains [8]int // by the logarithm of the copies: what doubling them saves, in thousandths
	for _, c := range t.Cores() {
		depth, recurrence := b.chains(c)
		for log := 0; 2<<log <= limit; log++ {
			apart := 2 * b.time(c, 1<<log, depth, recurrence)
			gains[log] += 1000 * (apart - b.time(c, 2<<log, depth, recurrence)) / apart
		}
	}
	log := 0
	for 2<<log <= limit && gains[log] >= len(t.Cores())*1000/minGain {
		log++
	}
	return 1 << log
}
