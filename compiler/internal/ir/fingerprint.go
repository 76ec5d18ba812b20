package ir

import (
	"encoding/binary"
	"unsafe"
)

// AppendFingerprint appends bytes that are equal for two functions exactly when
// their canonical forms are, and that Restore reads back. They depend on this build
// of the compiler, so they suit caches in memory and no file.
// Without positions, only those of inline
// assembly count, since its errors show them.
func (f *Func) AppendFingerprint(out []byte, positions bool) []byte {
	w := fingerprint{out: out}
	w.text(f.Name)
	w.out = append(w.out, byte(f.Linkage), byte(f.Result), byte(boolBits(positions)))
	if positions {
		w.pos(f.Pos)
	}
	valueNumbers, blockNumbers := make([]int32, f.numValues), make([]int32, f.numBlocks)
	count := int32(0)
	number := func(v *Value) {
		count++
		valueNumbers[v.ID] = count
	}
	for _, param := range f.Params {
		number(param)
	}
	for i, b := range f.Blocks {
		blockNumbers[b.ID] = int32(i)
		for v := range b.Values() {
			number(v)
		}
	}
	w.int(int64(int(count) - len(f.Params)))
	w.int(int64(len(f.Blocks)))
	w.int(int64(len(f.Params)))
	for _, param := range f.Params {
		w.value(param)
	}
	for _, b := range f.Blocks {
		for _, list := range [...][]*Block{b.Preds, b.Succs} {
			w.int(int64(len(list)))
			for _, other := range list {
				w.int(int64(blockNumbers[other.ID]))
			}
		}
		for v := range b.Values() {
			w.value(v)
			if positions || v.Op == OpAsm {
				w.pos(v.Pos)
			}
			w.int(int64(len(v.Args)))
			for _, arg := range v.Args {
				w.int(int64(valueNumbers[arg.ID]))
				if valueNumbers[arg.ID] == 0 {
					w.value(arg)
					number(arg)
				}
			}
		}
	}
	return w.out
}

// AppendFingerprint appends bytes that are equal for two globals exactly when they are.
func (g *Global) AppendFingerprint(out []byte) []byte {
	w := fingerprint{out: out}
	w.text(g.Name)
	w.out = append(w.out, byte(g.Linkage), byte(boolBits(g.ReadOnly)), byte(boolBits(g.Declared)), byte(boolBits(g.Common)))
	w.int(int64(g.Priority))
	w.int(g.Size)
	w.int(g.Align)
	w.int(int64(len(g.Data)))
	for _, d := range g.Data {
		w.int(d.Offset)
		w.int(int64(d.Type))
		w.int(d.Bits)
		w.text(d.Sym)
	}
	return w.out
}

// MemorySize estimates the bytes that a fresh Clone keeps alive.
func (f *Func) MemorySize() int64 {
	const lists = 48 // operand, use and edge lists that outgrow their inline space
	return int64(f.numValues)*(valueBytes+lists) +
		int64(f.numBlocks)*int64(unsafe.Sizeof(Block{})+lists) +
		int64(len(f.leaves.slots))*int64(unsafe.Sizeof(f)) + int64(len(f.spare))*valueBytes
}

type fingerprint struct{ out []byte }

func (w *fingerprint) int(x int64) { w.out = binary.AppendVarint(w.out, x) }

func (w *fingerprint) text(s string) {
	w.int(int64(len(s)))
	w.out = append(w.out, s...)
}

func (w *fingerprint) pos(p Pos) {
	w.int(int64(p.Line))
	w.int(int64(p.Column))
	if p.File == nil {
		w.text("")
	} else {
		w.text(p.File.Name)
	}
}

// Most values have only an operation and a type. These bits, beside the type, say what else follows.
const (
	hasAux  = 1 << 6
	hasRest = 1 << 7
)

func (w *fingerprint) value(v *Value) {
	parts := byte(v.Type)
	if v.Aux != 0 {
		parts |= hasAux
	}
	if v.Flags != 0 || v.Op == OpGlobal || v.Op == OpCall || v.Op == OpAsm || v.Op == OpIndex && v.Extent != 0 ||
		v.Op.HasValueBound() && v.ValueBound != 0 {
		parts |= hasRest
	}
	w.out = append(w.out, byte(v.Op), parts)
	if v.Aux != 0 {
		w.int(v.Aux)
	}
	if parts&hasRest == 0 {
		return
	}
	w.out = append(w.out, byte(v.Flags))
	w.int(v.Extent | v.ValueBound) // no operation has both
	w.text(v.Sym)
	if v.Op == OpAsm {
		w.text(v.Asm.Template)
		w.text(v.Asm.Constraints)
		w.int(int64(len(v.Asm.Outputs)))
		for _, t := range v.Asm.Outputs {
			w.int(int64(t))
		}
	}
}
