package isel

import (
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// asmOperand is how one operand is written: text, perhaps a register, and more text.
type asmOperand struct {
	mir.AsmPiece
	suffix   string
	constant bool
}

func literalOperand(text string, constant bool) asmOperand {
	return asmOperand{AsmPiece: mir.AsmPiece{Text: text, Input: -1, Output: -1}, constant: constant}
}

// asmStatement is inline assembly being selected.
type asmStatement struct {
	*selector
	value       *ir.Value
	constraints []constraint
	operands    []asmOperand
	results     []mir.Reg // for each output in a register, virtual or fixed
	asm         mir.Asm
	effects     mir.Effects
	copies      [][2]mir.Reg // to fixed registers, from virtual ones
}

func (s *selector) inlineAsm(v *ir.Value) {
	statement := &asmStatement{selector: s, value: v, asm: mir.Asm{Pos: v.Pos}}
	if err := statement.build(); err != nil && s.err == nil {
		s.err = &mir.AsmError{Pos: v.Pos, Message: err.Error()}
	}
	s.asmCount++
}

func (a *asmStatement) build() (err error) {
	if a.constraints, a.effects.Clobbers, err = parseConstraints(a.value.Asm.Constraints); err != nil {
		return err
	}
	args, outputs := a.value.Args, a.value.Asm.Outputs
	for i := range a.constraints {
		var operand asmOperand
		switch c := &a.constraints[i]; {
		case c.output && !c.indirect && len(outputs) > 0:
			operand, err = a.output(c)
			outputs = outputs[1:]
		case (!c.output || c.indirect) && len(args) > 0:
			operand, err = a.input(c, args[0])
			args = args[1:]
		default:
			err = errors.New("it has a constraint but no value")
		}
		if err != nil {
			return fmt.Errorf("operand %d: %w", i, err)
		}
		a.operands = append(a.operands, operand)
	}
	if len(args)+len(outputs) > 0 {
		return errors.New("it has more operands than constraints")
	}
	if err := a.expandTemplate(); err != nil {
		return err
	}
	for _, pair := range a.copies {
		a.pass(pair[0], pair[1], &a.effects)
	}
	a.effects.Asm = &a.asm
	a.emit(mir.Inst{Op: mir.InlineAsm, Effects: &a.effects})
	a.takeResults()
	return nil
}

// registerClass returns the class that c offers a t, preferring t's own.
func registerClass(c *constraint, t ir.Type) (mir.Class, bool) {
	if c.allows("f") && (t.IsFloat() || !c.allows("rgX")) {
		return mir.Float, true
	}
	return mir.Int, c.allows("rgX")
}

func (a *asmStatement) output(c *constraint) (asmOperand, error) {
	if c.fixed != mir.Zero {
		a.results = append(a.results, c.fixed)
		a.effects.Results |= c.fixed.Set()
		a.effects.Clobbers |= c.fixed.Set()
		return literalOperand(c.fixed.String(), false), nil
	}
	class, ok := registerClass(c, a.value.Asm.Outputs[len(a.results)])
	if !ok {
		return asmOperand{}, fmt.Errorf("an output cannot have the constraint %q", c.text)
	}
	r := a.f.NewReg(class)
	a.results = append(a.results, r)
	a.asm.Outputs = append(a.asm.Outputs, mir.AsmOutput{Reg: r, Early: c.early, Tied: -1})
	return asmOperand{AsmPiece: mir.AsmPiece{Input: -1, Output: len(a.asm.Outputs) - 1}}, nil
}

// input chooses the best alternative for v: a constant before a register.
func (a *asmStatement) input(c *constraint, v *ir.Value) (asmOperand, error) {
	if c.tied >= 0 {
		return a.tiedInput(c.tied, v)
	}
	class, inRegister := registerClass(c, v.Type)
	switch x, isInt := v.Int(); {
	case c.indirect && c.allows("mAgX"):
		return a.memoryOperand(c, v), nil
	case c.indirect:
		return asmOperand{}, fmt.Errorf("a variable in memory cannot have the constraint %q", c.text)
	case c.fixed != mir.Zero:
		a.copies = append(a.copies, [2]mir.Reg{c.fixed, a.inClass(a.f.ClassOf(c.fixed), v)})
		return literalOperand(c.fixed.String(), false), nil
	case isInt && c.allowsConstant(x):
		return literalOperand(strconv.FormatInt(x, 10), true), nil
	case v.Op == ir.OpGlobal && c.allows("iX"):
		return literalOperand(string(isa.AppendSymbol(nil, v.Sym)), true), nil
	case inRegister:
		return a.registerOperand(a.inClass(class, v)), nil
	case c.allows("mA"):
		place := pointer{slot: mir.Locals, offset: a.f.Frame.Locals}
		a.f.Frame.Locals += 8
		a.storeValue(v, place, 0)
		return a.addressOperand(pointer{base: a.materialize(place)}), nil
	}
	return asmOperand{}, fmt.Errorf("the constraint %q needs %s", c.text, c.expectation())
}

func (a *asmStatement) tiedInput(index int, v *ir.Value) (asmOperand, error) {
	operand := a.operands[index]
	if fixed := a.constraints[index].fixed; fixed != mir.Zero {
		a.copies = append(a.copies, [2]mir.Reg{fixed, a.inClass(a.f.ClassOf(fixed), v)})
		return operand, nil
	}
	output := &a.asm.Outputs[operand.Output]
	if output.Tied >= 0 {
		return operand, fmt.Errorf("another input already matches operand %d", index)
	}
	output.Tied = a.registerOperand(a.inClass(a.f.ClassOf(output.Reg), v)).Input
	return operand, nil
}

func (a *asmStatement) memoryOperand(c *constraint, address *ir.Value) asmOperand {
	if c.allows("m") {
		return a.addressOperand(a.anchor(a.pointer(address)))
	}
	return a.addressOperand(pointer{base: a.reg(address)})
}

func (a *asmStatement) addressOperand(p pointer) asmOperand {
	operand := a.registerOperand(p.base)
	operand.Text, operand.suffix = strconv.FormatInt(p.offset, 10)+"(", ")"
	return operand
}

func (a *asmStatement) registerOperand(r mir.Reg) asmOperand {
	if r == mir.Zero {
		r = a.define(mir.Int, mir.Inst{Op: isa.LI})
	}
	a.asm.Inputs = append(a.asm.Inputs, r)
	return asmOperand{AsmPiece: mir.AsmPiece{Input: len(a.asm.Inputs) - 1, Output: -1}}
}

// floatOfSize returns the float type that carries the bits of the integer type t.
func floatOfSize(t ir.Type) ir.Type {
	if t.Bits() == 64 {
		return ir.F64
	}
	return ir.F32
}

// inClass returns the bits of v in a register of the given class.
func (a *asmStatement) inClass(class mir.Class, v *ir.Value) mir.Reg {
	switch {
	case class == mir.Int:
		return a.bits(v)
	case v.Type.IsFloat():
		return a.reg(v)
	}
	return a.floatFromBits(floatOfSize(v.Type), a.reg(v))
}

func (a *asmStatement) takeResults() {
	for i, r := range a.results {
		if !r.IsVirtual() {
			a.results[i] = a.take(r)
		}
	}
	for _, use := range a.value.Uses() {
		t, r := use.User.Type, a.results[use.User.Aux]
		if !t.IsFloat() && a.f.ClassOf(r) == mir.Float {
			r = a.bitsOfFloat(floatOfSize(t), r)
		}
		if t == ir.I32 {
			r = a.truncate(t, r)
		}
		a.regs[use.User.ID] = a.adopt(t, r)
	}
}

// expandTemplate cuts the template at each register, and fills in all else.
func (a *asmStatement) expandTemplate() error {
	var text strings.Builder
	for rest := a.value.Asm.Template; rest != ""; {
		literal, reference, found := strings.Cut(rest, "$")
		text.WriteString(literal)
		if !found {
			break
		}
		var operand asmOperand
		var err error
		if operand, rest, err = a.reference(reference); err != nil {
			return err
		}
		text.WriteString(operand.Text)
		if operand.Input >= 0 || operand.Output >= 0 {
			operand.Text = text.String()
			a.asm.Pieces = append(a.asm.Pieces, operand.AsmPiece)
			text.Reset()
			text.WriteString(operand.suffix)
		}
	}
	a.asm.Pieces = append(a.asm.Pieces, literalOperand(text.String(), false).AsmPiece)
	return nil
}

// reference reads what follows a dollar sign in the template.
func (a *asmStatement) reference(text string) (operand asmOperand, rest string, err error) {
	var number, modifier string
	switch {
	case strings.HasPrefix(text, "$"):
		return literalOperand("$", false), text[1:], nil
	case strings.HasPrefix(text, "{"):
		number, rest, _ = strings.Cut(text[1:], "}")
		number, modifier, _ = strings.Cut(number, ":")
	default:
		rest = strings.TrimLeft(text, "0123456789")
		number = text[:len(text)-len(rest)]
	}
	if number == "" && modifier == "uid" {
		return literalOperand(a.uniqueNumber(), false), rest, nil
	}
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= len(a.operands) {
		return operand, "", fmt.Errorf("the template names operand %q, but there are %d", number, len(a.operands))
	}
	switch operand = a.operands[index]; {
	case modifier == "z" && operand.constant && operand.Text == "0":
		operand.Text = "zero"
	case modifier == "i" && operand.constant:
		operand.Text = "i"
	case modifier == "i":
		operand = literalOperand("", false)
	case modifier != "" && modifier != "z":
		err = fmt.Errorf("unknown operand modifier %q", modifier)
	}
	return operand, rest, err
}

// uniqueNumber returns digits that no other statement of the program is likely to get.
func (a *asmStatement) uniqueNumber() string {
	name := fnv.New32a()
	name.Write([]byte(a.f.Name))
	return fmt.Sprintf("%d%010d", a.asmCount+1, name.Sum32())
}
