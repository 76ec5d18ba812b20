package regalloc

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// editKind orders the edits at one instruction: stores free registers that reloads need.
type editKind uint8

const (
	storeBefore editKind = iota
	reloadBefore
	reloadInstead // of a copy to a physical register
)

type edit struct {
	kind  editKind
	block *mir.Block
	index int32
	reg   mir.Reg
}

// plan is one way to spill, with its estimated cost per run of the function.
type plan struct {
	edits []edit
	cost  float64
	// saves holds, for the first, second, ... preserved register of each class, how often it is needed.
	saves [mir.NumClasses][]float64
	// kept marks, by register, the values that are in preserved registers across some call.
	kept []bool
}

// noteCall marks the held values as kept, if they need preserved registers to outlast call.
func (s *spiller) noteCall(call *mir.Inst) {
	for class, members := range s.held.parts {
		if len(members) > (quota{}).survivors(s.f, call, mir.Class(class)) {
			for _, r := range members {
				s.current.kept[r] = true
			}
		}
	}
}

// countKept notes that each kept value held here takes a preserved register of its own.
func (s *spiller) countKept() {
	p := s.current
	for class, members := range s.held.parts {
		count := 0
		for _, r := range members {
			if !p.kept[r] {
				continue
			}
			if count == len(p.saves[class]) {
				p.saves[class] = append(p.saves[class], 0)
			}
			p.saves[class][count] = max(p.saves[class][count], min(s.block.Freq, 1))
			count++
		}
	}
}

// spillCosts sums, for one register, the frequencies of the places where it might be stored.
type spillCosts struct {
	atEvictions, atDefinitions float64
	reloaded                   bool
}

// placeStores stores each value either where it is evicted or wherever it is
// defined, whichever happens less often, and works out the cost of the plan.
func (s *spiller) placeStores(p *plan) {
	s.costs = scratch.Zeroed(s.costs, s.f.NumRegs())
	costs := s.costs
	for _, e := range p.edits {
		if e.kind == storeBefore {
			costs[e.reg].atEvictions += e.block.Freq
		} else {
			costs[e.reg].reloaded = true
		}
	}
	var early []edit
	for _, b := range s.f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			for def := range in.Defs() {
				if costs[*def].atEvictions > 0 {
					costs[*def].atDefinitions += b.Freq
					early = append(early, edit{storeBefore, b, int32(i + 1), *def})
				}
			}
			// Arguments and results are not in preserved registers, so these copies will stay.
			if in.Op == isa.MV && !s.isFrameless(b) &&
				(p.kept[in.Dst] && !in.Src[0].IsVirtual() || p.kept[in.Src[0]] && !in.Dst.IsVirtual()) {
				p.cost += b.Freq
			}
		}
		// So will those at the border of the region of calls.
		for j, succ := range b.Succs {
			for _, value := range s.entries[succ.Index] {
				if s.isFrameless(b) != s.isFrameless(succ) && p.kept[value.reg] {
					p.cost += float64(b.Freq * b.Chance(j))
				}
			}
		}
	}
	storesEarly := func(r mir.Reg) bool { return costs[r].atDefinitions < costs[r].atEvictions }
	p.edits = slices.DeleteFunc(p.edits, func(e edit) bool {
		return e.kind == storeBefore && (storesEarly(e.reg) || !costs[e.reg].reloaded)
	})
	for _, e := range early {
		if storesEarly(e.reg) && costs[e.reg].reloaded {
			p.edits = append(p.edits, e)
		}
	}
	s.price(p)
}

func (s *spiller) isFrameless(b *mir.Block) bool {
	return s.callRegion != nil && s.callRegion[b.Index] == 0
}

func (s *spiller) price(p *plan) {
	for _, e := range p.edits {
		cost := s.constants.store
		if e.kind != storeBefore {
			cost = s.constants.costOfReload(e.reg)
		}
		p.cost += float64(cost * e.block.Freq)
	}
	for _, saves := range p.saves {
		for _, freq := range saves {
			p.cost += float64(spillCost(s.f.Tuning) * freq)
		}
	}
}

func (s *spiller) apply(p *plan) {
	slices.SortFunc(p.edits, func(x, y edit) int {
		return cmp.Or(x.block.Index-y.block.Index, int(x.index-y.index), int(x.kind)-int(y.kind), int(x.reg-y.reg))
	})
	var out []mir.Inst
	for edits := p.edits; len(edits) > 0; {
		b := edits[0].block
		out = slices.Grow(out[:0], len(b.Insts)+len(edits))
		for i, in := range b.Insts {
			for ; len(edits) > 0 && edits[0].block == b && int(edits[0].index) == i; edits = edits[1:] {
				switch r := edits[0].reg; edits[0].kind {
				case storeBefore:
					out = append(out, s.f.Store(r, s.slot(r)))
				case reloadBefore:
					out = append(out, s.reload(r, r))
				case reloadInstead:
					in = s.reload(in.Dst, r)
				}
			}
			out = append(out, in)
		}
		b.Insts = append(b.Insts[:0], out...)
	}
}
