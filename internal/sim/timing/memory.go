package timing

import "github.com/rules-sysy/rules_sysy/internal/core"

// A stall is the time that one access of a trace takes beyond a hit.
type stall struct {
	access            int32
	cache, tlb, fault uint16
}

// memory is the data side of a core's memory.
type memory struct {
	*core.Memory
	l1, l2, tlb2 cache
	tlb          tlb
	streams      []stream
	oldestStream int
	line         uint64 // of the last access
	stalls       []stall
}

// A stream is a series of misses that the prefetcher follows.
type stream struct{ line, stride int64 }

const linesPerPage = core.PageSize / core.LineSize

func newMemory(c *core.Memory) memory {
	return memory{
		Memory: c, l1: newCache(c.L1), l2: newCache(c.L2), tlb: newTLB(c.TLB.Entries()), tlb2: newCache(c.TLB2),
		streams: make([]stream, c.Prefetcher.Streams),
	}
}

// access takes addresses through the TLBs and caches. The result holds until the next call.
func (m *memory) access(addresses []uint64) []stall {
	stalls, previous, hasPages := m.stalls[:0], m.line, m.TLB.Entries() > 0
	for i, address := range addresses {
		line := address / core.LineSize
		if line == previous {
			continue
		}
		var s stall
		if page := line / linesPerPage; hasPages && page != previous/linesPerPage {
			if hit, isNew := m.tlb.use(page); !hit {
				s.tlb, s.fault = m.translate(page, isNew)
			}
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
func (m *memory) translate(page uint64, isNew bool) (miss, fault uint16) {
	if isNew {
		fault = uint16(m.PageFault)
	}
	if m.tlb2.hits(page) {
		return uint16(m.TLB.Miss), fault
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
