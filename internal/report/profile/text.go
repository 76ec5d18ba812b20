package profile

import (
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
)

// Text returns the totals and the costliest functions and lines, for a terminal.
func (r *Report) Text() string {
	w := tableWriter{total: r.Whole.Cost, heading: fmt.Sprintf("%15s %6s %15s", "cost", "share", "instructions")}
	w.figures = func(spent cycles.Cost) string {
		return fmt.Sprintf("%15s %5.1f%% %15s", Grouped(spent.Cycles), percent(spent.Cycles, w.total), Grouped(spent.Instructions))
	}
	fmt.Fprintf(&w, "whole run: cost %s in %s instructions\n", Grouped(r.Whole.Cost), Grouped(r.Whole.Instructions))
	if r.Timed.Instructions > 0 {
		fmt.Fprintf(&w, "timed:     cost %s in %s instructions\n", Grouped(r.Timed.Cost), Grouped(r.Timed.Instructions))
	}
	if !r.Comparable {
		w.WriteString("not comparable: the program started a thread or a process\n")
	}
	var functions, lines []row
	for _, function := range r.Functions {
		functions = append(functions, functionRow(function.Name, function.Runtime, function.Whole.forRow()))
	}
	for _, line := range r.Lines {
		lines = append(lines, lineRow(cycles.Place{File: line.File, Line: line.Line}, line.Whole.forRow()))
	}
	w.table(functionsSubject, functions)
	w.table("line", lines)
	return w.String()
}

const functionsSubject = "function, with what was inlined into it"

func (c Cost) forRow() cycles.Cost { return cycles.Cost{Instructions: c.Instructions, Cycles: c.Cost} }
