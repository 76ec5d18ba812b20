package ir

import "fmt"

// MaxWeight bounds the total Weight of a program's functions, so that any program compiles in seconds and within 1 GiB.
const MaxWeight = 1_000_000

// TooLarge is the message for a program that exceeds MaxWeight.
var TooLarge = fmt.Sprintf("the program is too large: its functions have more than %d operations, which is the limit", MaxWeight)

// blockWeight is how many values cost the back end as much memory as one block.
const blockWeight = 3

// Weight measures, in constant time, what f costs to compile. It counts the values
// made so far, each argument of a call beyond the second, and the blocks.
func (f *Func) Weight() int { return f.NumValues() + f.extraArgs + blockWeight*f.NumBlocks() }
