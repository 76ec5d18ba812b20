package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Reload hoists a load that only some iterations may overwrite, and repeats it in those.
var Reload = &pass.Pass{
	Name:         "loop-reload",
	Doc:          "load an invariant address again only after a write that may change it",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return form.Each(f, 1, reloadAfterWrites) },
}

const (
	maxReloadedPerLoop = 4
	maxReloads         = 2 // for each of those
)

func reloadAfterWrites(l *form.Loop) bool {
	if len(l.Blocks) == 1 || !l.IsInnermost() {
		return false
	}
	var loads, writes []*ir.Value
	for v := range l.Values() {
		if l.Memory.Writes(v) {
			writes = append(writes, v)
		} else if form.IsPlainAccess(v) && !l.Defines(v.Args[0]) && len(loads) < maxReloadedPerLoop {
			loads = append(loads, v)
		}
	}
	c, safety, changed := conflicts{l, conflictFuel}, l.Safety(), false
	for _, load := range loads {
		location := l.Memory.Location(load)
		var spoiled []*ir.Block
		for _, write := range writes {
			if len(spoiled) <= maxReloads && !slices.Contains(spoiled, write.Block) && c.touches(write, load, &location, false) {
				spoiled = append(spoiled, write.Block)
			}
		}
		if len(spoiled) > maxReloads || slices.ContainsFunc(spoiled, func(b *ir.Block) bool { return !isRarer(l, b, load.Block) }) || !safety.CanLoad(load) {
			continue
		}
		variable := ir.NewVariable(load.Type)
		for _, b := range append(spoiled, l.Preheader()) {
			variable.Define(b, ir.Before(b.Last()).At(load.Pos).Load(load.Type, load.Args[0], load.Flags))
		}
		load.ReplaceWith(variable.AtStart(load.Block))
		l.Scev.Forget()
		changed = true
	}
	return changed
}

// isRarer reports whether b runs only in iterations that run other too, and not in all of them.
func isRarer(l *form.Loop, b, other *ir.Block) bool {
	if l.Dom.Dominates(other, l.Latch()) {
		return !l.Dom.Dominates(b, l.Latch())
	}
	return b != other && l.Dom.Dominates(other, b)
}
