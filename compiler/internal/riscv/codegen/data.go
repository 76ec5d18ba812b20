package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
)

// Linkers turn an access within 2 KiB of gp into one instruction. They put gp 2 KiB into the small data.
const (
	maxNearSize  = 512  // of one global
	maxNearTotal = 3072 // which leaves some room for other objects
	// nearMargin is skipped, because GNU ld distrusts the very start of that range.
	nearMargin = 64
)

// bySize returns the globals that m allocates, smallest first. The large ones
// then lie between no code and the data that it is most likely to need near.
func bySize(m *ir.Module) []*ir.Global {
	globals := slices.DeleteFunc(slices.Clone(m.Globals), func(g *ir.Global) bool { return g.Declared || g.Common })
	slices.SortStableFunc(globals, func(a, b *ir.Global) int { return cmp.Compare(a.Size, b.Size) })
	return globals
}

// chooseNear returns the globals that go in the small data sections.
func chooseNear(m *ir.Module) map[string]bool {
	near := map[string]bool{}
	var total int64
	for _, g := range bySize(m) {
		if total += g.Size; g.Size > maxNearSize || total > maxNearTotal {
			break
		}
		near[g.Name] = !g.ReadOnly && g.Linkage < ir.Constructor
	}
	return near
}

func (p *program) sectionOf(g *ir.Global) string {
	isZero := !slices.ContainsFunc(g.Data, func(d ir.Datum) bool { return d.Bits != 0 || d.Sym != "" })
	switch {
	case g.Linkage == ir.Constructor:
		return withPriority(".init_array", g.Priority)
	case g.Linkage == ir.Destructor:
		return withPriority(".fini_array", g.Priority)
	case p.near[g.Name] && isZero:
		return ".sbss"
	case p.near[g.Name]:
		return ".sdata"
	case isZero:
		return ".bss"
	case g.ReadOnly:
		return ".rodata"
	}
	return ".data"
}

func withPriority(section string, priority uint16) string {
	if priority == ir.DefaultPriority {
		return section
	}
	return fmt.Sprintf("%s.%05d", section, priority)
}

// linkerSymbols returns the statements for the symbols that the linker allocates, or may leave null.
func (p *program) linkerSymbols() (out []asm.Stmt) {
	for _, g := range p.module.Globals {
		if g.Common {
			out = append(out, asm.Common(g.Name, max(g.Size, 1), alignment(g)))
		} else if g.Declared && g.Linkage == ir.Weak {
			out = append(out, asm.Weak(g.Name))
		}
	}
	for _, f := range p.module.Funcs {
		if !f.HasBody() && f.Linkage == ir.Weak {
			out = append(out, asm.Weak(f.Name))
		}
	}
	return out
}

func alignment(g *ir.Global) int64 {
	if g.Size >= 8 {
		return max(g.Align, 8)
	}
	return max(g.Align, 1)
}

// data returns the statements that define the globals.
func (p *program) data() []asm.Stmt {
	const perGlobal = 6
	count := perGlobal
	for _, g := range p.module.Globals {
		count += perGlobal + len(g.Data)
	}
	out := make([]asm.Stmt, 0, count)
	current := ""
	if slices.ContainsFunc(p.module.Globals, func(g *ir.Global) bool { return p.near[g.Name] }) {
		current = ".sdata"
		out = append(out, asm.Section(current), asm.Zero(nearMargin))
	}
	zeros := newSpreader(p.Tuning)
	for _, g := range bySize(p.module) {
		if section := p.sectionOf(g); section != current {
			current, out = section, append(out, asm.Section(section))
		}
		if current == ".bss" && p.Optimize {
			if gap := zeros.place(g); gap > 0 {
				out = append(out, asm.Zero(gap))
			}
		}
		out = append(appendLinkage(out, g.Name, g.Linkage), asm.Align(alignment(g)), asm.Object(g.Name), asm.Label(g.Name))
		out = append(appendContents(out, g), asm.End(g.Name))
	}
	return out
}

func appendContents(out []asm.Stmt, g *ir.Global) []asm.Stmt {
	var end int64
	for data := g.Data; len(data) > 0; data = data[1:] {
		d := data[0]
		if d.Bits == 0 && d.Sym == "" {
			continue
		}
		if d.Offset > end {
			out = append(out, asm.Zero(d.Offset-end))
		}
		end = d.Offset + d.Type.Size()
		switch {
		case d.Sym != "":
			out = append(out, asm.Address(d.Sym, d.Bits))
		case d.Type == ir.I8:
			text := []byte{byte(d.Bits)}
			for ; len(data) > 1 && data[1].Type == ir.I8 && data[1].Offset == end; data, end = data[1:], end+1 {
				text = append(text, byte(data[1].Bits))
			}
			out = append(out, asm.Bytes(string(text)))
		default:
			out = append(out, asm.Integer(int(d.Type.Size()), d.Bits))
		}
	}
	if rest := max(g.Size, 1) - end; rest > 0 {
		out = append(out, asm.Zero(rest))
	}
	return out
}
