// Package profile weighs a run's counters into costs by function, line and block,
// and writes such costs, or the simulator's cycles, for a terminal.
package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/symbol"
)

// Cost is a number of executed instructions, and the sum of their weights.
type Cost struct {
	Instructions uint64 `json:"instructions"`
	Cost         uint64 `json:"cost"`
}

func (c *Cost) add(executions, weight uint64) {
	c.Instructions += executions
	c.Cost += executions * weight
}

// Report is the cost of one run: of the whole of it, and of the part between starttime
// and stoptime. Its lists hold only what ran, the costliest first.
type Report struct {
	Comparable   bool // false if the program started a thread or a process
	CodeSize     int  // in bytes, without the runtime
	Whole, Timed Cost
	Functions    []FunctionCost
	Blocks       []BlockCost
	Lines        []LineCost
}

// FunctionCost is what a function of the source spent: in all the copies that a
// compiler made of it and in what was inlined there, but not in its callees.
type FunctionCost struct {
	Name         string
	Runtime      bool
	Size         int
	Whole, Timed Cost
}

// BlockCost is what a block spent.
type BlockCost struct {
	Function, Label string
	Executions      uint64
	Assembly        []string
	Whole, Timed    Cost
}

// LineCost is what the instructions of a source line spent.
type LineCost struct {
	File         string
	Line         int
	Whole, Timed Cost
}

type measurer struct {
	Report
	weights      Weights
	whole, timed []uint64
	functions    map[FunctionCost]int // by name and whether it is the runtime's, the index in Functions
	lines        map[LineCost]int     // by file and line, the index in Lines
}

// Measure weighs the counters of a run of the program that m describes.
func Measure(m *counters.Map, tables counters.Tables, weights Weights) (*Report, error) {
	r := measurer{weights: weights, whole: tables[counters.WholeTable], timed: tables[counters.TimedTable]}
	r.functions, r.lines = map[FunctionCost]int{}, map[LineCost]int{}
	if len(r.whole) != m.Counters || len(r.timed) != m.Counters || len(tables[counters.CloneTable]) != 1 {
		return nil, errors.New("the counters are not from the program that the map describes")
	}
	r.Comparable = tables[counters.CloneTable][0] == 0
	for _, function := range m.Functions {
		total := r.function(function)
		total.Size += function.Size
		for _, block := range function.Blocks {
			if err := r.block(total, block); err != nil {
				return nil, err
			}
		}
		if !function.Runtime {
			r.CodeSize += function.Size
		}
	}
	r.Functions = slices.DeleteFunc(r.Functions, func(f FunctionCost) bool { return f.Whole.Instructions == 0 })
	slices.SortStableFunc(r.Functions, func(a, b FunctionCost) int { return cmp.Compare(b.Whole.Cost, a.Whole.Cost) })
	slices.SortStableFunc(r.Blocks, func(a, b BlockCost) int { return cmp.Compare(b.Whole.Cost, a.Whole.Cost) })
	slices.SortStableFunc(r.Lines, func(a, b LineCost) int { return cmp.Compare(b.Whole.Cost, a.Whole.Cost) })
	return &r.Report, nil
}

func (r *measurer) block(function *FunctionCost, block counters.Block) error {
	if block.Counter < 0 || block.Counter >= len(r.whole) {
		return fmt.Errorf("the counter map is damaged: there is no counter %d", block.Counter)
	}
	total := BlockCost{Function: function.Name, Label: block.Label, Executions: r.whole[block.Counter]}
	if total.Executions == 0 {
		return nil
	}
	for _, instruction := range block.Instructions {
		weight, known := r.weights[instruction.Class]
		if !known {
			return fmt.Errorf("there is no weight for the instruction class %q", instruction.Class)
		}
		charge := func(whole, timed *Cost) {
			whole.add(total.Executions, weight)
			timed.add(r.timed[block.Counter], weight)
		}
		charge(&r.Whole, &r.Timed)
		charge(&function.Whole, &function.Timed)
		charge(&total.Whole, &total.Timed)
		if instruction.Line > 0 {
			line := r.line(instruction)
			charge(&line.Whole, &line.Timed)
		}
		total.Assembly = append(total.Assembly, instruction.Text)
	}
	r.Blocks = append(r.Blocks, total)
	return nil
}

func (r *measurer) function(function counters.Function) *FunctionCost {
	key := FunctionCost{Name: symbol.SourceName(function.Name), Runtime: function.Runtime}
	if _, seen := r.functions[key]; !seen {
		r.functions[key], r.Functions = len(r.Functions), append(r.Functions, key)
	}
	return &r.Functions[r.functions[key]]
}

func (r *measurer) line(instruction counters.Instruction) *LineCost {
	key := LineCost{File: instruction.File, Line: instruction.Line}
	if _, seen := r.lines[key]; !seen {
		r.lines[key], r.Lines = len(r.Lines), append(r.Lines, key)
	}
	return &r.Lines[r.lines[key]]
}
