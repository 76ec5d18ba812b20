package memory

import (
	"cmp"
	"fmt"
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

// Limits on the bytes that the pass adds to the executable.
const (
	maxTableZeros = 1 << 14 // of one array
	maxGrowth     = 1 << 22 // of all, beyond one more copy of the data that the module has
)

func hoistConstantLocals(m *pass.Module) (changed bool) {
	budget := int64(maxGrowth)
	for _, g := range m.Globals {
		budget += g.Size - countZeros(g.Data, g.Size)
	}
	for _, f := range m.Funcs {
		if !f.HasBody() || !hasAlloca(f) {
			continue
		}
		count := 0
		for _, array := range findLocalArrays(f, m.Program()) {
			size := array.alloca.Aux
			writes := array.constantWrites(m.Program())
			if writes == nil || size > maxTableZeros+writtenBytes(writes) || size > budget {
				continue
			}
			budget -= size
			data := dataOf(writes)
			if countZeros(data, size) > maxTableZeros {
				continue
			}
			for m.Has(tableName(f, count)) {
				count++
			}
			table := &ir.Global{Name: tableName(f, count), Size: size, Align: 8, ReadOnly: true, Data: data}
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

// constantWrite puts data, whose offsets count from start, in the bytes from start to end.
type constantWrite struct {
	start, end int64
	data       []ir.Datum
}

// constantWrites returns the array's writes by offset, if they are one run of constant stores and copies that do
// not overlap, after at most one memset to zero; otherwise nil. A read before them is undefined anyway.
func (a *localArray) constantWrites(program *analysis.Program) []constantWrite {
	if !a.readOnly || len(a.writes) == 0 {
		return nil
	}
	isWrite := map[*ir.Value]bool{}
	for _, write := range a.writes {
		isWrite[write] = true
	}
	run := initializerRun(a.writes[0], isWrite)
	writes := make([]constantWrite, len(run))
	for i, write := range run {
		base, offset := analysis.SplitOffset(write.Args[0])
		switch value, table := write.Args[1], copiedConstant(write, program); {
		case base != a.alloca || offset < 0 || offset > a.alloca.Aux:
			return nil
		case table != nil:
			writes[i] = constantWrite{offset, offset + table.Size, table.Data}
		case write.Op == ir.OpStore && value.IsConst():
			writes[i] = constantWrite{offset, offset + value.Type.Size(), []ir.Datum{{Type: value.Type, Bits: value.Aux}}}
		case i > 0 || write.Op != ir.OpMemset || !value.IsInt(0):
			return nil
		}
	}
	slices.SortStableFunc(writes, func(x, y constantWrite) int { return cmp.Compare(x.start, y.start) })
	end := int64(0)
	for _, write := range writes {
		if write.start < end || write.end > a.alloca.Aux {
			return nil
		}
		end = write.end
	}
	if len(run) < len(a.writes) {
		return nil
	}
	return writes
}

func writtenBytes(writes []constantWrite) (bytes int64) {
	for _, write := range writes {
		bytes += write.end - write.start
	}
	return bytes
}

func dataOf(writes []constantWrite) (data []ir.Datum) {
	for _, write := range writes {
		data = slices.Grow(data, len(write.data))
		for _, datum := range write.data {
			datum.Offset += write.start
			data = append(data, datum)
		}
	}
	return data
}

// countZeros returns how many of an object's bytes its data leaves out.
func countZeros(data []ir.Datum, size int64) int64 {
	for _, datum := range data {
		size -= datum.Type.Size()
	}
	return size
}

// copiedConstant returns the constant global of which v is a plain memcpy, from start to end, or nil.
func copiedConstant(v *ir.Value, program *analysis.Program) *ir.Global {
	if v.Op != ir.OpMemcpy || v.Flags&ir.Volatile != 0 || v.Args[1].Op != ir.OpGlobal {
		return nil
	}
	if g := program.Constant(v.Args[1].Sym); g != nil && v.Args[2].IsInt(g.Size) {
		return g
	}
	return nil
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
