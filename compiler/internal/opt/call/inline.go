// Package call holds the passes that work across calls: inlining, the
// propagation of constants, and what can be done about recursion.
package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Inline copies callees into their callers, from the leaves up. Its nested
// steps simplify a function before its size decides anything.
var Inline = &pass.Pass{
	Name:     "inline",
	Doc:      "copy the bodies of small, hot or once-called functions into their callers",
	OnModule: inlineAll,
}

// Sizes, in instructions. A caller has a limit so that a program stays in
// pieces, which compile in parallel and survive an edit in the cache.
const (
	tinyCallee        = 10 // no larger than the call itself, once that has its arguments
	coldCallee        = 25
	hotCallee         = 180
	hotCalleeWithLoop = 110
	constantArgBonus  = 15
	wrapperRatio      = 8

	coldCallerLimit = 700
	// A tiny callee may be called from anywhere; only this bounds a chain of them.
	tinyCallerLimit = 200000

	// maxRecursiveFrame is the most bytes of arrays that inlining adds to a frame of a recursive function.
	maxRecursiveFrame = 256
	// maxFrame keeps large arrays, which share stack space as separate calls, from adding up in one frame.
	maxFrame = 1 << 16
)

type inliner struct {
	m      *pass.Module
	graph  *analysis.CallGraph
	hot    []bool   // by node: it may be called many times
	sites  []int    // by node: the calls of it, not counting what the nested steps do to them
	shapes []*shape // by node, on demand, once its body is final
}

func inlineAll(m *pass.Module) (changed bool) {
	graph := m.CallGraph()
	in := inliner{m: m, graph: graph, sites: make([]int, len(graph.Nodes)), shapes: make([]*shape, len(graph.Nodes))}
	for _, node := range graph.Nodes {
		in.sites[node.Index] = len(node.Sites)
		if node.Recursive {
			m.Refuse(node.Func, "it is recursive")
		}
	}
	if !slices.ContainsFunc(graph.Nodes, in.isInlinable) {
		return false
	}
	in.hot = findHot(graph)
	for _, level := range levels(graph) {
		var grown []*ir.Func
		for _, node := range level {
			if in.inlineInto(node) {
				changed = true
				if in.isInlinable(node) && in.sites[node.Index] > 1 {
					grown = append(grown, node.Func)
				}
			}
		}
		if len(grown) > 0 {
			m.RunNested(grown...)
		}
	}
	if changed {
		removeUnusedSymbols(m, analysis.NewCallGraph(m.Module))
	}
	return changed
}

// levels groups the functions so that each comes after its callees, except within cycles.
func levels(graph *analysis.CallGraph) (levels [][]*analysis.CallNode) {
	heights := make([]int, len(graph.Components))
	for i, component := range graph.Components {
		for _, node := range component {
			for _, callee := range node.Callees {
				if callee.Component != i {
					heights[i] = max(heights[i], heights[callee.Component]+1)
				}
			}
		}
		if heights[i] == len(levels) {
			levels = append(levels, nil)
		}
		levels[heights[i]] = append(levels[heights[i]], component...)
	}
	return levels
}

func (in *inliner) isInlinable(node *analysis.CallNode) bool {
	return hasKnownBody(node.Func) && !node.Recursive && in.sites[node.Index] > 0
}

func (in *inliner) shape(node *analysis.CallNode) *shape {
	if in.shapes[node.Index] == nil {
		in.shapes[node.Index] = measure(node.Func)
	}
	return in.shapes[node.Index]
}

// site is a call that might be inlined.
type site struct {
	call   *ir.Value
	callee *analysis.CallNode
	loop   *analysis.Loop
	depth  int
	chosen bool
}

func (in *inliner) findSites(caller *analysis.CallNode) (sites []*site) {
	facts := analysis.NewCache(caller.Func, nil)
	for call := range caller.Func.Values() {
		if call.Op != ir.OpCall {
			continue
		}
		if callee := in.graph.Node(call.Sym); in.isInlinable(callee) {
			s := &site{call: call, callee: callee, loop: loopAround(call, facts)}
			if s.loop != nil {
				s.depth = s.loop.Depth
			}
			sites = append(sites, s)
		}
	}
	return sites
}

func (in *inliner) inlineInto(caller *analysis.CallNode) (changed bool) {
	if !slices.ContainsFunc(caller.Callees, in.isInlinable) {
		return false
	}
	sites := in.findSites(caller)
	if slices.ContainsFunc(sites, in.isCostlyReadOnlyCall) {
		// Optimize the caller first: the call can be merged with an equal one, hoisted or dropped, but its inlined loop cannot.
		changed = in.m.RunNested(caller.Func)
		sites = in.findSites(caller)
	}
	size := caller.Func.Size()
	byDepth := slices.Clone(sites)
	slices.SortStableFunc(byDepth, func(a, b *site) int { return b.depth - a.depth })
	for _, s := range byDepth {
		if s.chosen = in.pays(s, caller, size) && in.m.Grow(s.call, in.shape(s.callee).size); s.chosen {
			size += in.shape(s.callee).size
		}
	}
	// Going backward, splitting a block moves each instruction once.
	for _, s := range slices.Backward(sites) {
		if s.chosen {
			in.m.Accept(s.call, "inline it")
			inlineCall(s.call, s.callee.Func)
			in.countCopy(s.callee)
			changed = true
		}
	}
	return changed
}

// isCostlyReadOnlyCall reports whether s is in a loop and computes, with a loop of its own, nothing but its result.
func (in *inliner) isCostlyReadOnlyCall(s *site) bool {
	return s.loop != nil && in.shape(s.callee).hasCycle && in.m.Program().Summary(s.call.Sym).ReadOnly()
}

// countCopy accounts for one call of callee having become a copy of its body.
func (in *inliner) countCopy(callee *analysis.CallNode) {
	if in.sites[callee.Index]--; in.sites[callee.Index] == 0 && !callee.Open {
		return // its calls have only moved
	}
	for v := range callee.Func.Values() {
		if v.Op == ir.OpCall {
			in.sites[in.graph.Node(v.Sym).Index]++
		}
	}
}

func (in *inliner) pays(s *site, caller *analysis.CallNode, callerSize int) bool {
	hot := s.loop != nil || in.hot[caller.Index]
	// One call costs little compared with the callee's loop, and a separate callee can be cached.
	if !hot && in.shape(s.callee).hasCycle {
		return in.m.Refuse(s.call, "the callee has a loop, and the call runs once")
	}
	callee := in.shape(s.callee)
	if callee.frame > maxFrame || caller.Reentrant && callee.frame > maxRecursiveFrame {
		return in.m.Refuse(s.call, "the callee's arrays would add %d bytes to the frame", int(callee.frame))
	}
	if callee.size <= tinyCallee+len(s.call.Args) && !callee.hasCycle {
		return callerSize < tinyCallerLimit || in.m.Refuse(s.call, "the caller has over %d instructions", tinyCallerLimit)
	}
	callerLimit, limit := coldCallerLimit, coldCallee
	if hot {
		callerLimit = in.m.Target.Tuning.CodeCapacity() / 2 // which leaves room for unrolling
	}
	calledOnce := in.sites[s.callee.Index] == 1 && !s.callee.Open
	switch {
	case calledOnce && s.loop != nil && callerSize <= hotCallee+len(s.call.Args):
		return true // the result is hardly larger than the callee was
	case callerSize+callee.size > callerLimit:
		return in.m.Refuse(s.call, "the caller would have %d instructions, over the limit of %d", callerSize+callee.size, callerLimit)
	case calledOnce:
		// Along a chain of thin wrappers, one large body would be copied again and again.
		return callee.size <= coldCallee+wrapperRatio*callerSize || s.loop != nil || len(caller.Sites) == 0 ||
			in.m.Refuse(s.call, "the caller is a thin wrapper around a large callee")
	case hot && !callee.hasCycle:
		limit = hotCallee
	case hot:
		limit = hotCalleeWithLoop
	}
	for _, arg := range s.call.Args {
		if arg.IsConst() {
			limit += constantArgBonus
		}
	}
	if callee.size > limit {
		return in.m.Refuse(s.call, "the callee has %d instructions, over the limit of %d", callee.size, limit)
	}
	return !callee.hasCycle || !hasNestedLoops(s.callee.Func) || in.m.Refuse(s.call, "the callee has nested loops, and other callers")
}
