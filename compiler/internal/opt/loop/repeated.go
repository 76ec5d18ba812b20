package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// writesAreRepeated reports whether each iteration of l writes the same places,
// and reads nothing that an earlier iteration wrote.
func writesAreRepeated(l *form.Loop) bool {
	var writes, reads []*ir.Value
	for v := range l.Values() {
		if l.Memory.Writes(v) {
			writes = append(writes, v)
		}
		if l.Memory.Reads(v) {
			reads = append(reads, v)
		}
	}
	if len(writes) == 0 {
		return true
	}
	if len(writes)*len(reads) > conflictFuel {
		return false
	}
	varies := l.ForwardSlice(l.Phis()...)
	if l.Has(func(v *ir.Value) bool { return v.Op == ir.OpBranch && v.Block != l.Latch() && varies[v] }) {
		return false
	}
	storesVary := slices.ContainsFunc(writes, func(write *ir.Value) bool { return varies[write] })
	for _, write := range writes {
		if varies[write.Args[0]] || write.Op != ir.OpStore && varies[write.Args[2]] {
			return false
		}
	}
	for _, read := range reads {
		if !slices.ContainsFunc(writes, func(write *ir.Value) bool { return l.MayWriteInto(write, read) }) {
			continue
		}
		// Through memory, a value that varies could reach an address or a branch.
		if storesVary || read.Op != ir.OpLoad || !slices.ContainsFunc(writes, func(write *ir.Value) bool { return initializes(l, write, read) }) {
			return false
		}
	}
	return true
}

// initializes reports whether, in each iteration of l, write has set all that load reads by the time that it does.
func initializes(l *form.Loop, write, load *ir.Value) bool {
	if write.Op != ir.OpStore {
		object := l.Memory.Root(load.Args[0])
		return write.Args[0] == object && (object.Op == ir.OpAlloca || object.Op == ir.OpGlobal) &&
			write.Args[2].IsInt(l.Memory.ObjectSize(object)) && write.Block != load.Block && l.Dom.Dominates(write.Block, load.Block)
	}
	set, read := l.Scev.Address(write.Args[0], write.Block), l.Scev.Address(load.Args[0], load.Block)
	if set.Base != read.Base || l.Defines(set.Base) || set.Offset != read.Offset || len(set.Subscripts) != len(read.Subscripts) ||
		analysis.AccessType(write) != load.Type {
		return false
	}
	// Each loop around the store must sweep one of its subscripts over all that the load's can be.
	reader := l.Forest.Of(load.Block)
	swept, b := 0, write.Block
	for ; !l.Owns(b); b, swept = l.Forest.Of(b).Preheader(), swept+1 {
		sweep := l.With(l.Forest.Of(b))
		c := sweep.SoleCounter()
		if c == nil || c.Step != 1 || !c.Finite || c.Pred == ir.NE || sweep.Defines(load) || !l.Dom.Dominates(b, c.Exiting) ||
			c.Start.Mentions(l.Defines) || c.Limit.Mentions(l.Defines) || !c.Guarded {
			return false
		}
		at := slices.IndexFunc(set.Subscripts, func(s analysis.Subscript) bool { return s.Poly.Equal(l.Scev.Poly(c.Tested).Plus(-1)) })
		if at < 0 || set.Subscripts[at].Scale != read.Subscripts[at].Scale || read.Subscripts[at].Poly.Type != ir.I32 {
			return false
		}
		if p := read.Subscripts[at].Poly; !l.Scev.Holds(ir.SGE, p, c.Start.Plus(-1), reader) || !l.Scev.Holds(c.Pred, p, c.Limit, reader) {
			return false
		}
	}
	return swept > 0 && swept == len(set.Subscripts) && b != load.Block && l.Dom.Dominates(b, load.Block)
}
