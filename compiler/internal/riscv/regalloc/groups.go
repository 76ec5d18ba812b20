package regalloc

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
func (g *groups[T]) reset(keys int) { g.starts = zeroed(g.starts, keys+2) }

func (g *groups[T]) count(key int32) { g.starts[key+2]++ }

func (g *groups[T]) reserve() {
	for key := 2; key < len(g.starts); key++ {
		g.starts[key] += g.starts[key-1]
	}
	g.items = zeroed(g.items, int(g.starts[len(g.starts)-1]))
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

// zeroed returns count zero values, in the memory of old if they fit.
func zeroed[T any](old []T, count int) []T {
	if cap(old) < count {
		return make([]T, count)
	}
	clear(old[:count])
	return old[:count]
}

// push is append, but doubles the capacity however large it is.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+16), list...)
	}
	return append(list, item)
}
