package timing

import (
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// A cache holds keys, and drops the least recently used of a set. No key is zero.
type cache struct {
	keys       []uint64 // by set, the latest first
	mask, ways uint64
}

func newCache(c core.Cache) cache {
	return cache{make([]uint64, c.Entries()), uint64(c.Sets - 1), uint64(c.Ways)}
}

// hits reports whether the cache held key. It does afterwards.
func (c *cache) hits(key uint64) bool {
	set, moving := c.keys[key&c.mask*c.ways:][:c.ways], key
	for way, held := range set {
		if set[way] = moving; held == key {
			return true
		}
		moving = held
	}
	return false
}

// A stall is the time that one access of a trace takes beyond a hit.
type stall struct {
	access            int32
	cache, tlb, fault uint16
}

// memory is the data side of a core's memory.
type memory struct {
	*core.Memory
	l1, l2, tlb, tlb2 cache
	streams           []stream
	oldestStream      int
	touched           []uint64 // a bit for each page
	line              uint64   // of the last access
	stalls            []stall
}

// A stream is a series of misses that the prefetcher follows.
type stream struct{ line, stride int64 }

const linesPerPage = core.PageSize / core.LineSize

func newMemory(c *core.Memory) memory {
	return memory{
		Memory: c, l1: newCache(c.L1), l2: newCache(c.L2), tlb: newCache(c.TLB), tlb2: newCache(c.TLB2),
		streams: make([]stream, c.Prefetcher.Streams), touched: make([]uint64, machine.AddressLimit/core.PageSize/64),
	}
}

// access takes addresses through the TLBs and caches. The result holds until the next call.
func (m *memory) access(addresses []uint64) []stall {
	stalls, previous, hasPages := m.stalls[:0], m.line, len(m.tlb.keys) > 0
	for i, address := range addresses {
		line := address / core.LineSize
		if line == previous {
			continue
		}
		var s stall
		if page := line / linesPerPage; hasPages && page != previous/linesPerPage && !m.tlb.hits(page) {
			s.tlb, s.fault = m.translate(page)
		}
		if previous = line; !m.l1.hits(line) {
			s.cache = m.fill(line)
		}
		if s.cache|s.tlb != 0 {
			s.access = int32(i)
			stalls = append(stalls, s)
		}
	}
	m.stalls, m.line = stalls, previous
	return stalls
}

// translate returns the time of a miss in the first TLB.
func (m *memory) translate(page uint64) (miss, fault uint16) {
	if m.tlb2.hits(page) {
		return uint16(m.TLB.Miss), 0
	}
	word, bit := &m.touched[page/64%uint64(len(m.touched))], uint64(1)<<(page%64)
	if *word&bit == 0 {
		*word, fault = *word|bit, uint16(m.PageFault)
	}
	return uint16(m.TLB.Miss + m.TLB2.Miss), fault
}

// fill returns the time of a miss in L1.
func (m *memory) fill(line uint64) uint16 {
	if len(m.l2.keys) == 0 {
		return uint16(m.L1.Miss)
	}
	foreseen := m.foresees(int64(line))
	// The kernel scatters pages over physical memory, by which L2 is indexed.
	switch physical := scramble(line/linesPerPage)*linesPerPage + line%linesPerPage; {
	case m.l2.hits(physical):
		return uint16(m.L1.Miss)
	case foreseen:
		return uint16(m.L1.Miss + m.Prefetcher.Miss)
	}
	return uint16(m.L1.Miss + m.L2.Miss)
}

// foresees reports whether a miss keeps the stride of a stream. Otherwise it gives a stream near it a new stride, or starts one.
func (m *memory) foresees(line int64) bool {
	longest := int64(m.Prefetcher.LongestStride)
	for i, old := range m.streams {
		if stride := line - old.line; stride != 0 && uint64(stride+longest) <= uint64(2*longest) {
			m.streams[i] = stream{line, stride}
			return stride == old.stride
		}
	}
	m.streams[m.oldestStream] = stream{line: line}
	if m.oldestStream++; m.oldestStream == len(m.streams) {
		m.oldestStream = 0
	}
	return false
}
