package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// The transformations that a plan may combine.
const (
	distribution = iota
	fusion
	interchange
	skewing
	blocking
	jamming
	packing
)

type transformations = set

var parts = [...]struct {
	name, doc string
	needs     transformations
}{
	distribution: {"loop-distribute", "split the loops of an imperfect nest, so that it can be reordered", 0},
	fusion:       {"loop-fuse", "merge neighbouring loops over the same data", 0},
	interchange:  {"interchange", "reorder nested loops for better locality and reuse", 0},
	skewing:      {"loop-skew", "shift and skew loops, so that they can be merged or tiled", 1<<fusion | 1<<interchange | 1<<blocking},
	blocking:     {"loop-block", "run a nest over tiles that fit the data cache", 0},
	jamming:      {"unroll-and-jam", "run several outer iterations through one inner loop", 0},
	packing:      {"loop-pack", "copy a tile that is read many times into a contiguous buffer", 1 << blocking},
}

// Plan is the planner. Each transformation is a part of it, which on its own runs the planner with just that and what it needs.
var Plan = func() *pass.Pass {
	newPass := func(name, doc string, allowed transformations) *pass.Pass {
		return &pass.Pass{Name: name, Doc: doc, NeedsLoop: true, Requires: form.Simplified, OnFunc: func(f *pass.Func) bool { return planAll(f, allowed) }}
	}
	whole := newPass("plan-nests", "choose and apply the fastest order for each loop nest", 1<<len(parts)-1)
	for t, part := range parts {
		whole.Parts = append(whole.Parts, newPass(part.name, part.doc, 1<<t|1<<distribution|part.needs))
	}
	return whole
}()

// What buffers may add to a frame. That of a recursive function may be on the stack many times.
const (
	frameAllowance          = 128 << 10
	recursiveFrameAllowance = 128
)

// maxNests is how many nests of one function are looked at. Its budget for new code would not reach much further.
const maxNests = 256

// planner chooses among the nests of one function.
type planner struct {
	loops        *form.Loop
	allowed      transformations
	eager        bool
	maxLoopDepth int
	budget       int   // of new instructions
	frame        int64 // bytes that buffers may still take
	nests        int   // that it has looked at
	shared       depend.Solver
}

// choice is a plan for a nest.
type choice struct {
	*nest
	plan   *plan
	uses   transformations
	saving int64 // for each point
}

func planAll(f *pass.Func, allowed transformations) bool {
	p := planner{loops: form.Loops(f), allowed: allowed, eager: f.Target.Eager, budget: form.GrowthBudget(f), frame: frameAllowance}
	if p.loops.Forest.Irreducible {
		return false
	}
	for _, l := range p.loops.Forest.All {
		p.maxLoopDepth = max(p.maxLoopDepth, l.Depth)
	}
	for t, part := range parts {
		if f.Skips(part.name) {
			p.allowed &^= 1 << t
		}
	}
	if f.Facts.Program.Recurses(f.Func) {
		p.frame = recursiveFrameAllowance
	}
	choices := p.withinBudgets(p.planSiblings(p.loops.Forest.Roots))
	for _, c := range choices {
		c.findSafeAccesses()
	}
	// A nest may use the results of an earlier one, which redirects all uses when its turn comes.
	for _, c := range slices.Backward(choices) {
		c.apply()
	}
	if len(choices) == 0 {
		return false
	}
	f.RemoveUnreachable()
	memory.Mem2Reg.OnFunc(f)
	return true
}

// withinBudgets returns the choices that the function can afford, in their order. Deeper nests have the first claim.
func (p *planner) withinBudgets(choices []choice) []choice {
	refused := map[*nest]bool{}
	for _, c := range slices.SortedStableFunc(slices.Values(choices), func(a, b choice) int { return b.bottom() - a.bottom() }) {
		schedule := c.plan.schedule()
		bytes, _ := c.bufferBytes(&schedule)
		size := 0
		for _, s := range c.statements {
			size += len(s.live) * int(2+c.plan.lanes.product(c.allDims())/2)
		}
		if bytes > p.frame || size > p.budget {
			c.Refuse("its function has used up its budget for new code or buffers")
			refused[c.nest] = true
			continue
		}
		p.frame, p.budget = p.frame-bytes, p.budget-size
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return refused[c.nest] })
}

func (c *choice) apply() {
	if !c.emit(c.plan) {
		return
	}
	for t := range c.uses.all() {
		c.Func.Used(parts[t].name)
	}
	for at, dim := range c.plan.order {
		c.Accept("put its loop at depth %d at depth %d, with tiles of %d and %d lanes", dim+1, at+1, int(c.plan.tiles[dim]), int(c.plan.lanes[dim]))
	}
}

// bottom returns the depth in its function of the innermost loops of a nest.
func (n *nest) bottom() int { return n.Depth + n.depth - 1 }

// beats reports whether c saves more than the others do together. Shallower ones do too little work to count.
func (c *choice) beats(others []choice) bool {
	if c.plan == nil {
		return false
	}
	saving := c.saving
	for _, other := range others {
		if other.bottom() >= c.bottom() {
			saving -= other.saving
		}
	}
	return saving > 0
}

// planSiblings returns the best choices for some loops of one body, alone or fused, and for the loops inside them.
func (p *planner) planSiblings(loops []*analysis.Loop) (choices []choice) {
	var run []*analysis.Loop // the loops that the last choices are for
	var between []*ir.Value
	start := 0
	for _, l := range loops {
		end := len(choices)
		choices = append(choices, p.planLoop(l)...)
		if more, ok := p.leadsTo(run, l); ok {
			run, between = append(slices.Clip(run), l), slices.Concat(between, more)
			if fused := p.plan(run, between); fused.beats(choices[start:]) {
				choices = append(choices[:start], fused)
				continue
			}
		}
		run, between, start = []*analysis.Loop{l}, nil, end
	}
	return choices
}

func (p *planner) planLoop(l *analysis.Loop) []choice {
	inner := p.planSiblings(l.Children)
	if len(l.Children) > 0 && len(l.Nest()) <= maxStatements && isPlannable(p.loops.With(l)) {
		if own := p.plan([]*analysis.Loop{l}, nil); own.beats(inner) {
			return []choice{own}
		}
	}
	return inner
}

// maxBetween bounds the blocks between two loops that are to be fused.
const maxBetween = 4

// leadsTo reports whether the last of some loops runs straight into another that it might be fused with, and returns the code on the way.
func (p *planner) leadsTo(run []*analysis.Loop, next *analysis.Loop) (between []*ir.Value, ok bool) {
	if len(run) == 0 || !p.allowed.has(fusion) || len(next.Nest()) > maxDepth || len(run[0].Nest()) > maxDepth {
		return nil, false
	}
	last := p.loops.With(run[len(run)-1])
	b := next.Preheader()
	for steps := 0; !last.Contains(b); b, steps = b.Preds[0], steps+1 {
		if steps == maxBetween || len(b.Preds) != 1 || len(b.Succs) != 1 {
			return nil, false
		}
		between = slices.Concat(slices.DeleteFunc(slices.Collect(b.Values()), func(v *ir.Value) bool { return v == b.Last() }), between)
	}
	inRun := func(v *ir.Value) bool {
		return slices.ContainsFunc(run, func(l *analysis.Loop) bool { return l.Defines(v) })
	}
	if slices.ContainsFunc(between, func(v *ir.Value) bool { return !v.CanSpeculate() || slices.ContainsFunc(v.Args, inRun) }) {
		return nil, false
	}
	second := p.loops.With(next)
	return between, height(last.Loop) == height(next) && countAlike(last, second) && p.shareArray(run, next) && isPlannable(last) && isPlannable(second)
}

func height(l *analysis.Loop) (height int) {
	for _, inner := range l.Nest() {
		height = max(height, inner.Depth-l.Depth)
	}
	return height
}

// countAlike reports whether two loops take the same steps over nearly the same range.
func countAlike(first, second *form.Loop) bool {
	a, _ := counterOf(first)
	b, _ := counterOf(second)
	if a == nil || b == nil || a.Step != b.Step {
		return false
	}
	starts, knowsStarts := a.Start.Distance(b.Start)
	limits, knowsLimits := a.Limit.Distance(b.Limit)
	return knowsStarts && knowsLimits && abs(starts) <= maxSkew && abs(limits) <= maxSkew
}

func (p *planner) shareArray(run []*analysis.Loop, next *analysis.Loop) bool {
	var arrays []*ir.Value
	for v := range next.Values() {
		if form.IsPlainAccess(v) {
			arrays = append(arrays, p.loops.Memory.Root(v.Args[0]))
		}
	}
	return slices.ContainsFunc(run, func(l *analysis.Loop) bool {
		return p.loops.With(l).Has(func(v *ir.Value) bool {
			return form.IsPlainAccess(v) && slices.Contains(arrays, p.loops.Memory.Root(v.Args[0]))
		})
	})
}

// plan returns the best choice for some neighbouring loops as one nest. It has no plan if they are best left as they are.
func (p *planner) plan(roots []*analysis.Loop, between []*ir.Value) choice {
	if p.nests++; p.nests > maxNests {
		p.loops.With(roots[0]).Refuse("its function has over %d nests", maxNests)
		return choice{}
	}
	n := read(p.loops, &p.shared, roots, between)
	if n == nil || n.depth == 1 && len(roots) == 1 {
		return choice{}
	}
	best := p.choose(n)
	if overlapping := n.overlapping(); len(overlapping) > 0 {
		n = read(p.loops, &p.shared, roots, between)
		n.apart = overlapping
		// A plan that rests on a check must be clearly better, since the check may fail.
		if checked := p.choose(n); checked.saving-checked.saving/4 > best.saving {
			return checked
		}
	}
	return best
}
