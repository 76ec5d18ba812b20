package isel

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// constraint is the parsed constraint of one operand of inline assembly.
type constraint struct {
	text                    string
	output, early, indirect bool
	letters                 string  // the alternatives
	fixed                   mir.Reg // the register that it names, if any
	tied                    int     // the output that it matches, or -1
}

func (c *constraint) allows(letters string) bool { return strings.ContainsAny(c.letters, letters) }

// allowsConstant reports whether x can be written into the text as it is.
func (c *constraint) allowsConstant(x int64) bool {
	return c.allows("ingX") || c.allows("I") && mir.FitsImmediate(x) || c.allows("J") && x == 0 ||
		c.allows("K") && 0 <= x && x < 32
}

// expectation says what an operand that matches no alternative should have been.
func (c *constraint) expectation() string {
	switch {
	case c.allows("in"):
		return "an integer constant"
	case c.allows("I"):
		return "an integer constant from -2048 to 2047"
	case c.allows("K"):
		return "an integer constant from 0 to 31"
	case c.allows("J"):
		return "the integer constant 0"
	}
	return "a variable in memory"
}

// parseConstraints reads LLVM's list of constraints into those of the operands and the clobbered registers.
func parseConstraints(list string) (operands []constraint, clobbers mir.RegSet, err error) {
	for text := range strings.SplitSeq(list, ",") {
		name, isClobber := strings.CutPrefix(text, "~")
		switch {
		case text == "" || name == "{memory}" || name == "{cc}":
		case isClobber:
			r, err := parseRegister(name)
			if err != nil {
				return nil, 0, err
			}
			clobbers |= r.Set() & mir.Allocatable
		default:
			c, err := parseConstraint(text)
			if err != nil {
				return nil, 0, err
			}
			if c.tied >= len(operands) || c.tied >= 0 && (!operands[c.tied].output || operands[c.tied].indirect) {
				return nil, 0, fmt.Errorf("the constraint %q matches no output in a register", text)
			}
			operands = append(operands, c)
		}
	}
	return operands, clobbers, nil
}

func parseConstraint(text string) (c constraint, err error) {
	rest := strings.TrimLeft(text, "=&*%")
	prefix := text[:len(text)-len(rest)]
	c = constraint{text: rest, tied: -1, output: strings.Contains(prefix, "="),
		early: strings.Contains(prefix, "&"), indirect: strings.Contains(prefix, "*")}
	if tied, err := strconv.Atoi(rest); err == nil && tied >= 0 && !c.output {
		c.tied = tied
		return c, nil
	}
	if strings.HasPrefix(rest, "{") {
		if c.fixed, err = parseRegister(rest); err == nil && !mir.Allocatable.Has(c.fixed) {
			err = fmt.Errorf("the register %v cannot hold an operand", c.fixed)
		}
		return c, err
	}
	if c.letters = rest; rest == "" || strings.Trim(rest, "rfmAinIJKgX|") != "" {
		err = fmt.Errorf("unknown constraint %q", rest)
	}
	return c, err
}

func parseRegister(braced string) (mir.Reg, error) {
	name := strings.Trim(braced, "{}")
	r, ok := isa.ParseReg(name)
	if !ok {
		return 0, fmt.Errorf("unknown register %q", name)
	}
	return mir.Reg(r), nil
}
