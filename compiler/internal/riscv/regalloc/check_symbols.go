package regalloc

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

func intern[K comparable](c *checker, table map[K]symbol, key K) symbol {
	if _, ok := table[key]; !ok {
		c.count++
		table[key] = c.count
	}
	return table[key]
}

func (c *checker) left(from *mir.Inst, r mir.Reg) symbol {
	return intern(c, c.incoming, incomingKey{from, r})
}

func (c *checker) constant(in *mir.Inst) symbol {
	if in.Op == isa.LI && in.Imm == 0 {
		return 0
	}
	return intern(c, c.constants, in.Computation())
}

// nameValues gives each virtual register its symbol, and finds how far each symbol is needed.
func (c *checker) nameValues() {
	for r := mir.FirstVirtual; int(r) < len(c.symbols); r++ {
		c.symbols[r] = symbol(r)
	}
	c.enter(c.before.Blocks[0])
	for _, b := range c.before.Blocks {
		for i := range b.Insts {
			if in := &b.Insts[i]; in.IsConstant() {
				c.name(in)
			}
		}
	}
	c.nameConstantPhis()
	reach := cycleEnds(c.before)
	need := func(r mir.Reg, b *mir.Block) {
		c.lastNeeded[c.symbols[r]] = max(c.lastNeeded[c.symbols[r]], reach[b.Index])
	}
	for _, b := range c.before.Blocks {
		c.enter(b)
		for i := range b.Insts {
			for _, r := range b.Insts[i].Uses() {
				need(r, b)
			}
			c.name(&b.Insts[i])
		}
	}
	for _, b := range c.before.Blocks {
		for _, phi := range b.Phis {
			for i, r := range phi.Args {
				need(r, b.Preds[i])
			}
		}
	}
}

// nameConstantPhis gives a phi that only ever merges one constant that constant's symbol, since the allocator may rebuild it.
func (c *checker) nameConstantPhis() {
	const unknown symbol = -1
	var phis []mir.Phi
	for _, b := range c.before.Blocks {
		phis = append(phis, b.Phis...)
	}
	for _, phi := range phis {
		c.symbols[phi.Dst] = unknown
	}
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			merged := c.symbols[phi.Dst]
			for _, arg := range phi.Args {
				switch s := c.symbols[arg]; {
				case s == unknown || s == merged:
				case merged == unknown && (s == 0 || int(s) > len(c.symbols)):
					merged = s
				default:
					merged = symbol(phi.Dst)
				}
			}
			c.symbols[phi.Dst], changed = merged, changed || merged != c.symbols[phi.Dst]
		}
	}
}

// cycleEnds returns, by block, the last block from which back edges can lead to it.
func cycleEnds(f *mir.Func) []int {
	ends := make([]int, len(f.Blocks))
	for start := 0; start < len(ends); {
		end := start
		for i := start; i <= end; i++ {
			for _, pred := range f.Blocks[i].Preds {
				end = max(end, pred.Index)
			}
		}
		for ; start <= end; start++ {
			ends[start] = end
		}
	}
	return ends
}

func (c *checker) enter(b *mir.Block) {
	if b.Index == 0 {
		for r := range mir.Allocatable.All() {
			c.symbols[r] = c.left(nil, r)
		}
	}
}

// name updates the symbols for an instruction of before.
func (c *checker) name(in *mir.Inst) {
	switch {
	case in.Op == isa.MV:
		c.symbols[in.Dst] = c.symbols[in.Src[0]]
	case in.IsConstant():
		c.symbols[in.Dst] = c.constant(in)
	case in.Effects != nil:
		for r := range in.Effects.Results.All() {
			c.symbols[r] = c.left(in, r)
		}
	}
}
