package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// RedundantCalls gives a call that only reads the result of an equal, earlier
// one, if nothing between them writes what it reads.
var RedundantCalls = &pass.Pass{
	Name:         "redundant-calls",
	Doc:          "reuse the results of calls that only read memory",
	PreservesCFG: true,
	OnFunc:       removeRedundantCalls,
}

const (
	// maxEarlierCalls is how many calls that begin alike are compared with a new one.
	maxEarlierCalls = 8
	// stepsBetweenCalls bounds, for one function, the instructions searched for writes.
	stepsBetweenCalls = 100000
)

type callKey struct {
	callee      string
	first, last *ir.Value
}

func removeRedundantCalls(f *pass.Func) (changed bool) {
	isReadOnlyCall := func(v *ir.Value) bool { return v.Op == ir.OpCall && f.Facts.Program.Summary(v.Sym).ReadOnly() }
	if !slices.ContainsFunc(findMemoryOps(f.Facts), isReadOnlyCall) {
		return false
	}
	earlier := map[callKey][]*ir.Value{}
	budget := stepsBetweenCalls
	for _, b := range f.Facts.Order() {
		for call := range b.Values() {
			if !isReadOnlyCall(call) {
				continue
			}
			key := callKey{callee: call.Sym}
			if len(call.Args) > 0 {
				key.first, key.last = call.Args[0], call.Args[len(call.Args)-1]
			}
			alike := earlier[key]
			alike = alike[max(len(alike)-maxEarlierCalls, 0):]
			i := slices.IndexFunc(alike, func(other *ir.Value) bool {
				return other.Type == call.Type && slices.Equal(other.Args, call.Args) &&
					f.Facts.Dominators().Dominates(other.Block, b) && resultIsUnchanged(f, other, call, &budget)
			})
			if i < 0 {
				earlier[key] = append(alike, call)
				continue
			}
			call.ReplaceWith(alike[i])
			changed = true
		}
	}
	return changed
}

// resultIsUnchanged reports whether no path from first to call, which it dominates, changes what call reads.
func resultIsUnchanged(f *pass.Func, first, call *ir.Value, budget *int) bool {
	memory := f.Facts.Memory()
	if !memory.Reads(call) {
		return true
	}
	queued := map[*ir.Block]bool{}
	for work := []*ir.Value{call}; len(work) > 0; work = work[1:] {
		v := work[0]
		for ; v != nil && v != first; v = v.Prev() {
			if *budget--; *budget < 0 || memory.MayChangeResult(v, call) {
				return false
			}
		}
		for _, pred := range work[0].Block.Preds {
			if v == nil && !queued[pred] {
				queued[pred] = true
				work = append(work, pred.Last())
			}
		}
	}
	return true
}
