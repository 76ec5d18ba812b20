package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Promote keeps a location that a loop stores to in a register: it is loaded before
// the loop, and stored at the exits.
var Promote = &pass.Pass{
	Name:         "loop-promote",
	Doc:          "keep memory that a loop updates in a register",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return form.Each(f, 1, promoteStores) },
}

const (
	maxPromotedPerLoop = 16
	maxPromotionExits  = 16
)

func promoteStores(l *form.Loop) bool {
	isCandidate := func(v *ir.Value) bool { return v.Op == ir.OpStore && form.IsPlainAccess(v) && !l.Defines(v.Args[0]) }
	if !l.Has(isCandidate) {
		return false
	}
	exits := form.ExitBlocks(l.Loop)
	if len(exits) == 0 || len(exits) > maxPromotionExits {
		return false
	}
	var accesses []*ir.Value
	for v := range l.Values() {
		if l.Memory.Reads(v) || l.Memory.Writes(v) {
			accesses = append(accesses, v)
		}
	}
	c, safety, promoted := conflicts{l, conflictFuel}, l.Safety(), 0
	seen, locations := map[*ir.Value]bool{}, make([]*analysis.Location, len(accesses))
	for _, store := range accesses {
		if !isCandidate(store) || seen[store.Args[0]] || c.fuel < 0 || promoted == maxPromotedPerLoop {
			continue
		}
		seen[store.Args[0]] = true
		if group := c.exclusiveGroup(store, accesses, locations); group == nil {
			l.Func.Refuse(store, "another access in the loop may touch its location")
		} else if !safety.CanStore(store) {
			l.Func.Refuse(store, "it may fault, and the loop may not reach it")
		} else {
			l.Func.Accept(store, "keep its location in a register")
			promoteGroup(l, store, group, exits)
			l.Scev.Forget()
			clear(locations)
			promoted++
		}
	}
	return promoted > 0
}

// exclusiveGroup returns the loads and stores of exactly the location of store, or nil if anything else touches it.
// locations holds those of the accesses, as far as they are known.
func (c *conflicts) exclusiveGroup(store *ir.Value, accesses []*ir.Value, locations []*analysis.Location) (group []*ir.Value) {
	location := c.Memory.Location(store)
	for i, v := range accesses {
		if v.Block == nil {
			continue
		}
		if form.IsPlainAccess(v) && !c.Defines(v.Args[0]) && analysis.AccessType(v) == analysis.AccessType(store) {
			if locations[i] == nil {
				locations[i] = new(c.Memory.Location(v))
			}
			switch overlap := c.Memory.Alias(&location, locations[i]); {
			case overlap == analysis.MustAlias:
				group = append(group, v)
				continue
			case overlap == analysis.NoAlias && c.fuel > 0:
				c.fuel--
				continue
			}
		}
		if c.touches(v, store, &location, true) {
			return nil
		}
	}
	return group
}

// promoteGroup replaces the accesses of group, which is in program order.
func promoteGroup(l *form.Loop, model *ir.Value, group []*ir.Value, exits []*ir.Block) {
	address, t, flags := model.Args[0], analysis.AccessType(model), model.Flags
	for _, v := range group {
		flags &= v.Flags
	}
	variable := ir.NewVariable(t)
	variable.Define(l.Preheader(), l.Entry().At(model.Pos).Load(t, address, flags))
	for _, v := range group {
		if v.Op == ir.OpStore {
			variable.Define(v.Block, v.Args[1])
		}
	}
	for _, exit := range exits {
		value := variable.AtStart(exit)
		ir.Before(exit.FirstNonPhi()).At(model.Pos).Store(address, value, flags)
	}
	// The value of a load may be an earlier load of the group, so it is kept as an
	// extra operand, which replacing that load updates.
	for i, v := range group {
		if v.Op != ir.OpLoad {
			continue
		}
		if i > 0 && group[i-1].Block == v.Block {
			v.AddArg(group[i-1].Args[1])
		} else {
			v.AddArg(variable.AtStart(v.Block))
		}
	}
	for _, v := range slices.Backward(group) {
		v.ReplaceWith(v.Args[1])
	}
}
