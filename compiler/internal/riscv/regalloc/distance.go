package regalloc

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// A distance says how many instructions away a register's next use is. Where paths
// fork it is weighted, so that an unlikely use counts as a distant one.
type distance = float32

const (
	// halfLife is the distance of a use that is as urgent as one that is imminent but has an even chance.
	halfLife distance = 48
	never    distance = 1e12
	// exitDiscount makes a use after a loop less urgent than any inside it.
	exitDiscount = 1.0 / 64
)

func urgencyOf(d distance) float32 { return halfLife / (halfLife + d) }

// distances holds the distance to the next use of each register that is live into each block.
type distances struct {
	live    *liveness
	atEntry []distance // parallel to live.in.items
	urgency []float32  // by register, for the end of one block
}

func newDistances(f *mir.Func, live *liveness) *distances {
	const sweeps = 3
	d := &distances{live, slices.Repeat([]distance{never}, len(live.in.items)), make([]float32, f.NumRegs())}
	usedHere := d.findLocalUses(f)
	for range sweeps {
		for _, b := range slices.Backward(f.Blocks) {
			d.lookPast(b)
			start := int(live.in.starts[b.Index])
			for i, r := range live.in.at(b.Index) {
				if !usedHere[start+i] {
					d.atEntry[start+i] = distance(len(b.Insts)) + d.pastEnd(r)
				}
			}
		}
	}
	return d
}

// findLocalUses sets the distances that end in their own block, and marks them.
func (d *distances) findLocalUses(f *mir.Func) []bool {
	usedHere := make([]bool, len(d.atEntry))
	entry := make([]int32, f.NumRegs()) // one more than an index in atEntry
	for _, b := range f.Blocks {
		start := d.live.in.starts[b.Index]
		for i, r := range d.live.in.at(b.Index) {
			entry[r] = start + int32(i) + 1
		}
		for i := range b.Insts {
			for _, r := range b.Insts[i].Uses() {
				if entry[r] > start {
					d.atEntry[entry[r]-1], usedHere[entry[r]-1], entry[r] = distance(i), true, 0
				}
			}
		}
	}
	return usedHere
}

func (d *distances) at(b *mir.Block) []distance {
	return d.atEntry[d.live.in.starts[b.Index]:d.live.in.starts[b.Index+1]]
}

// lookPast prepares pastEnd for the registers that are live out of b.
func (d *distances) lookPast(b *mir.Block) {
	for _, succ := range b.Succs {
		for _, r := range d.live.in.at(succ.Index) {
			d.urgency[r] = 0
		}
	}
	for i, succ := range b.Succs {
		weight := float32(b.Chance(i))
		if b.Loop != nil && !b.Loop.Contains(succ) {
			weight *= exitDiscount
		}
		distances := d.at(succ)
		for j, r := range d.live.in.at(succ.Index) {
			d.urgency[r] += float32(weight * urgencyOf(distances[j]))
		}
	}
}

func (d *distances) pastEnd(r mir.Reg) distance {
	return min(max(halfLife/d.urgency[r]-halfLife, 0), never)
}
