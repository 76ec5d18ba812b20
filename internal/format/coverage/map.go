// Package coverage describes the counters of a program built for coverage, and
// turns their values into LCOV. It does not depend on the compiler.
package coverage

import (
	"encoding/json"
	"errors"
	"fmt"
)

const version = 1

// Map describes the counters of a whole program.
type Map struct {
	Units []*Unit
}

// Unit describes the counters of one library, or of a program's own sources.
// A counter is an index in the table called Key.
type Unit struct {
	Key       string     `json:"key"`
	Counters  int        `json:"counters"`
	Functions []Function `json:"functions"`
}

// Function is a function, and the counters of what is in it.
type Function struct {
	Name     string   `json:"name"`
	Entry    Point    `json:"entry"`
	Lines    []Point  `json:"lines,omitempty"`
	Branches []Branch `json:"branches,omitempty"`
}

// Point is code on a line, and the counter of its executions.
type Point struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Counter int    `json:"counter"`
}

// Branch is one test. Counter counts the times it held, and the next counter the times it did not.
type Branch Point

type mapFile struct {
	Version int     `json:"version"`
	Units   []*Unit `json:"units"`
}

// Encode returns m as one line of versioned JSON.
func (m Map) Encode() []byte {
	// Strings and integers always marshal.
	data, _ := json.Marshal(mapFile{version, m.Units})
	return append(data, '\n')
}

// ReadMap is the inverse of Encode.
func ReadMap(data []byte) (Map, error) {
	var file mapFile
	if err := json.Unmarshal(data, &file); err != nil {
		return Map{}, fmt.Errorf("not a coverage map: %w", err)
	}
	if file.Version != version {
		return Map{}, fmt.Errorf("the coverage map has version %d, not %d", file.Version, version)
	}
	for _, unit := range file.Units {
		if unit == nil || !unit.countersInRange() {
			return Map{}, errors.New("the coverage map names a counter that does not exist")
		}
	}
	return Map{file.Units}, nil
}

func (u *Unit) countersInRange() bool {
	valid := true
	check := func(counter, width int) { valid = valid && 0 <= counter && counter <= u.Counters-width }
	for _, f := range u.Functions {
		check(f.Entry.Counter, 1)
		for _, line := range f.Lines {
			check(line.Counter, 1)
		}
		for _, branch := range f.Branches {
			check(branch.Counter, 2)
		}
	}
	return valid
}
