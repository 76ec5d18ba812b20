package loop

import (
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
	varies := l.Tainted(l.Phis()...)
	if l.Has(func(v *ir.Value) bool { return v.Op == ir.OpBranch && v.Block != l.Latch() && varies[v] }) {
		return false
	}
	for _, write := range writes {
		if varies[write.Args[0]] || write.Op != ir.OpStore && varies[write.Args[2]] {
			return false
		}
		for _, read := range reads {
			if l.MayWriteInto(write, read) {
				return false
			}
		}
	}
	return true
}
