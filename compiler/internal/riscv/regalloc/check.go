package regalloc

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A symbol names a value of the function before allocation. Copies and equal constants share one.
type symbol int32

// A location is a physical register or, from mir.FirstVirtual on, a spill slot.
type location int32

// holdings lists the symbols that each location certainly holds. The lists are never edited.
type holdings map[location][]symbol

type checker struct {
	before, after *mir.Func
	symbols       []symbol // by register of before; for a physical one, at the place reached
	constants     map[mir.Computation]symbol
	// incoming holds the symbol of what an instruction, or nil for the caller, leaves in a register.
	incoming map[incomingKey]symbol
	count    symbol
	entries  []holdings
	// lastNeeded holds, by symbol, the index of the last block that can lead to a use.
	lastNeeded map[symbol]int
}

type incomingKey struct {
	from *mir.Inst
	reg  mir.Reg
}

// Check proves, without running it, that after, the allocated function, reads in every
// operand the value that before reads. It follows which values each register and
// slot holds on all paths, and shares no analysis with the allocator.
func Check(before, after *mir.Func) error {
	c := &checker{before: before, after: after, symbols: make([]symbol, before.NumRegs()), count: symbol(before.NumRegs()),
		constants: map[mir.Computation]symbol{{}: 0}, incoming: map[incomingKey]symbol{},
		entries: make([]holdings, len(before.Blocks)), lastNeeded: map[symbol]int{}}
	c.nameValues()
	c.entries[0] = holdings{}
	for r := range mir.Allocatable.All() {
		c.entries[0][location(r)] = []symbol{c.left(nil, r)}
	}
	// Holdings only shrink, so an operand that is wrong on the way is wrong at the fixed point.
	stale := make([]bool, len(before.Blocks))
	stale[0] = true
	for again := true; again; {
		again = false
		for i, b := range before.Blocks {
			if !stale[i] {
				continue
			}
			stale[i] = false
			state := maps.Clone(c.entries[i])
			if err := c.run(b, after.Blocks[i], state); err != nil {
				return fmt.Errorf("in %v: %w", b, err)
			}
			for _, succ := range b.Succs {
				if c.flow(b, succ, state) {
					stale[succ.Index], again = true, again || succ.Index <= i
				}
			}
		}
	}
	return nil
}

// run walks both versions of a block. They differ only in copies, constants, spills and reloads.
func (c *checker) run(original, allocated *mir.Block, state holdings) error {
	c.enter(original)
	rest := allocated.Insts
	for i := range original.Insts {
		want := &original.Insts[i]
		if want.Op != isa.MV && !want.IsConstant() {
			for len(rest) > 0 && c.transfer(&rest[0], state) {
				rest = rest[1:]
			}
			if len(rest) == 0 || rest[0].Op != want.Op || rest[0].Imm != want.Imm {
				return fmt.Errorf("%v is missing", want)
			}
			if err := c.execute(want, &rest[0], state); err != nil {
				return fmt.Errorf("%v became %v: %w", want, &rest[0], err)
			}
			rest = rest[1:]
		}
		c.name(want)
	}
	return nil
}

// transfer applies in if it only moves a value, and reports whether it does.
func (c *checker) transfer(in *mir.Inst, state holdings) bool {
	slot := location(mir.FirstVirtual) + location(in.Slot)
	switch {
	case in.Op == isa.MV:
		state[location(in.Dst)] = state.of(in.Src[0])
	case in.IsConstant():
		state[location(in.Dst)] = []symbol{c.constant(in)}
	case in.Slot < mir.FirstSpill:
		return false
	case in.IsLoad():
		state[location(in.Dst)] = state[slot]
	default:
		state[slot] = state.of(in.Src[1])
	}
	return true
}

func (h holdings) of(r mir.Reg) []symbol {
	if r == mir.Zero {
		return []symbol{0}
	}
	return h[location(r)]
}

func (c *checker) execute(want, got *mir.Inst, state holdings) error {
	var clobbers, reads mir.RegSet
	if want.Effects != nil {
		clobbers, reads = want.Effects.Clobbers, want.Effects.Reads
	}
	for r := range reads.All() {
		if !slices.Contains(state.of(r), c.symbols[r]) {
			return fmt.Errorf("%v holds the wrong value", r)
		}
	}
	for i, r := range want.Uses() {
		actual := got.Uses()[i]
		if r.IsVirtual() && (clobbers.Has(actual) || !slices.Contains(state.of(actual), c.symbols[r])) || !r.IsVirtual() && actual != r {
			return fmt.Errorf("%v does not hold %v", actual, r)
		}
	}
	for r := range clobbers.All() {
		state[location(r)] = nil
		if want.Effects.Results.Has(r) {
			state[location(r)] = []symbol{c.left(want, r)}
		}
	}
	actuals := slices.Collect(got.Defs())
	for i, def := range slices.Collect(want.Defs()) {
		if def.IsVirtual() {
			if !c.before.Usable(c.before.ClassOf(*def)).Has(*actuals[i]) {
				return fmt.Errorf("%v cannot hold %v", *actuals[i], *def)
			}
			state[location(*actuals[i])] = []symbol{c.symbols[*def]}
		}
	}
	return nil
}

// flow meets the entry of succ with what arrives from pred, and reports whether it changed.
func (c *checker) flow(pred, succ *mir.Block, state holdings) bool {
	becomes, redefined := map[symbol][]symbol{}, map[symbol]bool{}
	for _, phi := range succ.Phis {
		if s := symbol(phi.Dst); c.symbols[s] == s {
			arg := c.symbols[phi.Args[slices.Index(succ.Preds, pred)]]
			becomes[arg], redefined[s] = append(becomes[arg], s), true
		}
	}
	arriving := holdings{}
	for place, held := range state {
		var symbols []symbol
		for _, s := range held {
			if !redefined[s] && c.lastNeeded[s] >= succ.Index {
				symbols = append(symbols, s)
			}
			symbols = append(symbols, becomes[s]...)
		}
		if len(symbols) > 0 {
			arriving[place] = symbols
		}
	}
	entry := c.entries[succ.Index]
	if entry == nil {
		c.entries[succ.Index] = arriving
		return true
	}
	changed := false
	for place, held := range entry {
		kept := slices.DeleteFunc(slices.Clone(held), func(s symbol) bool { return !slices.Contains(arriving[place], s) })
		entry[place], changed = kept, changed || len(kept) < len(held)
	}
	return changed
}
