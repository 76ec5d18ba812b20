package analysis

import (
	"math"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// AnySize is the size of a Location that may be anywhere in its object, before its address too.
const AnySize = -1

// Location is a run of bytes in memory. Making one takes its address apart, so keep it for several queries.
type Location struct {
	Address *ir.Value // nil if no one value is the address
	Size    int64
	Type    ir.Type   // of a Typed access; otherwise Void
	Root    *ir.Value // see Memory.Root
	Form    AddressForm

	// The address is also Form.Base + phase + a multiple of stride.
	phase, stride int64
}

// AddressForm is an address as Base + Offset + the sum of Terms. Indices wrap,
// so that holds modulo 2^32, which is exact within any one object.
type AddressForm struct {
	Base   *ir.Value
	Offset int64
	Terms  [maxTerms]Term // in order of id, then empty ones
}

// Term is a multiple of an integer value.
type Term struct {
	Value *ir.Value
	Scale int64
}

const (
	maxTerms      = 4
	maxIndexDepth = 4
)

// AccessType returns the type that a load or a store moves.
func AccessType(access *ir.Value) ir.Type {
	if access.Op == ir.OpStore {
		return access.Args[1].Type
	}
	return access.Type
}

// Location returns what a load reads, or what a store, memset, memcpy or memmove writes.
func (m *Memory) Location(access *ir.Value) Location {
	if access.Op != ir.OpLoad && access.Op != ir.OpStore {
		return m.LocationAt(access.Args[0], blockLength(access))
	}
	t := AccessType(access)
	location := m.LocationAt(access.Args[0], t.Size())
	if access.Flags&ir.Typed != 0 {
		location.Type = t
	}
	return location
}

func blockLength(block *ir.Value) int64 {
	if length, ok := block.Args[2].Int(); ok && 0 <= length && length <= math.MaxInt32 {
		return length
	}
	return AnySize
}

// LocationAt returns the size bytes at address. The size may be AnySize.
func (m *Memory) LocationAt(address *ir.Value, size int64) Location {
	l := Location{Address: address, Size: size, Root: m.Root(address)}
	for steps := 0; address.Op == ir.OpIndex && steps < maxPointerSteps; steps++ {
		index, scale, form := address.Args[1], address.Aux, l.Form
		if !form.add(index, scale) {
			break
		}
		switch {
		case index.IsConst():
			l.phase += index.Aux * scale
		case index.Type == ir.I32 && 0 < scale && scale <= math.MaxInt32:
			l.stride = GCD(l.stride, scale)
		default:
			l.stride = 1
		}
		l.Form, address = form, address.Args[0]
	}
	l.Form.Base = address
	return l
}

// add adds index * scale. It fails, leaving the form useless, if that takes too many terms.
func (form *AddressForm) add(index *ir.Value, scale int64) bool {
	before := *form
	if form.expand(index, scale, maxIndexDepth) {
		return true
	}
	*form = before
	return form.addTerm(index, scale)
}

func (form *AddressForm) expand(v *ir.Value, scale int64, depth int) bool {
	if v.IsConst() {
		form.Offset += v.Aux * scale
		return true
	}
	if depth--; depth >= 0 {
		switch {
		case v.Op == ir.OpAdd:
			return form.expand(v.Args[0], scale, depth) && form.expand(v.Args[1], scale, depth)
		case v.Op == ir.OpSub:
			return form.expand(v.Args[0], scale, depth) && form.expand(v.Args[1], -scale, depth)
		case v.Op == ir.OpMul && v.Args[1].IsConst():
			return form.expand(v.Args[0], scale*v.Args[1].Aux, depth)
		case v.Op == ir.OpShl && v.Args[1].IsConst() && uint64(v.Args[1].Aux) < 31:
			return form.expand(v.Args[0], scale<<v.Args[1].Aux, depth)
		case v.Op == ir.OpSExt && v.Args[0].Type == ir.I32:
			return form.expand(v.Args[0], scale, depth)
		}
	}
	return form.addTerm(v, scale)
}

func (form *AddressForm) addTerm(v *ir.Value, scale int64) bool {
	terms := form.Terms[:]
	for i, term := range terms {
		switch {
		case term.Value == v:
			if terms[i].Scale += scale; terms[i].Scale == 0 {
				copy(terms[i:], terms[i+1:])
				terms[maxTerms-1] = Term{}
			}
			return true
		case term.Value == nil || term.Value.ID > v.ID:
			if terms[maxTerms-1].Value != nil {
				return false
			}
			copy(terms[i+1:], terms[i:])
			terms[i] = Term{v, scale}
			return true
		}
	}
	return false
}

// Distance returns how many bytes after l's address the other's is, if that is a constant.
func (l *Location) Distance(other *Location) (int64, bool) {
	distance := other.Form.Offset - l.Form.Offset
	return distance, l.Form.Base == other.Form.Base && l.Form.Terms == other.Form.Terms && distance == int64(int32(distance))
}

// Covers reports whether all of other lies in l, on the terms of Memory.Alias.
func (l *Location) Covers(other *Location) bool {
	distance, ok := l.Distance(other)
	return ok && other.Size != AnySize && distance >= 0 && distance+other.Size <= l.Size
}

// DependsOn reports whether b computes some of l's address, which so names other bytes each time b runs.
func (l *Location) DependsOn(b *ir.Block) bool {
	for _, term := range &l.Form.Terms {
		if term.Value != nil && term.Value.Block == b {
			return true
		}
	}
	return l.Form.Base.Block == b
}

// Translate describes the bytes that original names in b as seen from the end of b's predecessor number pred.
// It returns nil if the address takes more from b than its phis.
func (m *Memory) Translate(original *Location, b *ir.Block, pred int) *Location {
	if !original.DependsOn(b) && (original.Address == nil || original.Address.Block != b) {
		return original
	}
	l := *original
	form := AddressForm{Base: l.Form.Base}
	if base := form.Base; base.Block == b {
		if base.Op != ir.OpPhi {
			return nil
		}
		form, l.stride = m.LocationAt(base.Args[pred], l.Size).Form, 1
	}
	form.Offset += l.Form.Offset
	for _, term := range l.Form.Terms {
		v := term.Value
		if v == nil {
			break
		}
		if v.Block == b {
			if v.Op != ir.OpPhi {
				return nil
			}
			v = v.Args[pred]
		}
		if !form.add(v, term.Scale) {
			return nil
		}
	}
	translated := l
	translated.Address, translated.Form = nil, form
	return &translated
}

// IsFixed reports whether l is at a constant offset from its Root.
func (l *Location) IsFixed() bool { return l.Form.Base == l.Root && l.Form.Terms[0].Value == nil }
