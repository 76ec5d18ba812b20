package counters

import (
	"encoding/json"
	"fmt"
)

// MapVersion is the version of the map format that this package reads.
const MapVersion = 1

// The keys of the tables that a counted program writes.
const (
	WholeTable = "cost.whole" // executions of each block
	TimedTable = "cost.timed" // those between starttime and stoptime
	CloneTable = "cost.clone" // one counter, nonzero if the program started a thread or process
)

// Map describes the code of a program as it is linked without counters.
type Map struct {
	Version   int        `json:"version"`
	Counters  int        `json:"counters"` // in WholeTable and in TimedTable
	Functions []Function `json:"functions"`
}

// Function is the code from one symbol to the next.
type Function struct {
	Name    string  `json:"name"`
	Runtime bool    `json:"runtime,omitempty"`
	Size    int     `json:"size"` // in bytes
	Blocks  []Block `json:"blocks"`
}

// Block is a run of instructions that execute equally often.
type Block struct {
	Label        string        `json:"label,omitempty"`
	Counter      int           `json:"counter"`
	Instructions []Instruction `json:"instructions"`
}

// Instruction is one machine instruction, and the source line it came from if that is known.
type Instruction struct {
	Text  string `json:"text"`
	Class string `json:"class"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
}

// ReadMap decodes the file that -count wrote.
func ReadMap(data []byte) (*Map, error) {
	var m Map
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, fmt.Errorf("not a counter map: %w", err)
	}
	if m.Version != MapVersion {
		return nil, fmt.Errorf("the counter map has version %d, not %d", m.Version, MapVersion)
	}
	return &m, nil
}
