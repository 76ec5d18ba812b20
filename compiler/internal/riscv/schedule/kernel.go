package schedule

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// fresh returns a new register like r, which lives within the loop's body.
func (p *stages) fresh(r mir.Reg) mir.Reg {
	r = p.f.NewReg(p.f.ClassOf(r))
	index := int32(p.body.Index)
	p.regs, p.ssa.values = append(p.regs[:r], register{}), append(p.ssa.values[:r], value{first: index, last: 2 * index})
	return r
}

// first returns the name of r in the first head.
func (p *stages) first(r mir.Reg) mir.Reg {
	n := p.names[r]
	switch {
	case n == nil:
		return r
	case n.phi != nil:
		return n.phi.Args[1-p.edge]
	case n.first == mir.Zero:
		n.first = p.fresh(r)
	}
	return n.first
}

// current returns the name of r in the kernel's tail. What the tail does not define comes by a phi.
func (p *stages) current(r mir.Reg) mir.Reg {
	n := p.names[r]
	if n == nil {
		return r
	}
	if n.current == mir.Zero {
		if n.current = r; !p.speculates {
			n.current = p.fresh(r)
		}
		if p.isHeld(r) {
			p.held = append(p.held, r)
		}
	}
	return n.current
}

// ahead returns the name of r in the kernel's head, which is one iteration ahead of its tail.
func (p *stages) ahead(r mir.Reg) mir.Reg {
	n := p.names[r]
	switch {
	case n == nil:
		return r
	case n.phi != nil:
		return p.current(n.phi.Args[p.edge])
	case n.ahead == mir.Zero:
		n.ahead = p.fresh(r)
	}
	return n.ahead
}

func appendRenamed(out, insts []mir.Inst, name func(mir.Reg) mir.Reg) []mir.Inst {
	for _, in := range insts {
		in.Src, in.Dst = [2]mir.Reg{name(in.Src[0]), name(in.Src[1])}, name(in.Dst)
		out = append(out, in)
	}
	return out
}

// scheduleKernel builds the kernel in its best order, and returns its cost. entering is that of the body.
func (p *stages) scheduleKernel(entering level) int {
	p.kernel = &mir.Block{Index: p.body.Index, Preds: p.body.Preds, Succs: p.body.Succs, Freq: p.body.Freq, Taken: p.body.Taken, Loop: p.body.Loop}
	p.kernel.Insts = appendRenamed(appendRenamed(make([]mir.Inst, 0, len(p.body.Insts)), p.tail, p.current), p.head, p.ahead)
	name := p.ahead
	if p.speculates {
		name = p.current
	}
	p.kernel.Insts = appendRenamed(p.kernel.Insts, []mir.Inst{p.branch}, name)
	copies := p.keepForExit() + p.connect()
	p.blocks, p.entering = append(p.blocks[:0], p.kernel, p.latch), entering
	for _, phi := range p.body.Phis {
		p.entering[p.f.ClassOf(phi.Dst)]--
	}
	for _, phi := range p.kernel.Phis {
		p.entering[p.f.ClassOf(phi.Dst)]++
	}
	p.readNodes()
	for i := len(p.tail); i < len(p.nodes); i++ {
		for k := range p.nodes[i].accesses {
			p.nodes[i].accesses[k].ahead = true
		}
	}
	cost, changed := p.search()
	if changed {
		p.commit()
	}
	p.markScheduled()
	return cost + perCycle*copies
}

// outside is the place in value.last of what outlives the loop's body.
func (p *stages) outside() int32 { return 2*int32(p.latch.Index) + 1 }

// outlive returns the name of r in the kernel's head, and notes that it is needed afterwards.
func (p *stages) outlive(r mir.Reg) mir.Reg {
	if r = p.ahead(r); r.IsVirtual() {
		p.ssa.values[r].last = max(p.ssa.values[r].last, p.outside())
	}
	return r
}

// keepForExit notes what the kernel must leave behind, and returns how many copies that takes.
func (p *stages) keepForExit() (copies int) {
	for i := range p.tail {
		for _, r := range p.tail[i].Src {
			if n := p.names[r]; n != nil && !p.speculates {
				n.last = true
			}
		}
	}
	for _, r := range p.order {
		n := p.names[r]
		tested := p.speculates && slices.Contains(p.branch.Src[:], r)
		switch n.last = (n.last || tested || p.ssa.values[r].last > p.outside()) && p.isHeld(r); {
		case n.last && p.speculates:
			p.current(r)
			copies++
		case n.last:
			p.outlive(r)
		}
	}
	return copies
}

// connect gives the kernel its phis, and returns how many copies the back edge needs.
func (p *stages) connect() (copies int) {
	for i := 0; i < len(p.held); i++ {
		r := p.held[i]
		phi := mir.Phi{Dst: p.current(r), Args: make([]mir.Reg, 2)}
		next := p.outlive(r)
		phi.Args[p.edge] = next
		if n := p.names[r]; n.phi != nil && (p.names[n.phi.Args[p.edge]] == nil || p.isHeld(n.phi.Args[p.edge])) {
			copies++
		} else {
			p.ssa.values[next].updates = phi.Dst
		}
		p.kernel.Phis = append(p.kernel.Phis, phi)
	}
	return copies
}

func (p *stages) isHeld(r mir.Reg) bool { return p.names[r].phi != nil || p.names[r].inHead }

// install replaces the loop by the kernel. The body becomes the first head.
func (p *stages) install() {
	prologue, kernel, loop := p.body, p.kernel, p.body.Loop
	stay := slices.Index(prologue.Succs, p.latch)
	for i, r := range p.held {
		kernel.Phis[i].Args[1-p.edge] = p.first(r)
	}
	kernel.Preds, kernel.Succs = slices.Clone(prologue.Preds), slices.Clone(prologue.Succs)
	p.latch.Preds[0], p.latch.Succs[0] = kernel, kernel
	prologue.Insts = appendRenamed(prologue.Insts[:0], p.head, p.first)
	prologue.Preds, prologue.Freq, prologue.Loop = []*mir.Block{loop.Preheader}, loop.Preheader.Freq, loop.Parent
	if p.speculates {
		prologue.Insts, prologue.Succs = append(prologue.Insts, mir.Inst{Op: isa.J}), []*mir.Block{kernel}
		loop.Preheader, kernel.Succs[1-stay].Preds[0] = prologue, kernel
		p.followers[prologue] = []*mir.Block{kernel}
	} else {
		loop.Preheader = p.addEpilogue(stay)
	}
	kernel.Preds[1-p.edge], loop.Header, prologue.Phis = loop.Preheader, kernel, nil
}

// addEpilogue adds the last tail, to which the first head goes too if it has no successor. It returns the kernel's preheader.
func (p *stages) addEpilogue(stay int) *mir.Block {
	prologue, kernel := p.body, p.kernel
	exit, runs, again := prologue.Succs[1-stay], prologue.Freq, prologue.Chance(stay)
	newBlock := func(from, to *mir.Block, freq float64) *mir.Block {
		return &mir.Block{Insts: []mir.Inst{{Op: isa.J}}, Preds: []*mir.Block{from}, Succs: []*mir.Block{to}, Freq: freq, Loop: prologue.Loop}
	}
	epilogue := newBlock(nil, exit, runs)
	enter, bypass, leave := newBlock(prologue, kernel, runs*again), newBlock(prologue, epilogue, runs*(1-again)), newBlock(kernel, epilogue, runs*again)
	epilogue.Append(p.tail...)
	for _, r := range p.order {
		if p.names[r].last {
			epilogue.Phis = append(epilogue.Phis, mir.Phi{Dst: r, Args: []mir.Reg{p.first(r), p.ahead(r)}})
		}
	}
	prologue.Insts = appendRenamed(prologue.Insts, []mir.Inst{p.branch}, p.first)
	prologue.Succs[stay], prologue.Succs[1-stay], kernel.Succs[1-stay] = enter, bypass, leave
	epilogue.Preds, exit.Preds[0] = []*mir.Block{bypass, leave}, epilogue
	p.followers[prologue] = []*mir.Block{bypass, enter, kernel, p.latch, leave, epilogue}
	return enter
}
