// Package cache is the one store behind every warm cache of a session. Values
// are immutable, keyed by the content they were computed from, and evicted
// least recently used first once their sizes pass a bound.
package cache

import (
	"crypto/sha256"
	"maps"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Key is the digest of everything that a value depends on.
type Key [sha256.Size]byte

// Kind names a family of values. It separates their keys and their statistics.
type Kind string

// entryOverhead is roughly what the store itself spends on one entry.
const entryOverhead = 256

type slot struct {
	kind Kind
	key  Key
}

type entry struct {
	value any
	size  int64
}

// Store holds the values that a session's requests share.
type Store struct {
	mu          sync.Mutex
	entries     *simplelru.LRU[slot, entry]
	size, limit int64
}

// NewStore returns a store that holds at most limit bytes.
func NewStore(limit int64) *Store {
	s := &Store{limit: limit}
	// NewLRU fails only on a count below one; bytes are the real bound.
	s.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ slot, e entry) { s.size -= e.size })
	return s
}

// Counts says how one request fared with one kind of value.
type Counts struct{ Hits, Misses int }

// Cache is one request's view of a store. It is safe for concurrent use.
// A nil *Cache holds nothing, so callers may skip computing keys for it.
type Cache struct {
	store  *Store
	counts map[Kind]Counts // guarded by store.mu
}

// View returns a cache on s with statistics of its own.
func (s *Store) View() *Cache {
	return &Cache{store: s, counts: map[Kind]Counts{}}
}

// Get returns the value stored under kind and key. The caller must not change it.
func Get[T any](c *Cache, kind Kind, key Key) (value T, ok bool) {
	if c == nil {
		return value, false
	}
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	counts := c.counts[kind]
	e, ok := c.store.entries.Get(slot{kind, key})
	if ok {
		value = e.value.(T)
		counts.Hits++
	} else {
		counts.Misses++
	}
	c.counts[kind] = counts
	return value, ok
}

// Put stores a value that keeps size bytes alive and points into no request.
func (c *Cache) Put(kind Kind, key Key, value any, size int64) {
	size += entryOverhead
	if c == nil || size > c.store.limit {
		return
	}
	s := c.store
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries.Remove(slot{kind, key})
	s.entries.Add(slot{kind, key}, entry{value, size})
	s.size += size
	for s.size > s.limit {
		s.entries.RemoveOldest()
	}
}

// Counts returns the hits and misses of this view so far.
func (c *Cache) Counts() map[Kind]Counts {
	if c == nil {
		return nil
	}
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	return maps.Clone(c.counts)
}
