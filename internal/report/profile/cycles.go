package profile

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
)

// The loops that are listed by instruction: the first few, of those with a large enough share of the whole or the timed run.
const (
	mostListings      = 5
	leastListingShare = 3 // percent
)

// causeHeadings has a column's heading for each cause.
var causeHeadings = [cycles.NumCauses]string{"issue", "operand", "divide", "guess", "cache", "TLB", "fault"}

// CyclesText returns where the cycles of a run that exited went, for a terminal.
func CyclesText(p *cycles.Profile) string {
	w := tableWriter{total: p.Whole.Cycles, heading: fmt.Sprintf("%15s %6s %15s", "cycles", "share", "instructions") + causeHeading()}
	w.figures = func(spent cycles.Cost) string {
		return fmt.Sprintf("%15s %5.1f%% %15s", Grouped(spent.Cycles), percent(spent.Cycles, w.total), Grouped(spent.Instructions)) +
			causeColumns(spent, "%.0f%%", float64(spent.Cycles)/100)
	}
	w.totals(p)
	var functions, loops, lines []row
	for _, function := range p.Functions {
		functions = append(functions, functionRow(function.Name, function.Runtime, function.Whole))
	}
	for _, loop := range p.Loops {
		if loop.Depth > 0 {
			loops = append(loops, row{name: loopName(loop), spent: loop.Whole})
		}
	}
	for _, line := range p.Lines {
		lines = append(lines, lineRow(line.Place, line.Whole))
	}
	w.table(functionsSubject, functions)
	w.table("loop, without its inner loops and callees", loops)
	w.table("line", lines)
	listed := 0
	for _, loop := range p.Loops {
		share := max(percent(loop.Whole.Cycles, p.Whole.Cycles), percent(loop.Timed.Cycles, p.Timed.Cycles))
		if loop.Code != nil && !loop.Runtime && loop.Iterations > 1 && share >= leastListingShare && listed < mostListings {
			w.listing(loop)
			listed++
		}
	}
	return w.String()
}

func (w *tableWriter) totals(p *cycles.Profile) {
	fmt.Fprintf(w, "estimated for %s, on %s at %d MHz\n", p.Core, p.Board, p.Hertz/1e6)
	parts, labels := []cycles.Cost{p.Whole}, []string{"whole run", "timed"}
	if p.Timed.Instructions > 0 {
		parts = append(parts, p.Timed)
	}
	for i, part := range parts {
		fmt.Fprintf(w, "%-10s %s cycles, or %.6f s, in %s instructions\n", labels[i]+":", Grouped(part.Cycles), float64(part.Cycles)/float64(p.Hertz), Grouped(part.Instructions))
	}
	w.WriteString("\n")
	for i := range parts {
		fmt.Fprintf(w, "%15s %6s ", labels[i], "share")
	}
	w.WriteString(" cause\n")
	for cause := range cycles.NumCauses {
		for _, part := range parts {
			fmt.Fprintf(w, "%15s %5.1f%% ", Grouped(part.Causes[cause]), percent(part.Causes[cause], part.Cycles))
		}
		fmt.Fprintf(w, " %v\n", cause)
	}
}

func loopName(loop cycles.Loop) string {
	name := functionRow(loop.Function, loop.Runtime, loop.Whole).name
	if loop.Depth == 0 {
		return name + ", outside its loops"
	}
	name += fmt.Sprintf(" at %#x, depth %d", loop.Address, loop.Depth)
	if loop.Line > 0 {
		name += ", " + placeName(loop.Place)
	}
	return name
}

// listing writes what each instruction of a loop takes in one iteration.
func (w *tableWriter) listing(loop cycles.Loop) {
	iterations, unit := float64(max(loop.Iterations, 1)), "iteration"
	if loop.Depth == 0 {
		unit = "call"
	}
	fmt.Fprintf(w, "\n%s: %s %ss of %.1f cycles and %.1f instructions\n", loopName(loop), Grouped(loop.Iterations), unit,
		float64(loop.Whole.Cycles)/iterations, float64(loop.Whole.Instructions)/iterations)
	fmt.Fprintf(w, "%8s %8s%s %5s %9s  instruction, for each %s\n", "runs", "cycles", causeHeading(), "line", "address", unit)
	for _, in := range loop.Code {
		line := ""
		if in.Line > 0 {
			line = fmt.Sprint(in.Line)
		}
		fmt.Fprintf(w, "%8.2f %8.2f%s %5s %#9x  %s\n", float64(in.Whole.Instructions)/iterations, float64(in.Whole.Cycles)/iterations,
			causeColumns(in.Whole, "%.2f", iterations), line, in.Address, printable(in.Text))
	}
}

func causeHeading() (text string) {
	for _, heading := range causeHeadings {
		text += fmt.Sprintf(" %7s", heading)
	}
	return text
}

// causeColumns writes the cycles of each cause in a unit, and leaves out what rounds to zero.
func causeColumns(spent cycles.Cost, format string, unit float64) (text string) {
	for _, count := range spent.Causes {
		figure := fmt.Sprintf(format, float64(count)/unit)
		if !strings.ContainsAny(figure, "123456789") {
			figure = ""
		}
		text += fmt.Sprintf(" %7s", figure)
	}
	return text
}
