package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/image"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

const (
	nullReach = 4096
	// An address is near a global, or the stack, up to so many bytes from it.
	nearby = 1 << 30
	// largestFrame tells an sp that has run off the stack from one that was given another value.
	largestFrame = 64 << 30
)

// hasOverflowed reports whether an address was refused because the stack is full.
func (r *replay) hasOverflowed(address uint64) bool {
	sp := r.Register(isa.SP)
	in, _ := r.Fetch(r.End.PC)
	isProbe := in.Op.Class() == isa.ClassLoad && in.Rd == machine.Discard // of a large frame, before sp moves
	return address < r.bottom && (r.bottom-address <= guardSize || r.bottom-address < largestFrame && (isProbe || sp < r.bottom && r.isOnStack(address)))
}

// neighbourhood says what lies at or near an address that was refused.
func (w *writer) neighbourhood(address uint64) string {
	sp := w.Register(isa.SP)
	if sp < w.bottom || sp > w.ceiling {
		sp = w.top().sp
	}
	uncut := w.ceiling - uint64(uint32(w.ceiling-address))
	switch signed := int64(address); {
	case address == 0:
		return "a null pointer"
	case -nullReach < signed && signed < nullReach:
		return fmt.Sprintf("a null pointer with the offset %d, or a number used as a pointer", signed)
	case w.hasOverflowed(address) && w.bottom-address <= guardSize:
		return "in the guard below the stack"
	case w.bottom <= address && address < w.ceiling:
		return "on the stack"
	case address < w.bottom && (w.hasOverflowed(address) || w.bottom-address < nearby):
		return count(w.bottom-address, "byte") + " below the stack"
	case address-w.ceiling < nearby:
		return gap(address-w.ceiling) + " above the stack"
	case (address>>32 == 0 || signed>>31 == -1) && uncut+belowSP >= max(sp, w.bottom):
		return fmt.Sprintf("the stack address %#x cut to 32 bits, as by lw, sw or addw on a pointer", uncut)
	}
	if f := w.functions.At(address); f != nil && address < f.End {
		return "in the code of " + f.Name()
	}
	return cmp.Or(w.nearGlobal(address), "far from the globals, the code and the stack")
}

func gap(bytes uint64) string {
	if bytes == 0 {
		return "just"
	}
	return count(bytes, "byte")
}

// nearGlobal places an address by the global that the refused access was based on, or else by the nearest.
func (w *writer) nearGlobal(address uint64) string {
	anchor := address
	if in, _ := w.Fetch(w.End.PC); in.AccessesMemory() {
		// A sum that overwrote neither operand still shows the array, unless that was written since.
		sum, _ := w.Fetch(w.origins[in.Rs1].writer)
		for _, register := range [...]isa.Reg{in.Rs1, sum.Rs1, sum.Rs2} {
			if s := w.nearestGlobal(w.Register(register)); s != nil && s.Address == w.Register(register) {
				anchor = s.Address
			}
		}
	}
	switch s := w.nearestGlobal(anchor); {
	case s == nil || address-s.Address+nearby > s.Size+2*nearby:
		return ""
	case address < s.Address:
		return fmt.Sprintf("%s before the global %s", count(s.Address-address, "byte"), s.Name)
	case address == s.Address || address-s.Address < s.Size:
		return "in the global " + s.Name
	case s.Size == 0:
		return fmt.Sprintf("%s after the start of the global %s", count(address-s.Address, "byte"), s.Name)
	default:
		return fmt.Sprintf("%s past the end of the global %s", gap(address-s.Address-s.Size), s.Name)
	}
}

// nearestGlobal passes over the names that tools make up.
func (w *writer) nearestGlobal(address uint64) (nearest *image.Symbol) {
	least := ^uint64(0)
	for i, s := range w.exe.Data {
		distance := s.Address - address
		if address >= s.Address {
			distance = max(address-s.Address+1, s.Size) - s.Size
		}
		if distance < least && !strings.HasPrefix(s.Name, ".") && (s.Size > 0 || !strings.HasPrefix(s.Name, "_")) {
			nearest, least = &w.exe.Data[i], distance
		}
	}
	return nearest
}

// stackCause names what is wrong with sp when an address was refused, and reports whether anything is.
func (w *writer) stackCause(address uint64) bool {
	if !w.hasOverflowed(address) {
		in, _ := w.Fetch(w.End.PC)
		isLost := in.Rs1 == isa.SP && in.AccessesMemory() && w.Register(isa.SP)-w.bottom > w.ceiling-w.bottom
		if isLost {
			w.section("Cause: sp has left the stack.")
			w.steps([]step{{"last set", w.origins[isa.SP].writer}})
		}
		return isLost
	}
	var largest, owner uint64
	low, pc := min(address, w.Register(isa.SP)), w.End.PC
	for i := len(w.frames) - 1; i > 0 && w.frames[i].sp <= w.ceiling; i-- {
		f := &w.frames[i]
		if f.sp > low && f.sp-low > largest && f.standsFor == 0 {
			largest, owner = f.sp-low, pc
		}
		low, pc = f.sp, f.site
	}
	size := w.ceiling - w.bottom
	if largest > size/8 {
		w.section("Cause: stack overflow, by a huge frame.")
		w.line("  %s takes %s of a stack of %d MiB. Look for a large local array, or a loop that lowers sp.", w.nameAt(owner), count(largest, "byte"), size>>20)
	} else {
		w.section("Cause: stack overflow, by deep or endless recursion.")
		w.line("  %s fill the stack of %d MiB. The largest frame, of %s, has %s.", count(uint64(depth(w.frames)), "nested call"), size>>20, w.nameAt(owner), count(largest, "byte"))
	}
	return true
}
