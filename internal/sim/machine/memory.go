package machine

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/rules-sysy/rules_sysy/internal/core"
)

const (
	pageSize    = core.PageSize
	regionPages = 512
	regionSize  = regionPages * pageSize
	// AddressLimit is the end of a program's addresses, as under Sv39.
	AddressLimit = 1 << 38
	// memoryLimit is the most bytes that a program may write to.
	memoryLimit = 4 << 30
)

// A protection says what a program may do with a page, as in mmap.
type protection uint8

const (
	mayRead protection = 1 << iota
	mayWrite
	mayRun
)

type page [pageSize]byte

// A region holds neighbouring pages. Its readable and writable entries are set at a page's first use, where
// its protection allows. A page has no frame until it is written, and reads as zeros.
type region struct {
	readable, writable, frames [regionPages]*page
}

// A mapping is a range of whole pages.
type mapping struct {
	start, end uint64
	protection protection
}

// memory is a program's address space.
type memory struct {
	regions  [AddressLimit / regionSize]*region
	mappings []mapping // in order
	unused   region    // stands in for each region that was never used, so that none is nil
	zeros    page
	spare    []*page
	size     uint64 // of the frames and regions
}

func (m *memory) init() {
	for i := range m.regions {
		m.regions[i] = &m.unused
	}
}

// quickRead returns the page of an aligned access that needs no further check, or nil.
func (m *memory) quickRead(address, size uint64) *page {
	if address&^(AddressLimit-size) != 0 {
		return nil
	}
	return m.regions[address/regionSize%uint64(len(m.regions))].readable[address/pageSize%regionPages]
}

// quickWrite is quickRead for a store.
func (m *memory) quickWrite(address, size uint64) *page {
	if address&^(AddressLimit-size) != 0 {
		return nil
	}
	return m.regions[address/regionSize%uint64(len(m.regions))].writable[address/pageSize%regionPages]
}

// firstEndingAfter returns the index of the first mapping that ends after address.
func (m *memory) firstEndingAfter(address uint64) int {
	return sort.Search(len(m.mappings), func(i int) bool { return m.mappings[i].end > address })
}

func (m *memory) protectionAt(address uint64) protection {
	if i := m.firstEndingAfter(address); i < len(m.mappings) && m.mappings[i].start <= address {
		return m.mappings[i].protection
	}
	return 0
}

// bytesAt returns the rest of the page from address on, or nil if the program may not use it so or has no memory left.
func (m *memory) bytesAt(address uint64, use protection) []byte {
	if m.protectionAt(address)&use == 0 || m.isFull() {
		return nil
	}
	r, i := m.regions[address/regionSize], address/pageSize%regionPages
	if r == &m.unused {
		r = new(region)
		m.regions[address/regionSize] = r
		m.size += 3 * regionPages * 8
	}
	if use == mayWrite && r.frames[i] == nil {
		r.frames[i], r.readable[i] = m.newFrame(), nil
	}
	frame := r.frames[i]
	if frame == nil {
		frame = &m.zeros
	}
	switch use {
	case mayRead:
		r.readable[i] = frame
	case mayWrite:
		r.writable[i] = frame
	}
	return frame[address%pageSize:]
}

func (m *memory) isFull() bool { return m.size > memoryLimit }

func (m *memory) newFrame() *page {
	m.size += pageSize
	if len(m.spare) == 0 {
		return new(page)
	}
	frame := m.spare[len(m.spare)-1]
	m.spare, *frame = m.spare[:len(m.spare)-1], page{}
	return frame
}

// transfer fills data from memory, or for mayWrite stores it there. It reports whether all of it was allowed.
func (m *memory) transfer(address uint64, data []byte, use protection) bool {
	for len(data) > 0 {
		there, count := m.bytesAt(address, use), 0
		switch {
		case there == nil:
			return false
		case use == mayWrite:
			count = copy(there, data)
		default:
			count = copy(data, there)
		}
		address, data = address+uint64(count), data[count:]
	}
	return true
}

func (m *memory) load(address uint64, size int, use protection) (value uint64, ok bool) {
	var data [8]byte
	ok = m.transfer(address, data[:size], use)
	return binary.LittleEndian.Uint64(data[:]), ok
}

func (m *memory) store(address uint64, size int, value uint64) bool {
	var data [8]byte
	binary.LittleEndian.PutUint64(data[:], value)
	return m.transfer(address, data[:size], mayWrite)
}

// storeWords stores 64-bit words, and reports whether that was allowed.
func (m *memory) storeWords(address uint64, words ...uint64) bool {
	for i, word := range words {
		if !m.store(address+8*uint64(i), 8, word) {
			return false
		}
	}
	return true
}

// protect maps a range of pages, and keeps their content.
func (m *memory) protect(start, end uint64, p protection) {
	if p&mayWrite != 0 {
		p |= mayRead
	}
	i := m.cut(start, end)
	m.mappings = slices.Insert(m.mappings, i, mapping{start, end, p})
	for _, j := range [...]int{i + 1, i} {
		if j > 0 && j < len(m.mappings) && m.mappings[j-1].end == m.mappings[j].start && m.mappings[j-1].protection == m.mappings[j].protection {
			m.mappings[j-1].end = m.mappings[j].end
			m.mappings = slices.Delete(m.mappings, j, j+1)
		}
	}
	m.forget(start, end, false)
}

func (m *memory) unmap(start, end uint64) {
	m.cut(start, end)
	m.forget(start, end, true)
}

// cut takes a range out of the mappings, and returns the index of the gap.
func (m *memory) cut(start, end uint64) int {
	first := m.firstEndingAfter(start)
	gap, last, kept := first, first, []mapping(nil)
	for ; last < len(m.mappings) && m.mappings[last].start < end; last++ {
		old := m.mappings[last]
		if old.start < start {
			kept, gap = append(kept, mapping{old.start, start, old.protection}), gap+1
		}
		if old.end > end {
			kept = append(kept, mapping{end, old.end, old.protection})
		}
	}
	m.mappings = slices.Replace(m.mappings, first, last, kept...)
	return gap
}

// forget makes the next use of each page in a range check its protection, and may drop its content too.
func (m *memory) forget(start, end uint64, content bool) {
	for address := start; address < end; address += pageSize {
		r, i := m.regions[address/regionSize], address/pageSize%regionPages
		if r == &m.unused {
			address |= regionSize - pageSize
			continue
		}
		r.readable[i], r.writable[i] = nil, nil
		if content && r.frames[i] != nil {
			m.spare, r.frames[i], m.size = append(m.spare, r.frames[i]), nil, m.size-pageSize
		}
	}
}

// mappedIn returns how many bytes of a range are mapped, and all their protections together.
func (m *memory) mappedIn(start, end uint64) (size uint64, p protection) {
	for _, each := range m.mappings[m.firstEndingAfter(start):] {
		if each.start >= end {
			break
		}
		size, p = size+min(end, each.end)-max(start, each.start), p|each.protection
	}
	return size, p
}

// findGap returns the highest free range of a size below end, or 0.
func (m *memory) findGap(size, end uint64) uint64 {
	for _, each := range slices.Backward(m.mappings) {
		if each.end <= end && end-each.end >= size {
			return end - size
		}
		end = min(end, each.start)
	}
	return 0
}

func pageStart(address uint64) uint64 { return address &^ (pageSize - 1) }
func pageEnd(address uint64) uint64   { return pageStart(address + pageSize - 1) }
