package check

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// An object is an array, or a scalar in static memory. A value is the bits of an int or a float.
type object struct {
	*sema.Symbol
	cells []uint32
	// A cell is set if all are, or if its stamp is the generation. So a declaration unsets them all at once.
	allSet     bool
	stamps     []uint32
	generation uint32
	accesses   accesses
}

func newStatic(s *sema.Symbol) *object {
	o := &object{Symbol: s, cells: make([]uint32, s.Type.Elements()), allSet: true}
	for _, element := range s.Values {
		o.cells[element.Index] = element.Bits
	}
	return o
}

func (o *object) unsetAll() {
	if o.allSet, o.generation = false, o.generation+1; o.generation == 0 {
		clear(o.stamps)
		o.generation++
	}
}

// zeroRest gives the cells that an initializer left out their zeros.
func (o *object) zeroRest() {
	for i, stamp := range o.stamps {
		if stamp != o.generation {
			o.cells[i] = 0
		}
	}
	o.allSet = true
}

// cellName spells a cell as the program would, by the object's own name.
func (o *object) cellName(index int64) string {
	var name strings.Builder
	name.WriteString(o.Name)
	for _, span := range o.Type.Spans()[1:] {
		fmt.Fprintf(&name, "[%d]", index/span)
		index %= span
	}
	return name.String()
}

// A view is the part of an object that an array expression stands for.
type view struct {
	*object
	start, end int64
}

func (m *machine) load(o *object, index int64, at source.Pos) uint32 {
	if !o.allSet && o.stamps[index] != o.generation {
		m.fail(Unset, at, "'%s' is read before it is set", o.cellName(index))
	}
	if len(m.order.groups) > 0 {
		m.noteAccess(o, index, false, at)
	}
	return o.cells[index]
}

func (m *machine) store(o *object, index int64, value uint32, at source.Pos) {
	if o.Kind == sema.Constant {
		m.fail(ConstantWrite, at, "this writes to '%s', which is const", o.cellName(index))
	}
	if len(m.order.groups) > 0 {
		m.noteAccess(o, index, true, at)
	}
	if o.cells[index] = value; !o.allSet {
		o.stamps[index] = o.generation
	}
}

// A slot holds a parameter or a local of one call: a scalar, or the view of an array.
type slot struct {
	view
	value uint32
	isSet bool
}

// A frame is one call of a function.
type frame struct {
	slots  []slot
	result uint32
}

// A function keeps its frames for later calls, and with them their arrays.
type function struct {
	name   string
	slots  int
	cells  int64 // of its local arrays
	body   statement
	end    source.Pos
	unused []*frame
}

func (f *function) enter() *frame {
	last := len(f.unused) - 1
	if last < 0 {
		return &frame{slots: make([]slot, f.slots)}
	}
	frame := f.unused[last]
	f.unused = f.unused[:last]
	return frame
}

func (f *function) leave(frame *frame) { f.unused = append(f.unused, frame) }
