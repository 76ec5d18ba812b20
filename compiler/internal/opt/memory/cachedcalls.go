package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// CachedCalls handles a costly call that only reads, in a loop that changes none
// of its arguments, but which cannot be hoisted: it does not always run, or what
// it reads is sometimes written. The call is made again only after such a write.
var CachedCalls = &pass.Pass{
	Name:   "cached-calls",
	Doc:    "repeat a read-only call in a loop only when its memory may have changed",
	OnFunc: cacheCalls,
}

const (
	maxCachedCalls  = 16 // examined in one function
	maxCallWriters  = 8
	maxCachingLoops = 8 // around one call
)

// cachedCall is a call whose result stays valid but for some instructions.
type cachedCall struct {
	call *ir.Value
	// invalidators are the writers in the loop, and the jumps into it.
	invalidators []*ir.Value
}

func cacheCalls(f *pass.Func) bool {
	var cached []cachedCall
	examined := 0
	for _, call := range findMemoryOps(f.Facts) {
		if call.Op != ir.OpCall || call.NumUses() == 0 || examined == maxCachedCalls || isGuardedByFlag(call.Block) {
			continue
		}
		if summary := f.Facts.Program.Summary(call.Sym); summary.ReadOnly() && summary.Iterates() {
			examined++
			if invalidators := findInvalidators(f.Facts, call); invalidators != nil {
				cached = append(cached, cachedCall{call, invalidators})
			}
		}
	}
	for _, c := range cached {
		c.guard(f.Func)
	}
	return len(cached) > 0 && promoteAllocas(f.Facts)
}

// isGuardedByFlag reports whether b looks as this pass leaves the block of a call.
func isGuardedByFlag(b *ir.Block) bool {
	return len(b.Preds) == 1 && b.Preds[0].Last().Op == ir.OpBranch && b.Preds[0].Last().Args[0].Op == ir.OpPhi
}

// findInvalidators serves the outermost loop that may leave the result of call valid for a whole iteration.
func findInvalidators(facts *analysis.Cache, call *ir.Value) (invalidators []*ir.Value) {
	dom, memory := facts.Dominators(), facts.Memory()
	innermost := facts.Loops().Of(call.Block)
	for loop := innermost; loop != nil && innermost.Depth-loop.Depth < maxCachingLoops; loop = loop.Parent {
		if slices.ContainsFunc(call.Args, loop.Defines) {
			break
		}
		var found []*ir.Value
		for _, b := range loop.Blocks {
			for v := range b.Values() {
				if !memory.MayChangeResult(v, call) {
					continue
				}
				if len(found) == maxCallWriters || dom.Dominates(b, call.Block) || loop.Latch() != nil && dom.Dominates(b, loop.Latch()) {
					return invalidators
				}
				found = append(found, v)
			}
		}
		for _, pred := range loop.Header.Preds {
			if !loop.Contains(pred) {
				found = append(found, pred.Last())
			}
		}
		invalidators = found
	}
	return invalidators
}

func (c cachedCall) guard(f *ir.Func) {
	valid, result := f.NewAlloca(ir.I1.Size()), f.NewAlloca(c.call.Type.Size())
	for _, v := range c.invalidators {
		ir.Before(v).Store(valid, f.Bool(false), 0)
	}
	head := c.call.Block
	compute := c.call.SplitBefore()
	rest := c.call.Next().SplitBefore()
	c.call.ReplaceUses(ir.Before(rest.First()).Load(c.call.Type, result, 0))
	ir.Before(compute.Last()).Store(result, c.call, 0)
	ir.Before(rest.First()).Store(valid, f.Bool(true), 0)
	head.AddBranch(ir.Before(head.Last()).Load(ir.I1, valid, 0), rest)
}
