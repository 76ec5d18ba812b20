package layout

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// Interleave makes one array of records from global arrays that are used at the same unpredictable
// subscripts, as programs without structs keep the fields of a node. A record then costs one cache miss.
var Interleave = &pass.Pass{
	Name:     "interleave-arrays",
	Doc:      "merge arrays that are indexed together into one array of records",
	OnModule: interleaveArrays,
}

const (
	maxCandidates = 16
	maxFields     = 8
	// minSaving is the percentage of two groups' misses that merging them must save.
	minSaving = 20
	// maxPhiSteps bounds the walk from a subscript to the value that stands for it.
	maxPhiSteps = 3
)

// group is a set of the candidates, one bit for each.
type group uint16

func (g group) len() int64 { return int64(bits.OnesCount16(uint16(g))) }

// visit is a kind of place in the code: which arrays it uses at one subscript, and how that moves.
type visit struct {
	arrays  group
	erratic bool
}

func interleaveArrays(m *pass.Module) (changed bool) {
	p := &program{Module: m}
	candidates := slices.DeleteFunc(p.largeFamilies(), func(f *family) bool { return !p.canInterleave(f) })
	if candidates = candidates[:min(len(candidates), maxCandidates)]; len(candidates) < 2 {
		return false
	}
	for _, g := range chooseGroups(candidates, p.findVisits(candidates)) {
		if fields := members(candidates, g); len(fields) > 1 {
			changed = p.interleave(fields) || changed
		}
	}
	return changed
}

func (p *program) canInterleave(f *family) bool {
	switch {
	case len(f.globals) != 1 || f.globals[0].ReadOnly || len(f.locals) > 0:
		return false
	case slices.ContainsFunc(f.pointers, func(p *pointer) bool { return p.Op == ir.OpParam }):
		// Through parameters, the fields would seem to overlap.
		return p.Refuse(f.subject(), "its array is passed to a function")
	case len(f.transfers) > 0 || len(f.blocks) > maxFills || slices.ContainsFunc(f.blocks, func(block ir.Use) bool { return !isConstantFill(block) }):
		return p.Refuse(f.subject(), "its array is copied, or passed to the runtime")
	}
	return true
}

func members(candidates []*family, g group) (fields []*family) {
	for i, f := range candidates {
		if g>>i&1 != 0 {
			fields = append(fields, f)
		}
	}
	return fields
}

// place is the subscripts of an element, each as the value that stands for it.
type place struct {
	subscripts [3]*ir.Value
	scales     int64
	line       int64 // the constant part of the address, in cache lines
	erratic    bool
}

// placeOf returns where an access goes, and how often that is somewhere new.
func (p *program) placeOf(access *ir.Value) (at place, weight int64) {
	l, count := p.loopAround(access.Block), 0
	for v := access.Args[0]; v.Op == ir.OpIndex && count < len(at.subscripts); v = v.Args[0] {
		if !isSubscript(v) {
			continue
		}
		index := v.Args[1]
		at.subscripts[count], at.scales, count = p.representative(index), at.scales+v.Aux, count+1
		_, shift := withoutConstant(index)
		at.line += shift * v.Aux / core.LineSize
		if index.Block == nil {
			at.erratic, weight = true, max(weight, p.weight(access.Block.Func.Entry()))
			continue
		}
		around := l
		for around != nil && !around.Defines(index) {
			around = around.Parent
		}
		at.erratic, weight = at.erratic || motionOf(index, around) == erratic, max(weight, p.weight(index.Block))
	}
	return at, min(weight, p.weight(access.Block))
}

// representative returns one value for a subscript, its neighbours, and the phis that it flows through.
func (p *program) representative(index *ir.Value) *ir.Value {
	index, _ = withoutConstant(index)
	for range maxPhiSteps {
		if index.Op != ir.OpPhi {
			break
		}
		// The operand that is computed most often is the one that most accesses see.
		var hottest *ir.Value
		for _, arg := range index.Args {
			if arg.Block != nil && (hottest == nil || p.weight(arg.Block) > p.weight(hottest.Block)) {
				hottest = arg
			}
		}
		if hottest == nil {
			break
		}
		index, _ = withoutConstant(hottest)
	}
	return index
}

// findVisits returns the weight of each kind of visit.
func (p *program) findVisits(candidates []*family) map[visit]int64 {
	places, visits := map[place][maxCandidates]int64{}, map[visit]int64{}
	for i, f := range candidates {
		for _, access := range f.accesses {
			at, weight := p.placeOf(access)
			weights := places[at]
			weights[i] = max(weights[i], weight)
			places[at] = weights
		}
		for _, fill := range f.blocks {
			visits[visit{arrays: 1 << i}] += p.weight(fill.User.Block) * countedTrips
		}
	}
	for at, weights := range places {
		// The arrays are used together as often as the coldest is, and the others go on without it.
		counted := int64(0)
		for _, level := range slices.Compact(slices.Sorted(slices.Values(weights[:]))) {
			v := visit{erratic: at.erratic}
			for i, weight := range weights {
				if weight >= level {
					v.arrays |= 1 << i
				}
			}
			visits[v] += level - counted
			counted = level
		}
	}
	return visits
}

// missedBytes guesses how much the cache loads of a group whose records have so many bytes in each field.
func missedBytes(visits map[visit]int64, g group, field int64) (bytes int64) {
	for v, weight := range visits {
		switch used := (v.arrays & g).len(); {
		case used == 0:
		case v.erratic:
			// Fields that are not needed push out records that are.
			bytes += weight * (core.LineSize + core.LineSize*(g.len()-used)/(2*g.len()))
		default:
			bytes += weight * field * g.len()
		}
	}
	return bytes
}

// chooseGroups merges the two groups that save most, for as long as any two save enough.
func chooseGroups(candidates []*family, visits map[visit]int64) []group {
	groups := make([]group, len(candidates))
	for i := range groups {
		groups[i] = 1 << i
	}
	for {
		var best int64
		var into, from int
		for i, a := range groups {
			for j, b := range groups[:i] {
				fields := members(candidates, a|b)
				if !areAlike(fields) {
					continue
				}
				size := fields[0].element.Size()
				apart := missedBytes(visits, a, size) + missedBytes(visits, b, size)
				if saving := apart - missedBytes(visits, a|b, size); saving > best && saving >= apart/100*minSaving {
					best, into, from = saving, j, i
				}
			}
		}
		if best == 0 {
			return groups
		}
		groups[into] |= groups[from]
		groups = slices.Delete(groups, from, from+1)
	}
}

// areAlike reports whether the arrays are few, and have elements of one size and about as many of them.
func areAlike(fields []*family) bool {
	longest := longestOf(fields)
	return len(fields) <= maxFields && !slices.ContainsFunc(fields, func(f *family) bool {
		return f.element.Size() != fields[0].element.Size() || 2*f.globals[0].Size < longest
	})
}

func longestOf(fields []*family) (bytes int64) {
	for _, f := range fields {
		bytes = max(bytes, f.globals[0].Size)
	}
	return bytes
}

// interleave grows the first array to hold the records.
func (p *program) interleave(fields []*family) bool {
	records, size := fields[0].globals[0], fields[0].element.Size()
	total := longestOf(fields) * int64(len(fields))
	growth := total
	for _, f := range fields {
		growth -= f.globals[0].Size
	}
	if !p.reserve(fields[0].subject(), growth) {
		return false
	}
	for i, f := range fields {
		p.Accept(f.subject(), "make its array field %d of %d in one array of records", i+1, len(fields))
		m := evenly(f, size*int64(len(fields)))
		f.remap(m)
		if i > 0 {
			p.moveInto(records, int64(i)*size, f)
		}
		for _, fill := range f.blocks {
			fillApart(fill.User, f.element, m.element)
		}
	}
	records.Size, records.Align = total, max(records.Align, core.LineSize)
	sortData(records)
	return true
}

// moveInto makes the array of f a field of the records. The offset comes last in each address, so that the fields share the rest.
func (p *program) moveInto(records *ir.Global, offset int64, f *family) {
	field := f.globals[0]
	for _, datum := range field.Data {
		datum.Offset += offset
		records.Data = append(records.Data, datum)
	}
	shift := func(v *ir.Value) { v.SetArg(0, ir.Before(v).Offset(v.Args[0], offset)) }
	for _, access := range f.accesses {
		shift(access)
	}
	for _, fill := range f.blocks {
		shift(fill.User)
	}
	for _, leaf := range p.leaves[field.Name] {
		leaf.ReplaceUses(p.pointers[leaf].function.Global(records.Name))
	}
	p.RemoveGlobals(func(g *ir.Global) bool { return g == field })
}
