package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

type emitter struct {
	f      *mir.Func
	out    []asm.Stmt
	tables []asm.Stmt
	labels []string // by block; empty for one that is only fallen into
	debug  *debugState
}

// emit returns the statements of a finished function.
func emit(f *mir.Func, source *ir.Func, debug bool) []asm.Stmt {
	e := &emitter{f: f, out: make([]asm.Stmt, 0, f.Size()+len(f.Blocks)+countLines(f)+32), labels: make([]string, len(f.Blocks))}
	e.out = append(appendLinkage(append(e.out, asm.Align(2)), f.Name, source.Linkage), asm.Function(f.Name), asm.Label(f.Name))
	if debug {
		e.startDebug(source.Pos)
	}
	for i := range f.Setup {
		e.instruction(&f.Setup[i])
	}
	if f.Pinned != 0 {
		e.out = append(e.out, asm.Label(f.InnerEntry()))
	}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if e.labels[succ.Index] == "" && (succ.Index != b.Index+1 || b.Terminator().Op == mir.Switch) {
				e.labels[succ.Index] = ".L" + f.Name + "." + strconv.Itoa(succ.Index)
			}
		}
	}
	for _, b := range f.Blocks {
		e.block(b)
	}
	if debug {
		e.out = append(e.out, asm.FrameEnd())
	}
	e.out = append(e.out, asm.End(f.Name))
	if len(e.tables) == 0 {
		return e.out
	}
	return slices.Concat(e.out, []asm.Stmt{asm.Section(".data.rel.ro"), asm.Align(8)}, e.tables, []asm.Stmt{asm.Section(".text")})
}

func (e *emitter) addTable(b *mir.Block) {
	e.tables = append(e.tables, asm.Label(b.Terminator().Sym))
	for _, succ := range b.Terminator().Effects.Table {
		e.tables = append(e.tables, asm.Address(e.labels[b.Succs[succ].Index], 0))
	}
}

func appendLinkage(out []asm.Stmt, name string, linkage ir.Linkage) []asm.Stmt {
	switch linkage {
	case ir.External:
		return append(out, asm.Global(name))
	case ir.Weak:
		return append(out, asm.Weak(name))
	}
	return out
}

func (e *emitter) add(in isa.Inst) { e.out = append(e.out, asm.Instruction(in)) }

func (e *emitter) block(b *mir.Block) {
	if label := e.labels[b.Index]; label != "" {
		e.out = append(e.out, asm.Label(label))
	}
	if e.debug != nil {
		e.describeFrame(b.Saved)
	}
	for i := range b.Insts {
		in := &b.Insts[i]
		if in.Op == isa.J && b.Succs[0].Index == b.Index+1 {
			return
		}
		if e.debug != nil && in.Pos != nil {
			e.locate(*in.Pos)
		}
		switch {
		case in.Op == isa.J:
			e.add(isa.Inst{Op: isa.J, Sym: e.labels[b.Succs[0].Index]})
		case in.Op == mir.Switch:
			e.add(isa.Inst{Op: isa.JR, Rs1: isa.Reg(in.Src[0])})
			e.addTable(b)
		case in.IsBranch():
			e.branch(b)
		default:
			e.instruction(in)
		}
		if e.debug != nil && in.Flags != 0 {
			e.trackFrame(in)
		}
	}
}

// branch falls through to a target if it can, and otherwise jumps to the rarer one.
func (e *emitter) branch(b *mir.Block) {
	in, target, other := b.Terminator(), b.Succs[0], b.Succs[1]
	op := in.Op
	if target.Index == b.Index+1 || other.Index != b.Index+1 && b.Taken < 0.5 {
		op, target, other = op.Inverse(), other, target
	}
	if target != other {
		e.add(abbreviate(isa.Inst{Op: op, Rs1: isa.Reg(in.Src[0]), Rs2: isa.Reg(in.Src[1]), Sym: e.labels[target.Index]}))
	}
	if other.Index != b.Index+1 {
		e.add(isa.Inst{Op: isa.J, Sym: e.labels[other.Index]})
	}
}

func (e *emitter) instruction(in *mir.Inst) {
	out := isa.Inst{Op: in.Op, Rd: isa.Reg(in.Dst), Rs1: isa.Reg(in.Src[0]), Rs2: isa.Reg(in.Src[1]), Imm: in.Imm, Sym: in.Sym}
	switch in.Op {
	case mir.InlineAsm:
		e.inlineAsm(in.Effects.Asm)
		return
	case mir.Probe:
		e.probe(out.Rd, in.Imm)
		return
	case isa.LI:
		if in.Imm != int64(int32(in.Imm)) {
			for _, part := range isa.LoadConstant(out.Rd, in.Imm, e.f.Arch) {
				e.add(part)
			}
			return
		}
	case isa.MV:
		out = move(in.Dst, in.Src[0])
	case isa.ADD:
		out.Imm = 0
	case isa.FCVTWS, isa.FCVTWD, isa.FCVTLS, isa.FCVTLD, isa.FCVTWUS, isa.FCVTWUD, isa.FCVTLUS, isa.FCVTLUD:
		out.Mode = isa.RTZ
	case isa.FLW, isa.FLD, isa.SB, isa.SH, isa.SW, isa.SD, isa.FSW, isa.FSD:
		if in.Sym != "" {
			out.Rs1 = isa.Reg(mir.Scratch)
		}
	}
	e.add(abbreviate(out))
}

// probe reads the stack that a large frame is about to take, so that one read falls in the guard
// if the frame would reach beyond it. The one free register holds the count and the address in turn.
func (e *emitter) probe(r isa.Reg, bytes int64) {
	again := ".L" + e.f.Name + ".probe"
	e.add(isa.Inst{Op: isa.LI, Rd: r, Imm: bytes / mir.ProbeInterval})
	e.out = append(e.out, asm.Label(again))
	e.add(isa.Inst{Op: isa.SLLI, Rd: r, Rs1: r, Imm: mir.ProbeShift})
	e.add(isa.Inst{Op: isa.SUB, Rd: r, Rs1: isa.SP, Rs2: r})
	e.add(isa.Inst{Op: isa.LB, Rs1: r})
	e.add(isa.Inst{Op: isa.SUB, Rd: r, Rs1: isa.SP, Rs2: r})
	e.add(isa.Inst{Op: isa.SRLI, Rd: r, Rs1: r, Imm: mir.ProbeShift})
	e.add(isa.Inst{Op: isa.ADDI, Rd: r, Rs1: r, Imm: -1})
	e.add(isa.Inst{Op: isa.BNEZ, Rs1: r, Sym: again})
}

func move(dst, src mir.Reg) isa.Inst {
	in := isa.Inst{Op: isa.MV, Rd: isa.Reg(dst), Rs1: isa.Reg(src)}
	if in.Rd.IsFloat() {
		in.Op = isa.FMVD
	} else if src == mir.Zero {
		in.Op = isa.LI
	}
	return in
}

// abbreviate returns the alias under which people know in, if it has one.
func abbreviate(in isa.Inst) isa.Inst {
	for _, alias := range aliases {
		if alias.op != in.Op || alias.imm != in.Imm {
			continue
		}
		if alias.swapped && in.Rs1 == isa.Zero {
			return isa.Inst{Op: alias.alias, Rd: in.Rd, Rs1: in.Rs2, Sym: in.Sym}
		}
		if !alias.swapped && in.Rs2 == isa.Zero {
			return isa.Inst{Op: alias.alias, Rd: in.Rd, Rs1: in.Rs1, Sym: in.Sym}
		}
	}
	return in
}

// aliases apply if the immediate matches and the second source, or if swapped the first, is x0.
var aliases = [...]struct {
	op, alias isa.Op
	swapped   bool
	imm       int64
}{
	{isa.BEQ, isa.BEQZ, false, 0}, {isa.BNE, isa.BNEZ, false, 0}, {isa.BLT, isa.BLTZ, false, 0}, {isa.BGE, isa.BGEZ, false, 0},
	{isa.BLT, isa.BGTZ, true, 0}, {isa.BGE, isa.BLEZ, true, 0},
	{isa.SUB, isa.NEG, true, 0}, {isa.SUBW, isa.NEGW, true, 0}, {isa.SLTU, isa.SNEZ, true, 0},
	{isa.ADDI, isa.MV, false, 0}, {isa.ADDIW, isa.SEXTW, false, 0}, {isa.SLTIU, isa.SEQZ, false, 1}, {isa.XORI, isa.NOT, false, -1},
}

func (e *emitter) inlineAsm(statement *mir.Asm) {
	for _, output := range statement.Outputs {
		if output.Tied >= 0 && output.Reg != statement.Inputs[output.Tied] {
			e.add(move(output.Reg, statement.Inputs[output.Tied]))
		}
	}
	var text strings.Builder
	for _, piece := range statement.Pieces {
		text.WriteString(piece.Text)
		if piece.Input >= 0 {
			text.WriteString(statement.Inputs[piece.Input].String())
		} else if piece.Output >= 0 {
			text.WriteString(statement.Outputs[piece.Output].Reg.String())
		}
	}
	pos := statement.Pos
	e.out = append(e.out, asm.Inline(text.String(), fileName(pos), int(pos.Line), int(pos.Column)))
}
