package scalar

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// traits summarize the operands of an instruction: a bit for the operation of each, and those below.
type traits uint64

// These traits use the bits of operations that yield no value, which are never operands.
const (
	hasSmallLiteral  traits = 1 << ir.OpStore  // -1, 0, 1 or 2; any float counts
	hasLimit         traits = 1 << ir.OpMemset // min or max
	hasEqualOperands traits = 1 << ir.OpMemcpy
	isEquality       traits = 1 << ir.OpMemmove
	isNonStrict      traits = 1 << ir.OpAsm
)

func traitsOf(v *ir.Value) (has traits) {
	for _, arg := range v.Args {
		if has |= 1 << arg.Op; !arg.IsConst() {
			continue
		}
		if -1 <= arg.Aux && arg.Aux <= 2 || arg.Type.IsFloat() {
			has |= hasSmallLiteral
		}
		if arg.Aux == arg.Type.Max() || arg.Aux == arg.Type.Wrap(arg.Type.Min()) {
			has |= hasLimit
		}
	}
	if len(v.Args) == 2 && v.Args[0] == v.Args[1] {
		has |= hasEqualOperands
	}
	if v.Op == ir.OpICmp {
		has |= traitsOfPred(v.Pred())
	}
	return has
}

func traitsOfPred(p ir.Pred) traits {
	switch p {
	case ir.EQ, ir.NE, equalityPred:
		return isEquality
	case ir.SLE, ir.SGE, ir.ULE, ir.UGE:
		return isNonStrict
	}
	return 0
}

// traits returns those of every instruction that matches the operation t.
func (t *term) traits() (needs traits) {
	for _, arg := range t.args {
		switch arg.kind {
		case termOperation:
			needs |= 1 << arg.op
		case termConstant:
			needs |= 1 << ir.OpConst
		case termLiteral:
			needs |= hasSmallLiteral
		case termMin, termMax:
			needs |= hasLimit
		}
	}
	if len(t.args) == 2 && t.args[0].kind == termValue && t.args[1].kind == termValue && t.args[0].slot == t.args[1].slot {
		needs |= hasEqualOperands
	}
	if t.op == ir.OpICmp {
		needs |= traitsOfPred(t.pred)
	}
	return needs
}
