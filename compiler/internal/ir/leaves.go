package ir

import (
	"hash/maphash"
	"iter"
)

// leafKey tells one constant, undefined value or global's address from all others.
type leafKey struct {
	op   Op
	typ  Type
	bits int64
	sym  string
}

func keyOf(leaf *Value) leafKey {
	if leaf.Op == OpGlobal {
		return leafKey{OpGlobal, leaf.Type, 0, leaf.Sym}
	}
	return leafKey{leaf.Op, leaf.Type, leaf.Aux, ""}
}

// leafTable holds a function's leaves other than its parameters. It is a hash table with
// linear probing in which the leaves are their own keys, at a fifth of the size of a map.
type leafTable struct {
	slots []*Value // a power of two, of which at most half are taken
	count int
	seed  maphash.Seed
}

const minLeafSlots = 32

// slot returns where the leaf with a key is, or else where it belongs.
func (t *leafTable) slot(key leafKey) **Value {
	var hash uint64
	if key.op == OpGlobal {
		hash = maphash.String(t.seed, key.sym)
	} else {
		hash = maphash.Comparable(t.seed, key.bits)
	}
	for mask := uint64(len(t.slots) - 1); ; hash++ {
		if slot := &t.slots[hash&mask]; *slot == nil || keyOf(*slot) == key {
			return slot
		}
	}
}

// find returns the leaf with a key, or nil.
func (t *leafTable) find(key leafKey) *Value {
	if t.count == 0 {
		return nil
	}
	return *t.slot(key)
}

// add enters a leaf that the table lacks.
func (t *leafTable) add(leaf *Value) {
	if t.count++; 2*t.count > len(t.slots) {
		t.grow()
	}
	*t.slot(keyOf(leaf)) = leaf
}

func (t *leafTable) grow() {
	old := *t
	t.slots, t.seed = make([]*Value, max(4*len(t.slots), minLeafSlots)), maphash.MakeSeed()
	for leaf := range old.all() {
		*t.slot(keyOf(leaf)) = leaf
	}
}

// all yields the leaves, in an order that differs from run to run.
func (t *leafTable) all() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, leaf := range t.slots {
			if leaf != nil && !yield(leaf) {
				return
			}
		}
	}
}

// keep drops the leaves that do not match.
func (t *leafTable) keep(match func(*Value) bool) {
	kept := make([]*Value, 0, 64)
	for leaf := range t.all() {
		if match(leaf) {
			kept = append(kept, leaf)
		}
	}
	if len(kept) == t.count {
		return
	}
	if len(t.slots) > 16*len(kept)+minLeafSlots {
		t.slots = nil // a table that stayed large would make every later walk over it slow
	}
	clear(t.slots)
	t.count = 0
	for _, leaf := range kept {
		t.add(leaf)
	}
}
