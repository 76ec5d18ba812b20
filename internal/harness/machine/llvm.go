package machine

import "regexp"

// IsLLVM reports whether a text is LLVM IR that defines a function.
func IsLLVM(text []byte) bool {
	return definition().Match(text) && !globalDirective().Match(text)
}

var definition = pattern(`(?m)^[ \t]*define\s[^@\n]*@[^(\n]+\(`)

// Assembly has this, and may quote its IR in a comment.
var globalDirective = pattern(`(?m)^[ \t]*\.globa?l[ \t]+\w`)

func ofTriple(text []byte) Machine {
	for m, names := range map[Machine]string{RISCV64: "riscv64", RISCV32: "riscv32", AArch64: "aarch64|arm64", ARMv7: `arm(v\w+)?|thumb\w*`, MIPS: `mips\w*`, X86: `x86_64|i\d86`} {
		if regexp.MustCompile(`(?m)^\s*target\s+triple\s*=\s*"(` + names + `)[-"]`).Match(text) {
			return m
		}
	}
	return Unknown
}

var processorKey = pattern(`"(target-cpu|tune-cpu|target-features|target-abi|riscv-isa)"`)

// Retarget returns LLVM text without its choice of a processor and an ABI, unless its triple names this machine.
// clang replaces the triple but keeps those, and under another machine's it passes floats where no runtime expects them.
func (m Machine) Retarget(text []byte) []byte {
	if m == Unknown || ofTriple(text) == m {
		return text
	}
	// LLVM ignores a key that it does not know, and refuses a group with no keys.
	return processorKey().ReplaceAll(text, []byte(`"former-$1"`))
}
