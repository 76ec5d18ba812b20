package regalloc

import "github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"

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

func (g *groups[T]) at(key int) []T { return g.items[g.starts[key]:g.starts[key+1]:g.starts[key+1]] }

// partitionedSet is a set of registers that lists the members of each part. Changes take constant time.
type partitionedSet struct {
	parts  [][]mir.Reg
	places []int32 // by register: one more than its index in its part, or 0
}

func newPartitionedSet(parts, regs int) partitionedSet {
	return partitionedSet{make([][]mir.Reg, parts), make([]int32, regs)}
}

func (s *partitionedSet) has(r mir.Reg) bool { return s.places[r] != 0 }

func (s *partitionedSet) add(part int, r mir.Reg) {
	if !s.has(r) {
		s.parts[part] = append(s.parts[part], r)
		s.places[r] = int32(len(s.parts[part]))
	}
}

func (s *partitionedSet) remove(part int, r mir.Reg) {
	if place := s.places[r]; place != 0 {
		members := s.parts[part]
		last := members[len(members)-1]
		members[place-1], s.places[last] = last, place
		s.parts[part], s.places[r] = members[:len(members)-1], 0
	}
}

// classSet is a set of registers, partitioned by class.
type classSet struct {
	partitionedSet
	f *mir.Func
}

func newClassSet(f *mir.Func) classSet {
	return classSet{newPartitionedSet(int(mir.NumClasses), f.NumRegs()), f}
}

func (s *classSet) insert(r mir.Reg) { s.add(int(s.f.ClassOf(r)), r) }

func (s *classSet) delete(r mir.Reg) { s.remove(int(s.f.ClassOf(r)), r) }

func (s *classSet) clear() {
	for class, members := range s.parts {
		for _, r := range members {
			s.places[r] = 0
		}
		s.parts[class] = members[:0]
	}
}

// resetToLiveOut makes the set hold what is live at the end of b.
func (s *classSet) resetToLiveOut(b *mir.Block, live *liveness) {
	s.clear()
	for _, succ := range b.Succs {
		for _, r := range live.in.at(succ.Index) {
			s.insert(r)
		}
	}
}

// unionFind holds, for each element, another of its set, or itself for the set's leader.
type unionFind[T ~int32] []T

func newUnionFind[T ~int32](count int) unionFind[T] {
	u := make(unionFind[T], count)
	for i := range u {
		u[i] = T(i)
	}
	return u
}

func (u unionFind[T]) find(x T) T {
	for u[x] != x {
		u[x] = u[u[x]]
		x = u[x]
	}
	return x
}

func (u unionFind[T]) union(x, y T) {
	x, y = u.find(x), u.find(y)
	u[max(x, y)] = min(x, y)
}
