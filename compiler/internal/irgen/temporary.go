package irgen

import (
	"strconv"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// How many bytes of a frame may be temporaries. The others are in static memory or, if a second
// call of the function could need them at the same time, on the heap. So they never overflow the stack.
const (
	maxFrameTemporaries     = 4 << 10
	maxRecursiveTemporaries = 256
)

// temporaries is the memory of one function for tensors that are in no variable.
type temporaries struct {
	unused     map[string][]*array // by type, which each keeps for the sake of the optimizer
	frameBytes int64
	statics    int
}

// temporary returns memory that is the caller's until it is released.
func (f *function) temporary(t sema.Type, at syntax.Any) *array {
	key := t.String()
	if last := len(f.unused[key]) - 1; last >= 0 {
		a := f.unused[key][last]
		f.unused[key] = f.unused[key][:last]
		return a
	}
	size, a := t.Size(), &array{Type: t}
	isRecursive, frameLimit := f.reentry.IsPossible(f.definition), int64(maxFrameTemporaries)
	if isRecursive {
		frameLimit = maxRecursiveTemporaries
	}
	switch {
	case f.frameBytes+size <= frameLimit:
		a.address = f.fn.NewAlloca(size)
		f.frameBytes += size
	case isRecursive:
		a.address = f.callLibrary("malloc", ir.Ptr, f.fn.Const(ir.I64, size), at)
	default:
		global := &ir.Global{Name: f.fn.Name + "..temporary" + strconv.Itoa(f.statics), Size: size, Align: 8}
		f.module.AddGlobal(global)
		a.address = f.fn.Global(global.Name)
		f.statics++
	}
	return a
}

// release ends the use of an array, if it is a temporary.
func (f *function) release(a *array, at syntax.Any) {
	switch {
	case a.root != nil:
	case a.address.Op == ir.OpCall:
		f.callLibrary("free", ir.Void, a.address, at)
	case f.unused == nil:
		f.unused = map[string][]*array{a.String(): {a}}
	default:
		f.unused[a.String()] = append(f.unused[a.String()], a)
	}
}

func (f *function) callLibrary(name string, result ir.Type, argument *ir.Value, at syntax.Any) *ir.Value {
	if !f.module.Has(name) {
		declaration := ir.NewFunc(name, ir.External, result)
		declaration.AddParam(argument.Type)
		f.module.AddFunc(declaration)
	}
	return f.at(at).Call(name, result, argument)
}
