package mir

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// String returns the function as text, for tests and debugging.
func (f *Func) String() string {
	var text strings.Builder
	text.WriteString(f.Name + ":\n")
	for i := range f.Setup {
		text.WriteString("  " + f.Setup[i].String() + "\n")
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%v: ; runs %.3g\n", b, b.Freq)
		for _, phi := range b.Phis {
			fmt.Fprintf(&text, "  %v = phi %v from %v\n", phi.Dst, phi.Args, b.Preds)
		}
		for i := range b.Insts {
			line := b.Insts[i].String()
			if i == len(b.Insts)-1 && len(b.Succs) > 0 {
				line += fmt.Sprint(" ", b.Succs)
			}
			text.WriteString("  " + line + "\n")
		}
	}
	return text.String()
}

func (b *Block) String() string { return fmt.Sprint("b", b.Index) }

func (s Slot) String() string {
	if s < FirstSpill {
		return [...]string{Arguments: "arguments", Locals: "locals"}[s]
	}
	return fmt.Sprint("spill", int(s-FirstSpill))
}

func (in *Inst) String() string {
	switch in.Op {
	case Undefined:
		return fmt.Sprintf("%v = undefined", in.Dst)
	case Probe:
		return fmt.Sprintf("%v = probe %d", in.Dst, in.Imm)
	case InlineAsm:
		return fmt.Sprint("asm ", in.Effects.Asm.Outputs, in.Effects.Asm.Inputs)
	case Switch:
		return fmt.Sprint("switch ", in.Src[0], in.Effects.Table)
	}
	var operands []string
	for _, operand := range in.Op.Operands() {
		if text := in.operandText(operand); text != "" {
			operands = append(operands, text)
		}
	}
	text := strings.TrimSpace(in.Op.String() + " " + strings.Join(operands, ", "))
	if in.Dst != Zero {
		return fmt.Sprintf("%v = %s", in.Dst, text)
	}
	return text
}

func (in *Inst) operandText(operand isa.Operand) string {
	base := in.Src[0].String()
	if in.Slot != NoSlot {
		base = in.Slot.String()
	}
	switch operand {
	case isa.Xd, isa.Fd, isa.Rounding, isa.BranchTarget, isa.JumpTarget:
		return ""
	case isa.Xs1, isa.Fs1:
		return base
	case isa.Xs2, isa.Fs2:
		return in.Src[1].String()
	}
	switch {
	case in.Sym != "":
		return string(isa.AppendValue(nil, in.Sym, in.Imm))
	case operand == isa.LoadAddress || operand == isa.StoreAddress:
		return fmt.Sprintf("%d(%s)", in.Imm, base)
	}
	return fmt.Sprint(in.Imm)
}
