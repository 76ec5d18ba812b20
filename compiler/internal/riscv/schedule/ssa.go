package schedule

import "github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"

// ssaFacts estimates where values are live, by the order of the blocks.
type ssaFacts struct {
	values []value // by register
	// By block: how many values are live on entry, its phis among them. For a header: how many of those its own blocks never read.
	entering, idle []level
}

type value struct {
	// first is the block that defines it. last is twice the block of its last use, and one more if it outlives that block.
	first, last int32
	updates     mir.Reg // the phi of a loop that it is the next value of
	// user is one more than the header of the latest loop that read it.
	user int32
}

func findSSAFacts(f *mir.Func) *ssaFacts {
	levels := make([]level, 2*len(f.Blocks)+1)
	facts := &ssaFacts{values: make([]value, f.NumRegs(), f.NumRegs()+spareNames), entering: levels[len(f.Blocks):], idle: levels[:len(f.Blocks)]}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			facts.values[phi.Dst].first = int32(b.Index)
			facts.entering[b.Index][f.ClassOf(phi.Dst)]++
			facts.entering[b.Index+1][f.ClassOf(phi.Dst)]--
			facts.idle[b.Index][f.ClassOf(phi.Dst)]--
		}
		for i := range b.Insts {
			for _, r := range b.Insts[i].Uses() {
				facts.use(f, r, b, 0)
			}
			for def := range b.Insts[i].Defs() {
				facts.values[*def].first = int32(b.Index)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, r := range phi.Args {
				if facts.use(f, r, b.Preds[i], 1); r.IsVirtual() && b.Preds[i].Index >= b.Index {
					facts.values[r].updates = phi.Dst
				}
			}
		}
	}
	for r := mir.FirstVirtual; int(r) < len(facts.values); r++ {
		if v := facts.values[r]; v.last/2 > v.first {
			facts.entering[v.first+1][f.ClassOf(r)]++
			facts.entering[v.last/2+1][f.ClassOf(r)]--
		}
	}
	for i := range f.Blocks {
		for class := range mir.NumClasses {
			facts.entering[i+1][class] += facts.entering[i][class]
			facts.idle[i][class] += facts.entering[i][class]
		}
	}
	return facts
}

// use notes that r is read in b or, if past is 1, at its end.
func (facts *ssaFacts) use(f *mir.Func, r mir.Reg, b *mir.Block, past int32) {
	if !r.IsVirtual() {
		return
	}
	v := &facts.values[r]
	v.last = max(v.last, 2*int32(b.Index)+past)
	for loop := b.Loop; loop != nil && int(v.first) < loop.Header.Index; loop = loop.Parent {
		end, header := 2*int32(loop.Last.Index)+1, int32(loop.Header.Index)
		if loop == b.Loop && v.user != header+1 {
			v.user = header + 1
			facts.idle[header][f.ClassOf(r)]--
		}
		if v.last > end {
			break
		}
		v.last = end
	}
}
