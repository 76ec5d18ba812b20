package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// maxLength bounds sizes, offsets and scales, so that the product of two fits 64 bits.
const maxLength = 1<<31 - 1

// family is some arrays, all the pointers into them, and all that is done through those.
type family struct {
	globals []*ir.Global
	locals  []*ir.Value

	pointers  []*pointer
	accesses  []*ir.Value // loads and stores
	blocks    []ir.Use    // the pointer operands of fills and copies, whose lengths are constants
	transfers []ir.Use    // the array arguments of runtime functions

	element ir.Type // of all the accesses
	opening string  // why the layout cannot change, or empty
}

// pointer is a value that leads into the arrays of a family.
type pointer struct {
	*ir.Value
	function *ir.Func
	family   *family
	derived  []*pointer // by an index, a phi, a select or a call
}

func isRoot(v *ir.Value) bool { return v.Op == ir.OpGlobal || v.Op == ir.OpAlloca }

// constantOffset returns the bytes that v adds to its base, if it is a constant index.
func constantOffset(v *ir.Value) (int64, bool) {
	if v.Op != ir.OpIndex || !v.Args[1].IsConst() {
		return 0, false
	}
	return v.Args[1].Aux * v.Aux, true
}

func isSubscript(v *ir.Value) bool { return v.Op == ir.OpIndex && !v.Args[1].IsConst() }

func blockLength(block *ir.Value) int64 { return block.Args[2].Aux }

// familyOf returns the family of a pointer in a function.
func (p *program) familyOf(function *ir.Func, v *ir.Value) *family {
	if known := p.pointers[v]; known != nil {
		return known.family
	}
	f := &family{}
	p.add(f, function, v)
	named := map[string]bool{}
	for i := 0; i < len(f.pointers); i++ {
		p.addSources(f.pointers[i], named)
		for _, use := range f.pointers[i].Uses() {
			p.addUse(f.pointers[i], use)
		}
	}
	if f.opening == "" && !f.keepsToElements() {
		f.opening = "its array is not used as elements of one type"
	}
	return f
}

func (p *program) add(f *family, function *ir.Func, v *ir.Value) *pointer {
	if p.pointers[v] == nil {
		p.pointers[v] = &pointer{Value: v, function: function, family: f}
		f.pointers = append(f.pointers, p.pointers[v])
	}
	return p.pointers[v]
}

const (
	seenOutside   = "code outside the module may see its array"
	seenByRuntime = "a runtime function sees the layout of its array"
)

// addSources adds the pointers that the value of to comes from.
func (p *program) addSources(to *pointer, named map[string]bool) {
	f := to.family
	switch to.Op {
	case ir.OpUndef:
	case ir.OpAlloca:
		f.locals = append(f.locals, to.Value)
	case ir.OpIndex, ir.OpPhi, ir.OpSelect:
		for _, arg := range to.Args {
			if arg.Type == ir.Ptr {
				p.add(f, to.function, arg)
			}
		}
	case ir.OpParam:
		node := p.graph.Node(to.function.Name)
		if node.Open {
			f.opening = seenOutside
		}
		for _, call := range node.Sites {
			p.add(f, call.Block.Func, call.Args[to.Aux])
		}
	case ir.OpGlobal:
		if named[to.Sym] {
			return
		}
		named[to.Sym] = true
		if p.Program().GlobalAccess(to.Sym)&analysis.Capture != 0 {
			f.opening = seenOutside
		} else {
			f.globals = append(f.globals, p.Global(to.Sym))
		}
		for _, leaf := range p.leaves[to.Sym] {
			p.add(f, leaf.Uses()[0].User.Block.Func, leaf)
		}
	default:
		f.opening = "its array is mixed with a pointer of unknown origin"
	}
}

func (p *program) addUse(from *pointer, use ir.Use) {
	f, v := from.family, use.User
	switch {
	case v.Flags&(ir.Volatile|ir.Variadic) != 0:
		f.opening = seenOutside
	case v.Op == ir.OpIndex, v.Op == ir.OpPhi, v.Op == ir.OpSelect:
		from.derived = append(from.derived, p.add(f, from.function, v))
	case v.Op == ir.OpLoad, v.Op == ir.OpStore && use.Index == 0:
		f.accesses = append(f.accesses, v)
	case v.Op == ir.OpMemset, v.Op == ir.OpMemcpy, v.Op == ir.OpMemmove:
		f.blocks = append(f.blocks, use)
		if v.Op != ir.OpMemset && p.joinsCopies {
			p.add(f, from.function, v.Args[1-use.Index])
		}
	case v.Op == ir.OpCall && p.Func(v.Sym).HasBody():
		callee := p.Func(v.Sym)
		from.derived = append(from.derived, p.add(f, callee, callee.Params[use.Index]))
	case v.Op == ir.OpCall && p.Func(v.Sym).Linkage != ir.Weak && isTransfer(v):
		f.transfers = append(f.transfers, use)
	default:
		f.opening = "the address of its array is used as a value"
	}
}

// isTransfer reports whether a call is of a runtime function that reads an array, and returns
// the number of elements, or of one that prints as many elements as its first argument says.
func isTransfer(call *ir.Value) bool {
	builtin := lang.FindRuntime(call.Sym)
	if builtin == nil || !builtin.Builtin || builtin.Variadic {
		return false
	}
	if builtin.WritesArray {
		return call.Type == ir.I32
	}
	return len(call.Args) == 2 && call.Args[0].Type == ir.I32
}

func isInput(transfer ir.Use) bool { return lang.FindRuntime(transfer.User.Sym).WritesArray }

// keepsToElements finds the type of the elements, and reports whether nothing takes one apart.
func (f *family) keepsToElements() bool {
	if len(f.accesses) == 0 {
		return false
	}
	f.element = analysis.AccessType(f.accesses[0])
	size := f.element.Size()
	fits := func(bytes int64) bool { return bytes%size == 0 && analysis.Magnitude(bytes) <= maxLength }
	for _, p := range f.pointers {
		if bytes, ok := constantOffset(p.Value); ok && !fits(bytes) || isSubscript(p.Value) && (p.Aux <= 0 || !fits(p.Aux) || p.Extent > maxLength) {
			return false
		}
	}
	for _, g := range f.globals {
		if slices.ContainsFunc(g.Data, func(d ir.Datum) bool { return d.Type != f.element || !fits(d.Offset) }) {
			return false
		}
	}
	for _, block := range f.blocks {
		if length, ok := block.User.Args[2].Int(); !ok || length <= 0 || !fits(length) {
			return false
		}
	}
	return f.element != ir.Ptr && (len(f.transfers) == 0 || size == ir.I32.Size()) &&
		!slices.ContainsFunc(f.sizes(), func(bytes int64) bool { return !fits(bytes) }) &&
		!slices.ContainsFunc(f.accesses, func(v *ir.Value) bool { return analysis.AccessType(v) != f.element })
}

// isClosed reports whether all that is done with the arrays is known. The family then has an access.
func (f *family) isClosed(remarks pass.Remarks) bool {
	return f.opening == "" || len(f.accesses) > 0 && remarks.Refuse(f.subject(), f.opening)
}

// subject returns the access that stands for the family in remarks.
func (f *family) subject() *ir.Value { return f.accesses[0] }

// sizes lists the bytes of each array.
func (f *family) sizes() (sizes []int64) {
	for _, g := range f.globals {
		sizes = append(sizes, g.Size)
	}
	for _, local := range f.locals {
		sizes = append(sizes, local.Aux)
	}
	return sizes
}

// nextScale returns the least scale of a subscript that exceeds so many bytes, or 0.
func (f *family) nextScale(above int64) (least int64) {
	for _, p := range f.pointers {
		if isSubscript(p.Value) && p.Aux > above && (least == 0 || p.Aux < least) {
			least = p.Aux
		}
	}
	return least
}
