package miropt

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// instance is a pure instruction in a chain of those with the same hash, latest first.
type instance struct {
	inst     *mir.Inst
	block    int32
	previous int32 // 0 ends the chain
}

// reuse replaces a pure instruction by an equal one that dominates it.
func reuse(f *mir.Func) {
	const maxCandidates = 12
	instances := make([]instance, 1, f.Size())
	width := bits.Len(uint(f.Size()))
	latest := make([]int32, 1<<width)
	same := newAliases(f)
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			same.rewrite(in.Uses())
			if !in.Dst.IsVirtual() || !in.IsPure() || in.Reads() != 0 {
				continue
			}
			chain := &latest[hash(in)>>(64-width)]
			for at, tries := *chain, 0; at != 0 && tries < maxCandidates; at, tries = instances[at].previous, tries+1 {
				if other := instances[at]; f.Blocks[other.block].Dominates(b) && other.inst.Computation() == in.Computation() {
					same[in.Dst], in.Op = other.inst.Dst, mir.Deleted
					break
				}
			}
			if in.Op != mir.Deleted {
				instances = append(instances, instance{in, int32(b.Index), *chain})
				*chain = int32(len(instances) - 1)
			}
		}
	}
	same.finish(f)
}

// hash digests in's computation. It has no seed, since collisions decide what reuse finds.
func hash(in *mir.Inst) uint64 {
	const golden = 0x9e3779b97f4a7c15
	sum := uint64(in.Op)
	for _, part := range [...]int64{int64(in.Src[0]), int64(in.Src[1]), in.Imm} {
		sum = (bits.RotateLeft64(sum, 23) ^ uint64(part)) * golden
	}
	for i := range len(in.Sym) {
		sum = (sum ^ uint64(in.Sym[i])) * golden
	}
	return sum
}
