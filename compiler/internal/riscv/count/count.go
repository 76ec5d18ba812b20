// Package count links any compiler's assembly with a counter in each block.
//
// The program is linked twice. The first link is the ordinary one, and its
// disassembly is what the map describes, so costs reflect every choice of the
// assembler and the linker. The second has the counters, and is the one that runs.
package count

import (
	"encoding/json"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/link"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/format/counters"
)

// Link returns the executable of the program and the runtime, with counters,
// and the counters.Map that describes them, in JSON.
func Link(program []*asm.Unit) (executable, mapJSON []byte, err error) {
	library, err := runtime.Assembly()
	if err != nil {
		return nil, nil, err
	}
	units := append(slices.Clone(program), library)
	for i := range units {
		if units[i], err = asm.ExpandInline(units[i]); err != nil {
			return nil, nil, err
		}
	}
	plain, err := locateSites(units)
	if err != nil {
		return nil, nil, err
	}
	p := &planner{plain: plain, Map: counters.Map{Version: counters.MapVersion}, unused: unusedRegisters(units[:len(program)], library)}
	for i, unit := range units {
		units[i] = p.instrument(i, unit, i == len(program))
	}
	support, err := supportUnit(p.Counters)
	if err != nil {
		return nil, nil, err
	}
	counted, err := assembleAndLink(append(units, support), link.Options{SpareGP: true})
	if err != nil {
		return nil, nil, err
	}
	mapJSON, err = json.Marshal(p.Map)
	return counted.Bytes(), append(mapJSON, '\n'), err
}

func assembleAndLink(units []*asm.Unit, options link.Options) (*object.File, error) {
	files := make([]*object.File, len(units))
	var err error
	for i, unit := range units {
		if files[i], err = asm.Assemble(unit); err != nil {
			return nil, err
		}
	}
	if files, err = runtime.AddCounterWriter(files); err != nil {
		return nil, err
	}
	return link.Link(files, options)
}
