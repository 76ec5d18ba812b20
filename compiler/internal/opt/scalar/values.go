package scalar

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// useScanLimit bounds a search among the users of one value.
const useScanLimit = 16

// someUses returns the uses of v that such a search looks at.
func someUses(v *ir.Value) []ir.Use { return v.Uses()[:min(v.NumUses(), useScanLimit)] }

func isOnlySubscript(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return use.User.Op != ir.OpIndex })
}

// removeDead removes v if it is pure and unused, and then its operands likewise.
func removeDead(v *ir.Value) {
	for work := append(make([]*ir.Value, 0, 8), v); len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.Op.IsPure() && v.NumUses() == 0 {
			work = append(work, v.Args...)
			v.Remove()
		}
	}
}

// constantOffset splits an address in the canonical form base + bytes.
func constantOffset(v *ir.Value) (base *ir.Value, bytes int64, ok bool) {
	if v.Op != ir.OpIndex || !v.Args[1].IsConst() {
		return v, 0, false
	}
	return v.Args[0], v.Args[1].Aux * v.Aux, true
}

// isPowerOfTwo reads x as an unsigned number of type t.
func isPowerOfTwo(t ir.Type, x int64) bool { return bits.OnesCount64(t.Unsigned(x)) == 1 }

func log2(powerOfTwo int64) int64 { return int64(bits.TrailingZeros64(uint64(powerOfTwo))) }
