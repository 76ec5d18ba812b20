// Package mir is the machine IR: RISC-V instructions in basic blocks, on virtual
// and physical registers.
//
// Up to register allocation a function is in SSA form, has no critical edges,
// and keeps physical registers live only within a block. Its blocks are in
// reverse postorder, with those of each loop together. After allocation passes
// may change the graph, and loops and dominance no longer mean anything.
package mir

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Func is a function.
type Func struct {
	Name   string
	Arch   isa.Arch
	Tuning core.Tuning
	Blocks []*Block

	// Preserved holds the registers that callers expect unchanged, ra among them.
	Preserved RegSet
	// Recursive is set if the function may call itself.
	Recursive bool
	// CallersAdapt is set if all other callers will learn which registers the function overwrites.
	CallersAdapt bool
	Frame        Frame

	// Setup runs before the entry block, except when the function calls itself at its
	// InnerEntry. It fills the Pinned registers, which nothing else in the function writes.
	Setup  []Inst
	Pinned RegSet

	Classes []Class // of the virtual registers

	// Accesses holds the loads and stores of the source, and Overlaps compares them. Unoptimized code lists none.
	Accesses []*ir.Value
	Overlaps *analysis.Overlaps
}

// Block is a run of instructions that ends in a branch, J, Switch, RET, TAIL or
// UNIMP. A branch goes to Succs[0] if its condition holds, and else to Succs[1].
type Block struct {
	Index        int // in Func.Blocks
	Phis         []Phi
	Insts        []Inst
	Preds, Succs []*Block

	Freq  float64 // estimated runs per run of the function
	Taken float64 // estimated probability of a branch's Succs[0]
	Loop  *Loop   // the innermost one, or nil
	// DomFirst and DomEnd bound the preorder numbers of the block's subtree of the dominator tree, until scheduling.
	DomFirst, DomEnd int32

	// Scheduled is how many instructions it had when they were ordered before allocation, or 0.
	Scheduled int
	// Saved holds the registers whose caller's value is in the frame on entry, and sp if there is a frame.
	Saved RegSet
}

// Phi sets Dst to Args[i] when control comes from Preds[i].
type Phi struct {
	Dst  Reg
	Args []Reg
	Word bool // the value has at most 32 bits
}

// Loop is a natural loop. Its blocks are those from Header to Last in Func.Blocks.
type Loop struct {
	Preheader, Header, Last *Block
	Parent                  *Loop
}

// Contains reports whether b is in l or a loop inside it.
func (l *Loop) Contains(b *Block) bool { return l.Header.Index <= b.Index && b.Index <= l.Last.Index }

// Slot names a part of the stack frame.
type Slot int32

// The slots. Those from FirstSpill on hold one register each.
const (
	NoSlot    Slot = iota
	Arguments      // the arguments that the caller passed on the stack; never written
	Locals         // the variables whose address is taken
	FirstSpill
)

// Frame describes the stack frame.
type Frame struct {
	Outgoing, Locals int64 // bytes of arguments to callees, and of Locals
	Spills           int32

	// These are known once the frame is laid out.
	Size     int64
	SaveArea int64  // the offset from sp at which Saves are kept, in ascending order
	Saves    RegSet // the registers that are saved anywhere
}

// NewSpill returns a fresh slot for one register.
func (f *Frame) NewSpill() Slot {
	f.Spills++
	return FirstSpill + Slot(f.Spills-1)
}

// SaveOffset returns the offset from sp at which the caller's r is kept.
func (f *Frame) SaveOffset(r Reg) int64 { return f.SaveArea + 8*int64((f.Saves&(r.Set()-1)).Len()) }

// InnerEntry returns the label that follows Setup.
func (f *Func) InnerEntry() string { return ".L" + f.Name + ".inner" }

// Usable returns the registers of a class that f's values may be given.
func (f *Func) Usable(class Class) RegSet { return class.Regs() &^ f.Pinned }

// NewReg returns a fresh virtual register.
func (f *Func) NewReg(class Class) Reg {
	f.Classes = append(f.Classes, class)
	return Reg(f.NumRegs() - 1)
}

// NumRegs returns a bound on the registers, physical and virtual.
func (f *Func) NumRegs() int { return int(FirstVirtual) + len(f.Classes) }

// ClassOf returns the class of any register.
func (f *Func) ClassOf(r Reg) Class {
	if r.IsVirtual() {
		return f.Classes[r-FirstVirtual]
	}
	return Class(r / Reg(isa.FT0))
}

// Load returns an instruction that fills the whole of dst from a slot.
func (f *Func) Load(dst Reg, slot Slot) Inst {
	return Inst{Op: [...]isa.Op{isa.LD, isa.FLD}[f.ClassOf(dst)], Dst: dst, Slot: slot}
}

// Store returns an instruction that writes the whole of src to a slot.
func (f *Func) Store(src Reg, slot Slot) Inst {
	return Inst{Op: [...]isa.Op{isa.SD, isa.FSD}[f.ClassOf(src)], Src: [2]Reg{1: src}, Slot: slot}
}

// Size counts the instructions.
func (f *Func) Size() int {
	size := 0
	for _, b := range f.Blocks {
		size += len(b.Insts)
	}
	return size
}

// Cost estimates how many instructions one run of f executes.
func (f *Func) Cost() (cost float64) {
	for _, b := range f.Blocks {
		cost += float64(b.Freq * float64(len(b.Insts)))
	}
	return cost
}

// Relink numbers the blocks and recomputes their predecessors. f must have no phis.
func (f *Func) Relink() {
	for i, b := range f.Blocks {
		b.Index, b.Preds = i, b.Preds[:0]
	}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			succ.Preds = append(succ.Preds, b)
		}
	}
}

// LiveOut returns, by block index, the physical registers that are live at each block's end.
func (f *Func) LiveOut() []RegSet {
	count := len(f.Blocks)
	sets := make([]RegSet, 3*count)
	in, written, out := sets[:count], sets[count:2*count], sets[2*count:]
	for i, b := range f.Blocks {
		for j := len(b.Insts) - 1; j >= 0; j-- {
			writes := b.Insts[j].Writes()
			in[i] = in[i]&^writes | b.Insts[j].Reads()
			written[i] |= writes
		}
	}
	for work := slices.Clone(f.Blocks); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, pred := range b.Preds {
			out[pred.Index] |= in[b.Index]
			if more := out[pred.Index] &^ written[pred.Index] &^ in[pred.Index]; more != 0 {
				in[pred.Index] |= more
				work = append(work, pred)
			}
		}
	}
	return out
}

// Terminator returns the last instruction.
func (b *Block) Terminator() *Inst { return &b.Insts[len(b.Insts)-1] }

// Append inserts instructions before the terminator.
func (b *Block) Append(insts ...Inst) { b.Insts = slices.Insert(b.Insts, len(b.Insts)-1, insts...) }

// Prepend inserts instructions at the start.
func (b *Block) Prepend(insts ...Inst) { b.Insts = slices.Insert(b.Insts, 0, insts...) }

// Sweep drops the Deleted instructions.
func (b *Block) Sweep() {
	kept := 0
	for i := range b.Insts {
		if b.Insts[i].Op == Deleted {
			continue
		}
		if kept != i {
			b.Insts[kept] = b.Insts[i]
		}
		kept++
	}
	b.Insts = b.Insts[:kept]
}

// Dominates reports whether every path to other passes b.
func (b *Block) Dominates(other *Block) bool {
	return b.DomFirst <= other.DomFirst && other.DomFirst < b.DomEnd
}

// IsHeader reports whether b is the header of a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// Chance estimates the probability that b goes on to Succs[i].
func (b *Block) Chance(i int) float64 {
	switch {
	case len(b.Succs) != 2:
		return 1 / float64(len(b.Succs))
	case i == 0:
		return b.Taken
	}
	return 1 - b.Taken
}

// Spread grows each block's set until it holds those of all its predecessors,
// or if forward is false, those of all its successors.
func (f *Func) Spread(sets []RegSet, forward bool) {
	work := slices.Clone(f.Blocks)
	if forward {
		slices.Reverse(work)
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		neighbours := b.Preds
		if forward {
			neighbours = b.Succs
		}
		for _, next := range neighbours {
			if sets[b.Index]&^sets[next.Index] != 0 {
				sets[next.Index] |= sets[b.Index]
				work = append(work, next)
			}
		}
	}
}

// Between returns, by block index, the registers for which the block lies on a
// path between two blocks that have it in their marks. No path enters such a region twice.
func (f *Func) Between(marks []RegSet) []RegSet {
	after, before := slices.Clone(marks), slices.Clone(marks)
	f.Spread(after, true)
	f.Spread(before, false)
	for i := range after {
		after[i] &= before[i]
	}
	return after
}
