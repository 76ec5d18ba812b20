package profile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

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
