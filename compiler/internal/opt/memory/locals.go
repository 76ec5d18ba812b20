package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// SinkInitializers moves the writes that fill a local array down to where the
// array is used, so that a path that returns early does without them.
var SinkInitializers = &pass.Pass{
	Name:         "sink-initializers",
	Doc:          "fill a local array only on the paths that use it",
	PreservesCFG: true,
	OnFunc:       sinkInitializers,
}

// localArray is an alloca that does not escape, and all that is done with it.
type localArray struct {
	alloca *ir.Value
	writes []*ir.Value // the plain stores, the memsets and the copies of constants
	others []*ir.Value
	// readOnly says that its other uses only read it.
	readOnly bool
}

// findLocalArrays lists the allocas of f whose addresses are only indexed and accessed.
func findLocalArrays(f *ir.Func, program *analysis.Program) (arrays []*localArray) {
	for v := range f.Entry().Values() {
		if v.Op != ir.OpAlloca {
			continue
		}
		if array := (&localArray{alloca: v, readOnly: true}); array.findUses(program) {
			arrays = append(arrays, array)
		}
	}
	return arrays
}

func (a *localArray) findUses(program *analysis.Program) bool {
	for addresses := []*ir.Value{a.alloca}; len(addresses) > 0; addresses = addresses[1:] {
		for _, use := range addresses[0].Uses() {
			v := use.User
			switch access := program.OperandAccess(v, use.Index); {
			case v.Op == ir.OpIndex:
				addresses = append(addresses, v)
			case access&analysis.Capture != 0 || access == 0 && v.Op != ir.OpCall:
				return false
			case v.Op == ir.OpStore || v.Op == ir.OpMemset || copiedConstant(v, program) != nil:
				a.writes = append(a.writes, v)
			default:
				a.others, a.readOnly = append(a.others, v), a.readOnly && access&analysis.Write == 0
			}
		}
	}
	return true
}

func sinkInitializers(f *pass.Func) (changed bool) {
	if len(f.Entry().Succs) < 2 {
		return false
	}
	targets := map[*ir.Value]*ir.Block{}
	for _, array := range findLocalArrays(f.Func, f.Facts.Program) {
		if target := array.firstUse(f.Facts); target != nil {
			for _, write := range array.writes {
				targets[write] = target
			}
		}
	}
	if len(targets) == 0 {
		return false
	}
	for v := range f.Entry().Backward() {
		if target := targets[v]; target != nil {
			v.MoveBefore(target.FirstNonPhi())
			changed = true
		}
	}
	return changed
}

// firstUse returns the latest block, ahead of any join, that comes before every
// access but the writes in the entry block, or nil if that gains nothing.
func (a *localArray) firstUse(facts *analysis.Cache) (first *ir.Block) {
	entry := facts.Func.Entry()
	inEntry := func(v *ir.Value) bool { return v.Block == entry }
	if !slices.ContainsFunc(a.writes, inEntry) || slices.ContainsFunc(a.others, inEntry) {
		return nil
	}
	dom := facts.Dominators()
	for _, v := range slices.Concat(a.others, a.writes) {
		if first == nil && !inEntry(v) {
			first = v.Block
		} else if !inEntry(v) {
			first = dom.Common(first, v.Block)
		}
	}
	// A block that the entry reaches through blocks with one predecessor each is on no cycle.
	target := entry
	for b := first; b != nil && b != entry; b = dom.Idom(b) {
		if len(b.Preds) > 1 {
			target = entry
		} else if target == entry {
			target = b
		}
	}
	if target == entry {
		return nil
	}
	return target
}
