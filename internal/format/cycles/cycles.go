// Package cycles is the file in which the simulator says how a run ended and where its cycles went.
// Users' scripts read it too, so a field of this version never goes or changes its meaning.
package cycles

import (
	"encoding/json"
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
)

// Version is the version of the format.
const Version = 1

// Outcome says how a run ended.
type Outcome string

// The outcomes. Only a run that has Exited has figures.
const (
	Exited      Outcome = "exited"
	Killed      Outcome = "signal"      // as the machine would have killed it
	OverBudget  Outcome = "over budget" // of instructions
	Unsupported Outcome = "unsupported" // It needs what the simulator lacks, such as a thread.
)

// Profile is one run of a program on one core. Its lists hold only what ran, the most cycles in the whole run first.
type Profile struct {
	Version int    `json:"version"`
	Core    string `json:"core"`
	Board   string `json:"board"`
	Hertz   int64  `json:"hertz"`

	Outcome  Outcome `json:"outcome"`
	ExitCode int     `json:"exit_code"`        // For a signal, 128 and its number, as in a shell.
	Detail   string  `json:"detail,omitempty"` // What happened and where, unless the program exited.
	// Lacks names the extensions that the run used and the core lacks. The real core would have killed it.
	Lacks []string `json:"lacks,omitempty"`

	// CodeSize is the size in bytes of the functions that are not the runtime's.
	CodeSize int `json:"code_size,omitempty"`
	Spent
	Functions []Function `json:"functions,omitempty"`
	Loops     []Loop     `json:"loops,omitempty"`
	Lines     []Line     `json:"lines,omitempty"`
}

// Spent is what some code took in the whole run, and between starttime and stoptime.
type Spent struct {
	Whole Cost `json:"whole,omitzero"`
	Timed Cost `json:"timed,omitzero"`
}

// Cost is a number of executed instructions and their cycles, which are the sum of the causes.
type Cost struct {
	Instructions uint64 `json:"instructions"`
	Cycles       uint64 `json:"cycles"`
	Causes       Causes `json:"causes"`
}

// Function is what a function of the source took: in all the copies that a compiler
// made of it and in what was inlined there, but not in its callees.
type Function struct {
	Name string `json:"name"`
	// Runtime says that it is a function of SysY's runtime, or one that only the runtime or the start-up code calls.
	Runtime bool `json:"runtime,omitempty"`
	Spent
}

// Place is a line of a source file. It is zero where the executable does not say.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Line is what the instructions of a source line took.
type Line struct {
	Place
	Spent
}

// Loop is what a loop took, apart from the loops inside it and from its callees. The code
// that a function has outside all its loops counts as a loop of depth 0, since it may recurse.
type Loop struct {
	Function string `json:"function"`
	Runtime  bool   `json:"runtime,omitempty"`
	Address  uint64 `json:"address"` // of its first instruction to run
	Depth    int    `json:"depth"`   // 1 for an outermost loop
	Place
	Iterations uint64 `json:"iterations"` // in the whole run
	Spent
	// Code has its instructions that ran, in the order of their addresses. Only the hot loops have it.
	Code []Instruction `json:"code,omitempty"`
}

// Instruction is what one instruction took. A core that runs in order charges a wait to the instruction that could
// not start, and any other core to the oldest that had not ended. A wrong guess goes to its branch.
type Instruction struct {
	Address uint64 `json:"address"`
	Text    string `json:"text"` // The target of a branch or jump is an address in hexadecimal, or a function's name.
	Place
	Spent
}

// Add adds other to c.
func (c *Cost) Add(other Cost) {
	c.Instructions += other.Instructions
	c.Cycles += other.Cycles
	for cause, cycles := range other.Causes {
		c.Causes[cause] += cycles
	}
}

// Add adds other to s.
func (s *Spent) Add(other Spent) {
	s.Whole.Add(other.Whole)
	s.Timed.Add(other.Timed)
}

// Write replaces the file at path with the profile.
func (p *Profile) Write(path string) error {
	text, err := json.MarshalIndent(p, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'), 0o666)
}

// Read decodes the content of a file.
func Read(text []byte) (*Profile, error) {
	var p Profile
	if err := json.Unmarshal(text, &p); err != nil {
		return nil, err
	}
	if p.Version != Version {
		return nil, fmt.Errorf("it is a profile of version %d, and this program reads version %d", p.Version, Version)
	}
	return &p, nil
}
