package regalloc

import "github.com/rules-sysy/rules_sysy/internal/scratch"

// groups holds a list of items for each small key, all in one slice.
type groups[T any] struct {
	starts []int32
	items  []T
}

type keyed[T any] struct {
	key  int32
	item T
}

// Groups are built in two sweeps over the same items: reset, count each, reserve, and put each.
// Fresh memory is what the allocator spends most of its time on, so they reuse their own.
func (g *groups[T]) reset(keys int) { g.starts = scratch.Zeroed(g.starts, keys+2) }

func (g *groups[T]) count(key int32) { g.starts[key+2]++ }

func (g *groups[T]) reserve() {
	for key := 2; key < len(g.starts); key++ {
		g.starts[key] += g.starts[key-1]
	}
	g.items = scratch.Zeroed(g.items, int(g.starts[len(g.starts)-1]))
}

func (g *groups[T]) put(key int32, item T) {
	g.items[g.starts[key+1]] = item
	g.starts[key+1]++
}

// fill groups pairs by their keys, and keeps their order otherwise.
func (g *groups[T]) fill(pairs []keyed[T], keys int) {
	g.reset(keys)
	for _, pair := range pairs {
		g.count(pair.key)
	}
	g.reserve()
	for _, pair := range pairs {
		g.put(pair.key, pair.item)
	}
}

func (g *groups[T]) at(key int) []T { return g.items[g.starts[key]:g.starts[key+1]:g.starts[key+1]] }
