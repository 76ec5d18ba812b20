package profile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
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

// Weights gives the cost of an instruction of each class.
type Weights map[string]uint64

// DefaultWeights follows a small in-order core.
func DefaultWeights() Weights {
	return Weights{
		"plain": 1, "branch": 1, "jump": 1, "store": 1, "atomic": 1, "system": 1, "float_move": 1,
		"load": 2, "multiply": 3, "float": 3, "divide": 20, "float_divide": 20,
	}
}

// ReadWeights decodes a JSON object such as {"load": 4}. A class that it omits keeps its default.
func ReadWeights(data []byte) (Weights, error) {
	var changes Weights
	if err := json.Unmarshal(data, &changes); err != nil {
		return nil, fmt.Errorf("weights must be a JSON object of whole numbers: %w", err)
	}
	weights := DefaultWeights()
	for _, class := range slices.Sorted(maps.Keys(changes)) {
		if _, known := weights[class]; !known {
			return nil, fmt.Errorf("unknown instruction class %q; the classes are %s", class, strings.Join(slices.Sorted(maps.Keys(weights)), ", "))
		}
		weights[class] = changes[class]
	}
	return weights, nil
}
