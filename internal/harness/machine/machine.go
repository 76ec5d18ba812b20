// Package machine tells which machine a compiler's assembly or LLVM text is for.
// It would rather not know than be wrong: valid output must never be refused.
package machine

import (
	"fmt"
	"slices"
)

// Machine names an instruction set.
type Machine string

// The machines that have a ready-made target, by the target's name.
const (
	RISCV64 Machine = "riscv64"
	RISCV32 Machine = "riscv32"
	AArch64 Machine = "aarch64"
	ARMv7   Machine = "armv7"
)

// What else a text may turn out to be.
const (
	Unknown Machine = ""
	RISCV   Machine = "RISC-V" // of either width, as a program that calls nothing often is
	MIPS    Machine = "MIPS"
	X86     Machine = "x86"
)

// Label returns the label of the machine's ready-made target, or "" if it has none.
func (m Machine) Label() string {
	switch m {
	case RISCV64, RISCV32, AArch64, ARMv7:
		return "@rules_sysy//toolchains/targets:" + string(m)
	}
	return ""
}

// Of returns the machine that assembly is for, or that the triple of LLVM text names.
func Of(text []byte) Machine {
	if IsLLVM(text) {
		return ofTriple(text)
	}
	return ofAssembly(text)
}

// Runs reports whether assembly that Of takes for another machine may be for this one.
func (m Machine) Runs(found Machine) bool {
	return found == Unknown || found == m || found == RISCV && (m == RISCV64 || m == RISCV32)
}

// WidthProgram makes a compiler save a return address and multiply, which show the width of its registers.
const WidthProgram = "int main() {\n    int n;\n    n = getint();\n    return n * n + 1;\n}\n"

// Mismatch says what to do about a compiler's product that is plainly for another machine, or returns "".
// LLVM text is compiled for the target whatever its triple, which teams copy from anywhere.
// Where the product leaves RISC-V's width in doubt, sample is asked for what the compiler writes for WidthProgram.
func (m Machine) Mismatch(product []byte, sample func() []byte) string {
	if m == Unknown {
		return ""
	}
	found := ofAssembly(product)
	if found == RISCV && m.Runs(found) || found == RISCV32 && m == RISCV64 {
		if both := ofAssembly(slices.Concat(product, []byte("\n"), sample())); both != Unknown {
			found = both
		}
	}
	if m.Runs(found) || IsLLVM(product) {
		return ""
	}
	advice := fmt.Sprintf("set target = %q on its sysy_compiler", found.Label())
	if found == RISCV {
		advice = fmt.Sprintf("set target = %q or %q on its sysy_compiler", RISCV64.Label(), RISCV32.Label())
	} else if found.Label() == "" {
		advice = "declare a sysy_target for that machine, and set it as the target of its sysy_compiler"
	}
	return fmt.Sprintf("the compiler wrote assembly for %s, and its target is %s: %s", found, m, advice)
}
