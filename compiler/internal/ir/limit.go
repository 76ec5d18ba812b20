package ir

import "fmt"

// MaxWeight bounds the total weight of a program's functions and globals, so that any program compiles in seconds and within 1 GiB.
const MaxWeight = 1_000_000

// TooLarge is the message for a program that exceeds MaxWeight.
var TooLarge = fmt.Sprintf("the program is too large: it has more than %d operations, which is the limit", MaxWeight)

// How many values cost as much to compile as one of these.
const (
	GlobalWeight = 3
	blockWeight  = 3
	funcWeight   = 16
)

// Weight measures, in constant time, what a definition costs to compile. It counts the
// values made so far, each argument of a call beyond the second, and the blocks.
func (f *Func) Weight() int {
	return funcWeight + f.NumValues() + f.extraArgs + blockWeight*f.NumBlocks()
}
