package regalloc

import "github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"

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
