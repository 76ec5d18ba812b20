package memory

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ConstantLocals replaces a local array that is filled with constants, and then
// only read, by a read-only global.
var ConstantLocals = &pass.Pass{
	Name:     "constant-locals",
	Doc:      "turn local arrays that only hold constants into read-only data",
	OnModule: hoistConstantLocals,
}

// maxTableSize bounds the bytes, zeros included, that one array adds to the executable.
const maxTableSize = 1 << 14

func hoistConstantLocals(m *pass.Module) (changed bool) {
	for _, f := range m.Funcs {
		if !f.HasBody() || !hasAlloca(f) {
			continue
		}
		count := 0
		for _, array := range findLocalArrays(f, m.Program()) {
			data, ok := array.constantData()
			if !ok {
				continue
			}
			for m.Has(tableName(f, count)) {
				count++
			}
			table := &ir.Global{Name: tableName(f, count), Size: array.alloca.Aux, Align: 8, ReadOnly: true, Data: data}
			m.AddGlobal(table)
			for _, write := range array.writes {
				write.Remove()
			}
			array.alloca.ReplaceWith(f.Global(table.Name))
			changed = true
		}
	}
	return changed
}

func hasAlloca(f *ir.Func) bool {
	for v := range f.Entry().Values() {
		if v.Op == ir.OpAlloca {
			return true
		}
	}
	return false
}

func tableName(f *ir.Func, number int) string { return fmt.Sprintf("%s.constant%d", f.Name, number) }

// maxInitializerGap bounds the other instructions that may lie between two writes of an initializer.
const maxInitializerGap = 4

// constantData returns what the array holds, if its only writes are one run of
// constant stores, after at most one memset to zero. A read before them is undefined anyway.
func (a *localArray) constantData() ([]ir.Datum, bool) {
	if !a.readOnly || len(a.writes) == 0 || a.alloca.Aux > maxTableSize {
		return nil, false
	}
	writes := map[*ir.Value]bool{}
	for _, write := range a.writes {
		writes[write] = true
	}
	run := initializerRun(a.writes[0], writes)
	data := map[int64]ir.Datum{}
	for i, write := range run {
		base, offset := analysis.SplitOffset(write.Args[0])
		value := write.Args[1]
		if _, twice := data[offset]; twice || base != a.alloca || !value.IsConst() || offset < 0 || offset+value.Type.Size() > a.alloca.Aux {
			return nil, false
		}
		if write.Op == ir.OpStore {
			data[offset] = ir.Datum{Offset: offset, Type: value.Type, Bits: value.Aux}
		} else if i > 0 || value.Aux != 0 {
			return nil, false
		}
	}
	var sorted []ir.Datum
	end := int64(0)
	for _, offset := range slices.Sorted(maps.Keys(data)) {
		if offset < end {
			return nil, false
		}
		sorted, end = append(sorted, data[offset]), offset+data[offset].Type.Size()
	}
	return sorted, len(run) == len(a.writes)
}

// initializerRun returns, in order, the writes around one of them that only pure instructions separate.
func initializerRun(one *ir.Value, writes map[*ir.Value]bool) []*ir.Value {
	extend := func(step func(*ir.Value) *ir.Value) (found []*ir.Value) {
		for v, gap := step(one), 0; v != nil && gap <= maxInitializerGap && (writes[v] || v.Op.IsPure()); v = step(v) {
			if gap++; writes[v] {
				found, gap = append(found, v), 0
			}
		}
		return found
	}
	before := extend((*ir.Value).Prev)
	slices.Reverse(before)
	return slices.Concat(before, []*ir.Value{one}, extend((*ir.Value).Next))
}
