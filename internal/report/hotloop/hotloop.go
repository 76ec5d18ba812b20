// Package hotloop keeps the hot loops of simulated runs, finds the same loop in
// several builds of a program, and lines up its instructions.
package hotloop

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
)

// A run keeps its hottest loops, down to this fraction of its cycles. A loop that grows by a percent of the run is well above it.
const (
	mostLoops  = 32
	leastShare = 500
)

// Loop is a loop of a benchmark's report, without the loops inside it. Its cycles are those within the run's figure.
type Loop struct {
	Function   string        `json:"function"`
	Runtime    bool          `json:"runtime,omitempty"`
	Depth      int           `json:"depth"` // 0 for the code outside all loops.
	File       string        `json:"file,omitempty"`
	Line       int           `json:"line,omitempty"`
	Iterations uint64        `json:"iterations"` // In the whole run.
	Cycles     uint64        `json:"cycles"`
	Causes     cycles.Causes `json:"causes"`
	Code       []Instruction `json:"code,omitempty"`
}

// Instruction is one instruction of a loop.
type Instruction struct {
	Text       string `json:"text"`
	Label      string `json:"label,omitempty"` // If the loop branches to it.
	Executions uint64 `json:"executions"`
	Cycles     uint64 `json:"cycles"`
	// Cause is the key of the stall that took most of its cycles, if one did.
	Cause string `json:"cause,omitempty"`
}

// Hottest returns the loops that a report keeps, the hottest first. scored picks the part of a run that counts.
func Hottest(profile *cycles.Profile, scored func(cycles.Spent) cycles.Cost) []Loop {
	var loops []Loop
	for _, loop := range profile.Loops {
		spent := scored(loop.Spent)
		if spent.Cycles <= scored(profile.Spent).Cycles/leastShare {
			continue
		}
		kept := Loop{Function: loop.Function, Runtime: loop.Runtime, Depth: loop.Depth, Iterations: loop.Iterations, Cycles: spent.Cycles, Causes: spent.Causes}
		if !loop.Runtime { // No compiler under test wrote that code.
			kept.Code = listing(loop.Code, scored)
		}
		if loop.Line > 0 {
			kept.File, kept.Line = path.Base(loop.File), loop.Line // Its folder may be one machine's own.
		}
		loops = append(loops, kept)
	}
	slices.SortStableFunc(loops, func(a, b Loop) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return loops[:min(len(loops), mostLoops)]
}

// listing names the targets of branches by labels, so that code that has only moved reads the same.
func listing(code []cycles.Instruction, scored func(cycles.Spent) cycles.Cost) []Instruction {
	var listed []Instruction
	for _, instruction := range code {
		spent := scored(instruction.Spent)
		listed = append(listed, Instruction{Text: strings.Join(strings.Fields(instruction.Text), " "), Executions: spent.Instructions, Cycles: spent.Cycles, Cause: mainStall(spent)})
	}
	isTarget := map[uint64]bool{}
	for _, instruction := range listed {
		if _, address, isBranch := cutTarget(instruction.Text); isBranch {
			isTarget[address] = true
		}
	}
	labels := map[uint64]string{}
	for i, instruction := range code {
		if isTarget[instruction.Address] {
			listed[i].Label = fmt.Sprint("L", len(labels)+1)
			labels[instruction.Address] = listed[i].Label
		}
	}
	for i := range listed {
		if start, address, isBranch := cutTarget(listed[i].Text); isBranch {
			listed[i].Text = start + cmp.Or(labels[address], "out")
		}
	}
	return listed
}

func mainStall(spent cycles.Cost) string {
	for cause := range cycles.NumCauses {
		if cause != cycles.Issue && spent.Causes[cause] > spent.Cycles/2 {
			return cause.Key()
		}
	}
	return ""
}
