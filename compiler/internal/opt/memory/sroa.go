package memory

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// SROA splits an object that is only accessed at constant offsets into scalars,
// and makes those SSA values. Besides allocas it takes the globals that only main can see.
var SROA = &pass.Pass{
	Name:         "sroa",
	Doc:          "turn small local arrays, and globals that only main uses, into SSA values",
	PreservesCFG: true,
	OnFunc:       splitObjects,
}

const (
	// maxFields bounds the values that one object becomes; far more than there are registers gains nothing.
	maxFields = 128
	// maxCallChecks bounds the pairs of a global and a call that are examined.
	maxCallChecks = 100000
)

// fieldAccess is a load, store or memset at a constant offset in an object.
type fieldAccess struct {
	*ir.Value
	field
}

type field struct {
	offset int64
	typ    ir.Type
}

// splitObject is an object and all its uses.
type splitObject struct {
	root              *ir.Value
	addresses         []*ir.Value
	accesses, memsets []fieldAccess
	fields            []field // in order
}

func splitObjects(f *pass.Func) bool {
	var objects []*splitObject
	for _, root := range privateObjects(f) {
		if object := findFields(root, f.Facts.Memory().ObjectSize(root)); object != nil {
			objects = append(objects, object)
		}
	}
	changed := false
	for _, object := range objects {
		changed = object.split(f) || changed
	}
	if changed {
		promoteAllocas(f.Facts)
	}
	return changed
}

// privateObjects lists the objects that no code sees but f's own instructions.
func privateObjects(f *pass.Func) (roots []*ir.Value) {
	ops := findMemoryOps(f.Facts)
	for _, v := range ops {
		if v.Op == ir.OpAlloca {
			roots = append(roots, v)
		}
	}
	if !f.Facts.Program.IsEntry(f.Func) {
		return roots
	}
	memory := f.Facts.Memory()
	var globals, calls []*ir.Value
	seen := map[*ir.Value]bool{}
	for _, v := range ops {
		if v.Op == ir.OpLoad || isWrite(v) {
			if base, _ := analysis.SplitOffset(v.Args[0]); base.Op == ir.OpGlobal && !seen[base] {
				if seen[base] = true; memory.ObjectAccess(base)&analysis.Capture == 0 {
					globals = append(globals, base)
				}
			}
		} else if memory.Reads(v) || memory.Writes(v) {
			calls = append(calls, v)
		}
	}
	for _, global := range globals[:min(len(globals), maxCallChecks/(len(calls)+1))] {
		l := memory.LocationAt(global, analysis.AnySize)
		if !slices.ContainsFunc(calls, func(call *ir.Value) bool { return memory.MayRead(call, &l) || memory.MayWrite(call, &l) }) {
			roots = append(roots, global)
		}
	}
	return roots
}

// findFields returns how root divides into scalars, or nil if it does not.
func findFields(root *ir.Value, size int64) *splitObject {
	object := &splitObject{root: root, addresses: []*ir.Value{root}}
	offsets := []int64{0}
	for i := 0; i < len(object.addresses); i++ {
		offset := offsets[i]
		for _, use := range object.addresses[i].Uses() {
			v := use.User
			t, isAccess := accessType(use)
			switch {
			case isAccess && 0 <= offset && offset <= size-t.Size():
				object.accesses = append(object.accesses, fieldAccess{v, field{offset, t}})
				object.fields = append(object.fields, field{offset, t})
			case v.Op == ir.OpIndex && v.Args[1].IsConst():
				object.addresses, offsets = append(object.addresses, v), append(offsets, offset+v.Args[1].Aux*v.Aux)
			case isPlain(v, ir.OpMemset) && v.Args[1].IsConst() && v.Args[2].IsConst():
				object.memsets = append(object.memsets, fieldAccess{v, field{offset: offset}})
			default:
				return nil
			}
		}
	}
	slices.SortFunc(object.fields, func(a, b field) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.typ, b.typ)) })
	if object.fields = slices.Compact(object.fields); len(object.fields) > maxFields || !object.fieldsAreDisjoint() {
		return nil
	}
	return object
}

// fieldsAreDisjoint reports whether no field overlaps another, or a part of a memset's bounds.
func (o *splitObject) fieldsAreDisjoint() bool {
	for i, field := range o.fields {
		end := field.offset + field.typ.Size()
		if i+1 < len(o.fields) && end > o.fields[i+1].offset {
			return false
		}
		for _, memset := range o.memsets {
			for _, bound := range [...]int64{memset.offset, memset.offset + memset.Args[2].Aux} {
				if field.offset < bound && bound < end {
					return false
				}
			}
		}
	}
	return true
}

func (o *splitObject) split(f *pass.Func) bool {
	var initial []*ir.Value
	if o.root.Op == ir.OpGlobal {
		for _, field := range o.fields {
			bits, ok := analysis.InitialBits(f.Facts.Program.Global(o.root.Sym), field.offset, field.typ)
			if !ok {
				return false
			}
			initial = append(initial, f.Const(field.typ, bits))
		}
	}
	scalars := make(map[field]*ir.Value, len(o.fields))
	for i, field := range o.fields {
		scalar := f.NewAlloca(field.typ.Size())
		scalars[field] = scalar
		if initial != nil {
			ir.Before(scalar.Next()).Store(scalar, initial[i], 0)
		}
		for _, memset := range o.memsets {
			if memset.offset <= field.offset && field.offset < memset.offset+memset.Args[2].Aux {
				ir.Before(memset.Value).Store(scalar, f.Const(field.typ, analysis.FilledBits(field.typ, memset.Args[1].Aux)), 0)
			}
		}
	}
	for _, access := range o.accesses {
		access.SetArg(0, scalars[access.field])
	}
	for _, memset := range o.memsets {
		memset.Remove()
	}
	for _, address := range o.addresses {
		if address.Block != nil {
			address.Remove()
		}
	}
	return true
}
