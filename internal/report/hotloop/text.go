package hotloop

import (
	"strconv"
	"strings"
)

func mnemonic(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// operation returns what an instruction does, without the choices that differ from one compiler to the next.
func operation(text string) string {
	switch word := mnemonic(text); {
	case isBranch(word):
		return "branch"
	case word == "lw" || word == "sw" || word == "flw" || word == "fsw":
		return word
	default:
		return strings.TrimSuffix(word, "w")
	}
}

// Of RV64GC, Zba and Zbb, only the conditional branches start with a b.
func isBranch(mnemonic string) bool { return strings.HasPrefix(mnemonic, "b") }

// cutTarget splits a branch or a jump before the address that it goes to.
func cutTarget(text string) (start string, address uint64, found bool) {
	if word := mnemonic(text); !isBranch(word) && word != "j" {
		return "", 0, false
	}
	at := strings.LastIndexAny(text, " ,") + 1
	digits, isNumber := strings.CutPrefix(text[at:], "0x")
	address, err := strconv.ParseUint(digits, 16, 64)
	return text[:at], address, isNumber && err == nil
}
