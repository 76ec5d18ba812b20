package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// lookBack bounds the instructions before a branch in which an access of the same bytes is sought.
const lookBack = 32

// speculation is how the accesses of a fork's sides can run on both.
type speculation struct {
	fork
	repeats []repeat
	stores  []storePair
}

// known is what an access before the branch shows of some bytes: an address of them that is valid
// on both sides, and their value at the branch unless something may have changed it.
type known struct{ address, value *ir.Value }

// repeat is a load of bytes that are known, or an instruction that the first side has too.
type repeat struct {
	instruction *ir.Value
	known
}

// storePair is what each side stores, and where.
type storePair struct {
	addresses, values [2]*ir.Value
	flags             ir.Flags
}

// resolve returns what stands for v once both sides run.
func (s *speculation) resolve(v *ir.Value) *ir.Value {
	for side := range s.sides {
		v = s.arriving(v, side)
	}
	if i := slices.IndexFunc(s.repeats, func(r repeat) bool { return r.instruction == v && r.value != nil }); i >= 0 {
		return s.repeats[i].value
	}
	return v
}

// share lets the first side's copy of v, if it has one, stand for v.
func (s *speculation) share(v *ir.Value) {
	for twin := s.sides[0].FirstNonPhi(); twin != nil; twin = twin.Next() {
		if twin.Op == v.Op && twin.Type == v.Type && twin.Aux == v.Aux && twin.Extent == v.Extent &&
			slices.EqualFunc(twin.Args, v.Args, func(x, y *ir.Value) bool { return s.resolve(x) == s.resolve(y) }) {
			s.repeats = append(s.repeats, repeat{v, known{value: twin}})
			return
		}
	}
}

// speculate accepts sides that compute, load what surely exists, and only then store.
func speculate(k fork, memory *analysis.Memory) (s speculation, ok bool) {
	s.fork = k
	var stores [2][]*ir.Value
	for side, b := range k.sides {
		if b == nil {
			continue
		}
		if len(b.Preds) == 1 && b.HasPhis() {
			return s, false
		}
		for v := b.FirstNonPhi(); v != b.Last(); v = v.Next() {
			switch {
			case v.CanSpeculate():
				if side == 1 && k.sides[0] != nil {
					s.share(v)
				}
			case v.Flags&ir.Volatile != 0:
				return s, false
			case v.Op == ir.OpStore:
				stores[side] = append(stores[side], v)
			case v.Op != ir.OpLoad || len(stores[side]) > 0:
				return s, false
			default:
				if earlier := k.earlierAccess(v, side, memory); earlier.address != nil {
					s.repeats = append(s.repeats, repeat{v, earlier})
				} else if !memory.SafeToLoad(v.Args[0], v.Type.Size()) {
					return s, false
				}
			}
		}
	}
	if len(stores[0]) > 0 && len(stores[1]) > 0 {
		return s, s.pairStores(stores)
	}
	for side := range stores {
		if len(stores[side]) > 0 && !s.writeBack(stores[side], side, memory) {
			return s, false
		}
	}
	return s, true
}

// pairStores makes one store of each two that come at the same place in their sides.
func (s *speculation) pairStores(stores [2][]*ir.Value) bool {
	return slices.EqualFunc(stores[0], stores[1], func(first, second *ir.Value) bool {
		s.stores = append(s.stores, storePair{
			addresses: [2]*ir.Value{first.Args[0], second.Args[0]},
			values:    [2]*ir.Value{first.Args[1], second.Args[1]},
			flags:     first.Flags & second.Flags,
		})
		return first.Args[1].Type == second.Args[1].Type
	})
}

// writeBack lets the other side store what is there already.
func (s *speculation) writeBack(stores []*ir.Value, side int, memory *analysis.Memory) bool {
	for _, store := range stores {
		old := s.earlierAccess(store, side, memory)
		if old.value == nil || !memory.Writable(memory.Root(old.address)) {
			return false
		}
		// A lone store that improves on what it tests, as in a search for shortest paths, soon becomes rare.
		if len(stores) == 1 && slices.Contains(s.head.Last().Args[0].Args, old.value) {
			return false
		}
		pair := storePair{addresses: [2]*ir.Value{old.address, old.address}, flags: store.Flags}
		pair.values[side], pair.values[1-side] = store.Args[1], old.value
		s.stores = append(s.stores, pair)
	}
	return true
}

// earlierAccess looks before the branch for an access of the same bytes as one in a side.
func (k fork) earlierAccess(access *ir.Value, side int, memory *analysis.Memory) known {
	t, wanted := analysis.AccessType(access), memory.Location(access)
	if b := k.sides[side]; len(b.Preds) > 1 && wanted.DependsOn(b) {
		if translated, ok := memory.Translate(&wanted, b, b.PredIndex(k.head)); ok {
			wanted = translated
		}
	}
	isCurrent, fuel := true, lookBack
	for b := k.head; fuel > 0; b = b.Preds[0] {
		for v := b.Last(); v != nil && fuel > 0; v, fuel = v.Prev(), fuel-1 {
			if (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Flags&ir.Volatile == 0 && analysis.AccessType(v) == t {
				if earlier := memory.Location(v); earlier.SameAddress(&wanted) {
					return known{v.Args[0], heldValue(v, isCurrent)}
				}
			}
			if v.Op == ir.OpCall || v.Op == ir.OpAsm {
				return known{}
			}
			isCurrent = isCurrent && !memory.MayWrite(v, &wanted)
		}
		if len(b.Preds) != 1 {
			break
		}
	}
	return known{}
}

func heldValue(access *ir.Value, isCurrent bool) *ir.Value {
	switch {
	case !isCurrent:
		return nil
	case access.Op == ir.OpStore:
		return access.Args[1]
	}
	return access
}
