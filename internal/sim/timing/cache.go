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

const pageCount = machine.AddressLimit / core.PageSize

// What a tlb knows of a page that it does not hold. Otherwise it knows its entry.
const (
	neverUsed = iota
	dropped
	firstEntry
)

// A tlb is a cache of pages with a single set. That has too many ways to search, so each page has a byte that finds it.
type tlb struct {
	pages []uint8
	// The entries form a ring by age. The oldest follows the newest.
	entries [256]struct {
		page         uint64
		older, newer uint8
	}
	newest uint8
}

func newTLB(size int) tlb {
	t := tlb{pages: make([]uint8, pageCount), newest: firstEntry}
	for i := range size {
		entry := &t.entries[firstEntry+i]
		entry.older, entry.newer = uint8(firstEntry+(i+size-1)%size), uint8(firstEntry+(i+1)%size)
	}
	return t
}

// use reports whether the TLB held a page, and whether this is the page's first use. It holds it afterwards.
func (t *tlb) use(page uint64) (hit, isNew bool) {
	page %= pageCount
	i, oldest := t.pages[page], t.entries[t.newest].newer
	switch entry := &t.entries[i]; {
	case i < firstEntry:
		t.pages[t.entries[oldest].page] = dropped
		t.pages[page], t.entries[oldest].page, t.newest = oldest, page, oldest
		return false, i == neverUsed
	case i != t.newest && i != oldest:
		t.entries[entry.older].newer, t.entries[entry.newer].older = entry.newer, entry.older
		entry.older, entry.newer = t.newest, oldest
		t.entries[t.newest].newer, t.entries[oldest].older = i, i
	}
	t.newest = i
	return true, false
}
