package interp

import (
	"encoding/binary"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// A pointer is an object's id above an offset. Objects are so far apart that an
// index out of bounds does not reach another. Slots have odd ids and globals even ones.
// A block from malloc is a global without a name.
const (
	offsetBits = 40
	maxObjects = 1 << (62 - offsetBits)

	bytesPerStep = 16
	slotOverhead = 24
)

// garbage fills fresh slots and undefined values, so that reading one changes the program's output.
const garbage = 0x5a5a5a5a5a5a5a5a

type memory struct {
	bytesLeft int64
	slots     [][]byte // of the live frames; beyond its length are those of dead ones, for reuse
	globals   []global
	globalIDs map[string]int64
	unfreed   int
}

type global struct {
	name     string
	bytes    []byte // nil until the first access
	readOnly bool
}

func (m *memory) reset(limit int64) { m.bytesLeft, m.slots = limit, m.slots[:0] }

func (m *memory) reserve(size int64) {
	if size > m.bytesLeft || size >= 1<<(offsetBits-1) {
		panic(trap{ErrMemory})
	}
	m.bytesLeft -= size
}

func (m *memory) addressOf(name string) int64 {
	id, ok := m.globalIDs[name]
	if !ok {
		m.globals = append(m.globals, global{name: name})
		id = 2 * int64(len(m.globals))
		m.globalIDs[name] = id
	}
	return id << offsetBits
}

func (m *machine) newSlot(size int64) int64 {
	m.reserve(size)
	m.reserve(slotOverhead)
	m.spend(size / bytesPerStep)
	index := len(m.slots)
	if index == maxObjects {
		panic(trap{ErrMemory})
	}
	var slot []byte
	if index < cap(m.slots) {
		slot = m.slots[:index+1][index]
	}
	if int64(cap(slot)) < size {
		slot = make([]byte, size)
	}
	slot = slot[:size]
	fill(slot, garbage&0xff)
	m.slots = append(m.slots, slot)
	return int64(2*index+1) << offsetBits
}

// maxKeptSlot is the largest dead slot that is kept for reuse, since no limit counts those.
const maxKeptSlot = 1 << 10

// freeSlots drops all slots but the first count.
func (m *memory) freeSlots(count int) {
	for i, slot := range m.slots[count:] {
		if m.bytesLeft += int64(len(slot)) + slotOverhead; len(slot) > maxKeptSlot {
			m.slots[count+i] = nil
		}
	}
	m.slots = m.slots[:count]
}

func (m *machine) allocate(size int64) int64 {
	if size < 0 || 2*len(m.globals) >= maxObjects {
		panic(trap{ErrMemory})
	}
	m.reserve(size)
	m.spend(size / bytesPerStep)
	bytes := make([]byte, size, size+1) // Its capacity tells it from a block that is freed.
	fill(bytes, garbage&0xff)
	m.globals = append(m.globals, global{bytes: bytes})
	m.unfreed++
	return 2 * int64(len(m.globals)) << offsetBits
}

func (m *memory) free(address int64) {
	if address == 0 {
		return
	}
	index := uint64(address)>>(offsetBits+1) - 1
	if address&(2<<offsetBits-1) != 0 || index >= uint64(len(m.globals)) || m.globals[index].name != "" || cap(m.globals[index].bytes) == 0 {
		fail(ErrUndefined, "free gets no live block from malloc")
	}
	m.bytesLeft += int64(len(m.globals[index].bytes))
	m.globals[index].bytes = []byte{}
	m.unfreed--
}

func fill(bytes []byte, value byte) {
	for i := range bytes {
		bytes[i] = value
	}
}

// initialize gives a global its bytes.
func (m *machine) initialize(index uint64) {
	name := m.globals[index].name
	g := m.module.Global(name)
	if g == nil || g.Declared || m.console == nil && (!g.ReadOnly || g.Linkage == ir.Weak) {
		fail(ErrUnsupported, "the contents of %s are not known", name)
	}
	m.reserve(g.Size)
	bytes := make([]byte, g.Size)
	for _, d := range g.Data {
		bits := d.Bits
		if d.Sym != "" {
			bits += m.addressOf(d.Sym)
		}
		encode(bytes[d.Offset:][:d.Type.Size()], bits)
	}
	m.globals[index].bytes, m.globals[index].readOnly = bytes, g.ReadOnly
}

// access returns the size bytes at an address, which is a multiple of align.
func (m *machine) access(address, size, align int64, writes bool) []byte {
	id, offset := uint64(address)>>offsetBits, address&(1<<offsetBits-1)
	var object []byte
	if id&1 == 1 {
		if id/2 < uint64(len(m.slots)) {
			object = m.slots[id/2]
		}
	} else if index := id/2 - 1; index < uint64(len(m.globals)) {
		if m.globals[index].bytes == nil {
			m.initialize(index)
		}
		g := &m.globals[index]
		if object = g.bytes; writes && g.readOnly {
			fail(ErrUndefined, "a write to the constant %s", g.name)
		}
	}
	if size < 0 || size > int64(len(object))-offset {
		fail(ErrUndefined, "an access of %d bytes is out of bounds", size)
	}
	if offset&(align-1) != 0 {
		fail(ErrUndefined, "an access is not aligned to %d bytes", align)
	}
	return object[offset : offset+size]
}

func (m *machine) load(t ir.Type, address int64) int64 {
	var word [8]byte
	copy(word[:], m.access(address, t.Size(), t.Size(), false))
	return t.Wrap(int64(binary.LittleEndian.Uint64(word[:])))
}

func (m *machine) store(t ir.Type, address, bits int64) {
	encode(m.access(address, t.Size(), t.Size(), true), bits)
}

func encode(bytes []byte, bits int64) {
	for i := range bytes {
		bytes[i] = byte(bits >> (8 * i))
	}
}

// transfer does an OpMemset, OpMemcpy or OpMemmove. source is the byte of the first.
func (m *machine) transfer(op ir.Op, destination, source, size, align int64) {
	if size == 0 {
		return
	}
	target := m.access(destination, size, align, true)
	m.spend(size / bytesPerStep)
	switch {
	case op == ir.OpMemset:
		fill(target, byte(source))
	case op == ir.OpMemcpy && destination != source && max(destination-source, source-destination) < size:
		fail(ErrUndefined, "the ranges of a memcpy overlap")
	default:
		copy(target, m.access(source, size, align, false))
	}
}
