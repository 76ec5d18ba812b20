package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// Access is a set of things that may be done with a pointer, or with one derived from it.
type Access uint8

// The kinds of access.
const (
	Read Access = 1 << iota
	Write
	Capture // the pointer is kept where analysis cannot follow it

	anyAccess = Read | Write | Capture
)

// pointerUses holds what one function does with each of its pointers.
type pointerUses struct {
	access []Access    // by value id
	roots  []*ir.Value // the accessed pointers that derive from no other
	work   []*ir.Value
	// opaque holds the inline assembly, volatile accesses and unreachable ends that the same walk met.
	opaque []*ir.Value
}

func (p *Program) findPointerUses(f *ir.Func) *pointerUses {
	uses := &pointerUses{access: make([]Access, f.NumValues())}
	for v := range f.Values() {
		if v.Op == ir.OpAsm || v.Op == ir.OpUnreachable || v.Flags&ir.Volatile != 0 {
			uses.opaque = append(uses.opaque, v)
		}
		for i, arg := range v.Args {
			if arg.Type == ir.Ptr {
				uses.mark(arg, p.OperandAccess(v, i))
			}
		}
	}
	return uses
}

// OperandAccess returns what v itself may do with its pointer operand i.
func (p *Program) OperandAccess(v *ir.Value, i int) Access {
	switch v.Op {
	case ir.OpIndex, ir.OpPhi, ir.OpSelect, ir.OpICmp:
		return 0
	case ir.OpCall:
		return p.Summary(v.Sym).paramAccess(i)
	case ir.OpLoad, ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		switch {
		case v.Flags&ir.Volatile != 0 || v.Op == ir.OpStore && i == 1:
			return anyAccess
		case v.Op == ir.OpLoad || i == 1:
			return Read
		}
		return Write
	}
	return anyAccess
}

// mark adds access to pointer and to all that it may derive from.
func (u *pointerUses) mark(pointer *ir.Value, access Access) {
	for u.work = append(u.work, pointer); len(u.work) > 0; {
		v := u.work[len(u.work)-1]
		u.work = u.work[:len(u.work)-1]
		before := u.access[v.ID]
		if before&access == access {
			continue
		}
		u.access[v.ID] |= access
		if sources := pointerSources(v); sources != nil {
			u.work = append(u.work, sources...)
		} else if before == 0 && v.Op != ir.OpUndef {
			u.roots = append(u.roots, v)
		}
	}
}

// pointerSources returns the pointers that v derives from, or nil for a root.
func pointerSources(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.OpIndex:
		return v.Args[:1]
	case ir.OpSelect:
		return v.Args[1:]
	case ir.OpPhi:
		return v.Args
	}
	return nil
}
