package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// Pad leaves a gap after each row, or each plane, whose length puts the same column of many rows in few cache sets.
var Pad = &pass.Pass{
	Name:     "pad-arrays",
	Doc:      "lengthen the rows of arrays so that they spread over the cache's sets",
	OnModule: padArrays,
}

const (
	// maxPadShare is the least number of bytes in a row for each one of padding.
	maxPadShare = 8
	// Shorter rows get less than a line, and only for walks down their columns.
	minLongRow   = 16 * core.LineSize
	shortRowStep = core.LineSize / 4
)

func padArrays(m *pass.Module) (changed bool) {
	p := &program{Module: m}
	for _, f := range p.largeFamilies() {
		for length := f.nextScale(f.element.Size()); length != 0; length = f.nextScale(length) {
			pitch := spreadPitch(m.Target.Tuning, length, slices.Max(f.sizes())/length)
			if pitch == length || !p.pad(f.asRows(length), pitch) {
				continue
			}
			if changed, length = true, pitch; len(f.transfers) > 0 {
				break // the rows are gathered for the runtime at one level only
			}
		}
	}
	return changed
}

// spreadPitch returns how many bytes apart to put count rows of a length.
func spreadPitch(tuning core.Tuning, length, count int64) int64 {
	if setsUsed(tuning, length, count) > 50 {
		return length
	}
	step := int64(core.LineSize)
	if length < minLongRow {
		step = shortRowStep
	}
	for pitch := length/step*step + step; pitch <= length+length/maxPadShare && pitch <= length+4*step; pitch += step {
		if setsUsed(tuning, pitch, count) >= 75 {
			return pitch
		}
	}
	return length
}

// setsUsed returns the sets that the starts of the first rows fall in, as a percentage of the most that they could, on the worst core.
func setsUsed(tuning core.Tuning, pitch, count int64) int {
	return tuning.Least(func(c *core.Core) int {
		cache := c.Memory.L1
		rows := min(int(count), cache.Sets)
		if rows <= cache.Ways || pitch < core.LineSize {
			return 100
		}
		used, distinct := make([]bool, cache.Sets), 0
		for row := range int64(rows) {
			if set := row * pitch / core.LineSize % int64(cache.Sets); !used[set] {
				used[set], distinct = true, distinct+1
			}
		}
		return 100 * distinct / rows
	})
}

func (p *program) pad(r *rows, pitch int64) bool {
	size := func(old int64) int64 { return old / r.length * pitch }
	if !p.canPad(r) || !p.paysToPad(r) || !p.reserve(r.subject(), r.growth(size)) {
		return false
	}
	p.Accept(r.subject(), "put the rows of its array %d bytes apart, not %d", int(pitch), int(r.length))
	m := mapping{oldRow: r.length, oldElement: r.element.Size(), row: pitch, element: r.element.Size()}
	for _, block := range r.blocks {
		if !r.hold(block) { // it fills the gaps too
			start := r.positionOf(block).least
			setBlockLength(block.User, m.offset(start+blockLength(block.User)-m.element)+m.element-start)
		}
	}
	for _, transfer := range r.transfers {
		p.closeGapsAround(transfer, m)
	}
	r.remap(m)
	r.resize(size)
	return true
}

func (p *program) canPad(r *rows) bool {
	crossesRows := func(block ir.Use) bool {
		at := r.positionOf(block)
		return !r.hold(block) && (block.User.Op != ir.OpMemset || at.least != at.most || at.most == r.length)
	}
	switch {
	case !p.keepsToRows(r):
		return false
	case slices.ContainsFunc(r.blocks, crossesRows):
		return p.Refuse(r.subject(), "a fill or a copy may cross the rows of its array")
	case slices.ContainsFunc(r.transfers, func(transfer ir.Use) bool { return r.positionOf(transfer).most != 0 }),
		len(r.transfers) > 0 && slices.ContainsFunc(r.globals, func(g *ir.Global) bool { return g.ReadOnly }):
		return p.Refuse(r.subject(), seenByRuntime)
	}
	return true
}

func (p *program) paysToPad(r *rows) bool {
	// A transfer from the start of an array is likely to cover it, and to cost a copy of it.
	least := int64(countedTrips)
	for _, transfer := range r.transfers {
		if r.positionOf(transfer).rowSteps == 0 {
			least = max(least, p.weight(transfer.User.Block)*countedTrips*countedTrips*countedTrips)
		}
	}
	w := p.walksOver(r)
	// Walks along the rows gain only where the parts in use would all lie in the same few sets.
	isCrowded := r.length >= minLongRow && setsUsed(p.Target.Tuning, r.length, slices.Max(r.sizes())/r.length) <= 25
	// Scattered accesses pay for a harder multiplication, and gain nothing.
	return (w[down]+w[downOutside])*countedTrips >= max(least, w[scattered]) || isCrowded && w[along] >= max(least, w[scattered]*countedTrips) ||
		p.Refuse(r.subject(), "the rows of its array are not walked together often enough")
}
