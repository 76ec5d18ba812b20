package image

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// Disassemble returns the text of the instruction at address. A jump to another function names it.
func (all Functions) Disassemble(in *machine.Inst, address uint64) string {
	decoded, _ := isa.Decode(binary.LittleEndian.AppendUint32(nil, in.Word))
	if decoded.Op == 0 { // a hint
		decoded = isa.DecodeToRun(in.Word)
	}
	text := strings.Replace(decoded.String(), "\t", " ", 1)
	if !in.HasTarget() {
		return text
	}
	text, target := text[:strings.LastIndexByte(text, ' ')+1], address+uint64(in.Imm)
	if f := all.At(target); f != nil && (in.IsCall() || f != all.At(address)) {
		return text + f.Name()
	}
	return text + fmt.Sprintf("%#x", target)
}
