package sema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

const maxAsmOperands = 30 // as in GCC

// Asm is a checked inline assembly statement.
type Asm struct {
	Template        string // in LLVM's notation
	Outputs, Inputs []AsmOperand
	Clobbers        []string // "memory", or a register such as "x10" or "f0"
}

// AsmOperand is the alternative that was chosen for an operand.
type AsmOperand struct {
	// Code is "m" or "A" for memory; "f"; an output's number; or letters out of
	// "rinIJK", among which the back end chooses once it knows the constants.
	Code               string
	Read, EarlyClobber bool // an output's '+' and '&'
}

// InMemory reports whether the statement is given the operand's address.
func (o AsmOperand) InMemory() bool { return o.Code == "m" || o.Code == "A" }

// asmValue is an operand while its alternative is being chosen.
type asmValue struct {
	syntax.AsmOperand
	operand
	output       bool
	alternatives []string
}

// The costs of an operand's alternatives.
const (
	asImmediate = iota
	inOwnRegister
	inOtherRegister // an int in a float register, or the reverse
	inMemory
	impossible = 1 << 16
)

func (c *checker) asmStatement(s *syntax.Asm) {
	operands := slices.Concat(s.Outputs, s.Inputs)
	if len(operands) > maxAsmOperands {
		c.log.Errorf(s.Pos(), "inline assembly has at most %d operands", maxAsmOperands)
		return
	}
	c.function.callsOut, c.function.Symbol.ChangesArrays = true, true
	values, valid := make([]asmValue, len(operands)), true
	for i, o := range operands {
		if o.Name != "" && operandNamed(operands, o.Name) != i {
			c.log.Errorf(o.Constraint.Pos(), "two operands are named '%s'", o.Name)
		}
		values[i] = c.asmValue(o, i < len(s.Outputs))
		valid = valid && values[i].Basic != invalid
	}
	for _, o := range s.Outputs {
		if ref, ok := o.Value.(*syntax.Ref); ok {
			c.function.assigned(c.local(ref.Name))
		}
	}
	asm := &Asm{Template: c.asmTemplate(s, operands), Clobbers: c.clobbers(s)}
	for _, v := range values {
		if ref, ok := v.Value.(*syntax.Ref); ok && v.IsArray() && slices.Contains(asm.Clobbers, "memory") {
			c.noteWrite(c.tables.facts[ref.ID()].Symbol, unknownWrite)
		}
	}
	if valid {
		chosen := c.chooseAlternative(values)
		if chosen == nil && len(values) > 0 {
			return
		}
		asm.Outputs, asm.Inputs = chosen[:len(s.Outputs)], chosen[len(s.Outputs):]
	}
	for start, end := range SymbolsInAsm(asm.Template) {
		c.function.mentions = append(c.function.mentions, asm.Template[start:end])
	}
	if c.tables.asms == nil {
		c.tables.asms = map[syntax.ID]*Asm{}
	}
	c.tables.asms[s.ID()] = asm
}

func operandNamed(operands []syntax.AsmOperand, name string) int {
	return slices.IndexFunc(operands, func(o syntax.AsmOperand) bool { return o.Name == name })
}

func (c *checker) asmValue(o syntax.AsmOperand, output bool) asmValue {
	constraint := o.Constraint.Value
	v := asmValue{AsmOperand: o, output: output, alternatives: strings.Split(constraint, ",")}
	ref, isRef := o.Value.(*syntax.Ref)
	switch marked := strings.HasPrefix(constraint, "=") || strings.HasPrefix(constraint, "+"); {
	case output && !marked:
		c.log.Errorf(o.Constraint.Pos(), "an output's constraint must start with '=' or '+'")
	case !output && strings.ContainsAny(constraint, "=+&"):
		c.log.Errorf(o.Constraint.Pos(), "an input's constraint cannot have '=', '+' or '&'")
	case len(v.alternatives) > maxAsmOperands:
		c.log.Errorf(o.Constraint.Pos(), "a constraint has at most %d alternatives", maxAsmOperands)
	case output && !isRef:
		c.log.Errorf(o.Value.Pos(), "an output must be a variable or an array element")
	case output:
		v.operand = c.target(ref)
	default:
		if v.operand = c.expression(o.Value); v.Basic == Void || v.IsTensor && !isRef {
			v.operand = c.requireNumber(o.Value, v.operand)
		}
	}
	return v
}

// chooseAlternative picks the cheapest of the comma-separated alternatives, or reports why none fits.
func (c *checker) chooseAlternative(values []asmValue) []AsmOperand {
	if len(values) == 0 {
		return nil
	}
	for _, v := range values {
		if len(v.alternatives) != len(values[0].alternatives) {
			c.log.Errorf(v.Constraint.Pos(), "all constraints must have the same number of alternatives")
			return nil
		}
	}
	var best []AsmOperand
	bestCost := impossible
	var rejected *asmValue
	var reason string
	for column := range values[0].alternatives {
		chosen, total := make([]AsmOperand, 0, len(values)), 0
		for i := range values {
			v := &values[i]
			code, cost, why := c.fit(v, v.alternatives[column], values, chosen)
			if cost == impossible && rejected == nil {
				rejected, reason = v, why
			}
			total += cost
			chosen = append(chosen, AsmOperand{code, strings.HasPrefix(v.Constraint.Value, "+"), strings.Contains(v.alternatives[column], "&")})
		}
		if total < bestCost {
			best, bestCost = chosen, total
		}
	}
	if best == nil {
		c.log.Errorf(rejected.Constraint.Pos(), "constraint %q %s", rejected.Constraint.Value, reason)
	}
	return best
}

// fit returns the best code for v out of one alternative's letters, or why there is none.
func (c *checker) fit(v *asmValue, letters string, values []asmValue, chosen []AsmOperand) (code string, cost int, why string) {
	letters = strings.ReplaceAll(strings.Trim(letters, "=+&% "), "g", "rim")
	if tied, ok := tiedOutput(letters, values); ok {
		return fitTied(v, tied, values, chosen)
	}
	if unknown := strings.Trim(letters, "rfmAinIJK"); unknown != "" || letters == "" {
		return "", impossible, "is not supported; the constraints are r, f, m, A, i, n, I, J, K and an output's number"
	}
	has := func(letter string) bool { return strings.Contains(letters, letter) }
	isAddress := v.IsArray() || v.Basic == text
	why = "needs a constant int"
	immediates := ""
	for _, kind := range immediateKinds {
		if !has(kind.letter) || v.output || isAddress || v.Basic != Int {
			continue
		}
		immediates += kind.letter
		if v.isConstant && kind.least <= v.int() && v.int() <= kind.greatest {
			return kind.letter, asImmediate, ""
		}
		if v.isConstant {
			why = fmt.Sprintf("needs %s, not %d", kind.description, v.int())
		}
	}
	isFloat := v.Basic == Float && !isAddress
	memory := has("m") || has("A")
	switch {
	case memory && c.hasAddress(v.Value) && (v.IsArray() || !has("r") && !has("f")):
		if has("m") {
			return "m", inMemory, ""
		}
		return "A", inMemory, ""
	case v.output && isAddress:
		return "", impossible, "cannot hold a whole array; use \"m\""
	case has("f") && isFloat:
		return "f", inOwnRegister, ""
	case has("r") && !isFloat:
		return "r" + immediates, inOwnRegister, ""
	case has("r"):
		return "r", inOtherRegister, ""
	case has("f") && !isAddress:
		return "f", inOtherRegister, ""
	case memory:
		why = "needs a variable or an array element"
	case v.output:
		why = "cannot be written to"
	case has("f"):
		why = "cannot hold an address"
	}
	return "", impossible, why
}

var immediateKinds = [...]struct {
	letter          string
	least, greatest int32
	description     string
}{
	{"J", 0, 0, "zero"},
	{"K", 0, 31, "a constant from 0 to 31"},
	{"I", -2048, 2047, "a constant from -2048 to 2047"},
	{"i", -1 << 31, 1<<31 - 1, "a constant"},
	{"n", -1 << 31, 1<<31 - 1, "a constant"},
}

func (c *checker) hasAddress(e syntax.Expr) bool {
	_, isRef := e.(*syntax.Ref)
	return isRef && !c.tables.facts[e.ID()].IsConstant
}

// tiedOutput reads a matching constraint, "0" or "[name]".
func tiedOutput(letters string, values []asmValue) (int, bool) {
	if strings.HasPrefix(letters, "[") {
		return slices.IndexFunc(values, func(v asmValue) bool { return v.Name != "" && "["+v.Name+"]" == letters }), true
	}
	number, err := strconv.Atoi(letters)
	return number, err == nil
}

func fitTied(v *asmValue, tied int, values []asmValue, chosen []AsmOperand) (code string, cost int, why string) {
	code = strconv.Itoa(tied)
	switch {
	case v.output || tied < 0 || tied >= len(chosen) || !values[tied].output:
		why = "must be an input's, and name an output"
	case chosen[tied].InMemory():
		why = "names an output that is not in a register"
	case chosen[tied].Read || slices.ContainsFunc(chosen, func(o AsmOperand) bool { return o.Code == code }):
		why = "names an output that has an input already"
	case (v.isNumber() && v.Basic == Float) != (values[tied].Basic == Float) || !v.isNumber() && chosen[tied].Code == "f":
		why = fmt.Sprintf("ties %s to an output of type %s", v.Type, values[tied].Type)
	default:
		return code, inOwnRegister, ""
	}
	return "", impossible, why
}

func (c *checker) clobbers(s *syntax.Asm) []string {
	var clobbers []string
	if s.Basic {
		clobbers = []string{"memory"} // as in GCC
	}
	for _, clobber := range s.Clobbers {
		name := strings.TrimPrefix(clobber.Value, "%")
		switch register := registerNumber(name); {
		case name == "cc" || register == "x0":
			continue
		case name == "memory":
		case register == "":
			c.log.Errorf(clobber.Pos(), "a clobber is a register or \"memory\", not %q", clobber.Value)
		case register == "x2":
			c.log.Errorf(clobber.Pos(), "inline assembly must leave the stack pointer as it found it")
		default:
			name = register
		}
		if !slices.Contains(clobbers, name) && !c.log.Failed() {
			clobbers = append(clobbers, name)
		}
	}
	return clobbers
}
