package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/image"
)

const (
	instructionsBefore, instructionsAfter = 6, 2
	// A backtrace shows so many lines of each end.
	backtraceEnd = 6
)

// A writer turns a replay that has ended into text.
type writer struct {
	*replay
	strings.Builder
	functions image.Functions
}

func (w *writer) line(format string, args ...any) { w.WriteString(fmt.Sprintf(format, args...) + "\n") }

func (w *writer) section(format string, args ...any) {
	if w.Len() > 0 {
		w.WriteString("\n")
	}
	w.line(format, args...)
}

func count(n uint64, noun string) string {
	text := strconv.FormatUint(n, 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return text + " " + noun
}

func showValue(register isa.Reg, value uint64) string {
	const largestDecimal = 1 << 16 // Larger ones may be addresses.
	switch signed := int64(value); {
	case register.IsFloat() && value>>32 == math.MaxUint32:
		return fmt.Sprint(math.Float32frombits(uint32(value)))
	case -largestDecimal < signed && signed < largestDecimal:
		return fmt.Sprint(signed)
	case signed == int64(int32(value)):
		return fmt.Sprintf("%#x (%d)", value, signed)
	}
	return fmt.Sprintf("%#x", value)
}

func (w *writer) nameAt(address uint64) string {
	if f := w.functions.At(address); f != nil {
		return f.Name()
	}
	return fmt.Sprintf("%#x", address)
}

func (w *writer) where(address uint64) string { return w.exe.Describe(address, w.functions) }

func (w *writer) instruction(address uint64) string {
	in, _ := w.Fetch(address)
	if in.Op == 0 {
		return fmt.Sprintf("(no instruction: %#x)", in.Word)
	}
	return w.functions.Disassemble(&in, address)
}

// A step is an instruction's part in a cause.
type step struct {
	role    string
	address uint64
}

func (w *writer) steps(steps []step) {
	for _, s := range steps {
		if s.address != 0 {
			w.line("    %-11s  %-24s  %s", s.role, w.instruction(s.address), w.where(s.address))
		}
	}
}

// surroundings lists the code around an instruction.
func (w *writer) surroundings(pc uint64) {
	// Instructions differ in size, so those before pc are found from the start of the function.
	var addresses []uint64
	end := ^uint64(0)
	if f := w.functions.At(pc); f != nil && pc < f.End {
		address := f.Start
		for ; address < pc; address += w.sizeAt(address) {
			addresses = append(addresses[max(len(addresses)-instructionsBefore+1, 0):], address)
		}
		if end = f.End; address != pc {
			addresses = nil
		}
	}
	for i, address := 0, pc; i <= instructionsAfter && address < end; i, address = i+1, address+w.sizeAt(address) {
		addresses = append(addresses, address)
	}
	w.section("In %s:", w.nameAt(pc))
	w.listing(addresses, pc)
}

func (w *writer) sizeAt(address uint64) uint64 {
	in, _ := w.Fetch(address)
	return in.Size()
}

// listing shows instructions with their labels and lines, and points at one.
func (w *writer) listing(addresses []uint64, pc uint64) {
	lastPlace := ""
	for i, address := range addresses {
		if i > 0 && addresses[i-1]+w.sizeAt(addresses[i-1]) != address {
			w.line("     ...")
		}
		if at := slices.IndexFunc(w.exe.Symbols, func(s image.Symbol) bool { return s.Address == address && !s.StartsFunction() }); at >= 0 {
			w.line("   %s:", w.exe.Symbols[at].Name)
		}
		marker, place := "", ""
		if address == pc {
			marker = "=>"
		}
		if p := w.exe.PlaceOf(address); p.Line > 0 {
			place = fmt.Sprintf("%s:%d", p.File, p.Line)
		}
		text := fmt.Sprintf("  %2s %#x  %-24s", marker, address, w.instruction(address))
		if place != lastPlace {
			text += "  " + place
		}
		w.line("%s", strings.TrimRight(text, " "))
		lastPlace = place
	}
}

// values shows registers, each with the instruction that set it.
func (w *writer) values(shown registerSet) {
	for register := isa.RA; register < isa.NumRegs; register++ {
		if shown&bit(register) == 0 {
			continue
		}
		source := "never set"
		if writer := w.origins[register].writer; writer != 0 {
			source = fmt.Sprintf("from `%s` %s", w.instruction(writer), w.where(writer))
		}
		w.line("  %v = %s, %s", register, showValue(register, w.Register(register)), source)
	}
}

// backtrace lists a function and its callers, out to main.
func (w *writer) backtrace(at moment) {
	type row struct {
		text  string
		calls int
	}
	var rows []row
	add := func(text string, calls int) {
		if last := len(rows) - 1; last >= 0 && (text == "" || rows[last].text == text) {
			rows[last].calls += calls
		} else {
			rows = append(rows, row{text, calls})
		}
	}
	outermost := max(slices.IndexFunc(at.frames, func(f frame) bool { return w.entries[f.entry].isMain }), 0)
	for i, pc := len(at.frames)-1, at.pc; i >= outermost; i, pc = i-1, at.frames[i].site {
		f := &at.frames[i]
		add(w.where(pc), 1)
		switch {
		case f.standsFor > 1 && rows[len(rows)-1].calls > mostFrames/4: // The recursion goes on through the folded frames.
			add("", f.standsFor-1)
		case f.standsFor > 1:
			add("in calls that were not kept", f.standsFor-1)
		case f.tailSite != 0:
			if f.tailSite != pc {
				add(w.where(f.tailSite)+", by a tail call", 1)
			}
			if w.functions.At(f.tailSite) != w.functions.At(f.entry) {
				add("in "+w.nameAt(f.entry)+", by tail calls", 1)
			}
		}
	}
	w.section("Calls, the innermost first:")
	omitted := 0
	for i, r := range rows {
		if i >= backtraceEnd && i < len(rows)-backtraceEnd {
			omitted += r.calls
			continue
		}
		if omitted > 0 {
			w.line("  ... %s", count(uint64(omitted), "more call"))
			omitted = 0
		}
		if r.calls > 1 {
			r.text += ", " + count(uint64(r.calls), "time")
		}
		w.line("  %s", r.text)
	}
}
