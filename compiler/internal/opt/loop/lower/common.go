package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Common is predictive commoning for integer sums. Once loads are carried from one iteration
// to the next, a stencil adds up a column of them that the last iteration added up too.
// That partial sum is carried instead.
var Common = &pass.Pass{
	Name:         "loop-common",
	Doc:          "carry the partial sums of a stencil into the next iteration",
	NeedsLoop:    true,
	Requires:     form.Simplified,
	Preserves:    form.Simplified,
	PreservesCFG: true,
	OnFunc:       func(f *pass.Func) bool { return form.Each(f, 1, commonSums) },
}

const (
	minCarried = 3 // phis, beside the counter
	maxAddends = 32
)

func commonSums(l *form.Loop) (changed bool) {
	if !l.IsInnermost() || len(l.Phis()) <= minCarried {
		return false
	}
	changed = widenCarried(l)
	for _, v := range slices.Collect(l.Header.Values()) {
		if v.Op == ir.OpAdd && v.Type == ir.I32 && (v.NumUses() != 1 || !isPartialSum(v, v.Uses()[0].User)) {
			changed = commonSum(l, v) || changed
		}
	}
	return changed
}

// isElement reports whether v is a load, or the int that a narrow one is extended to.
func isElement(v *ir.Value) bool {
	return v.Op == ir.OpLoad || (v.Op == ir.OpSExt || v.Op == ir.OpZExt) && v.Args[0].Op == ir.OpLoad
}

func isPartialSum(v, user *ir.Value) bool {
	return v.Op == ir.OpAdd && user.Op == ir.OpAdd && v.Block == user.Block && v.NumUses() == 1
}

func addendsOf(sum *ir.Value) []*ir.Value {
	addends := slices.Clone(sum.Args)
	for i := 0; i < len(addends) && len(addends) < maxAddends; {
		if v := addends[i]; isPartialSum(v, sum) {
			addends[i] = v.Args[0]
			addends = append(addends, v.Args[1])
		} else {
			i++
		}
	}
	return addends
}

// commonSum finds the addends that are also there as they were one iteration ago, and as they were
// two ago. Their sum, the column, is made once and delayed. It acts if that saves additions.
func commonSum(l *form.Loop, sum *ir.Value) bool {
	addends := addendsOf(sum)
	delayed := func(v *ir.Value) *ir.Value {
		for _, use := range v.Uses() {
			if phi := use.User; phi.Op == ir.OpPhi && phi.Block == l.Header && l.Next(phi) == v {
				return phi
			}
		}
		return nil
	}
	// A row is a value, then what it was one and two iterations ago.
	var full, gapped [][3]*ir.Value
	for _, v := range slices.Clone(addends) {
		row := [3]*ir.Value{v}
		if !isElement(v) || !slices.Contains(addends, v) {
			continue
		}
		if row[1] = delayed(v); row[1] != nil {
			row[2] = delayed(row[1])
		}
		if row[2] == nil || !slices.Contains(addends, row[2]) {
			continue
		}
		if slices.Contains(addends, row[1]) {
			full = append(full, row)
		} else {
			gapped = append(gapped, row)
		}
		for _, part := range row {
			if at := slices.Index(addends, part); at >= 0 {
				addends = slices.Delete(addends, at, at+1)
			}
		}
	}
	if len(full) < 2 {
		return false
	}
	e, entry := l.At(ir.Before(sum)), l.AtEntry()
	column, before := e.Const(ir.I32, 0), [2]*ir.Value{e.Const(ir.I32, 0), e.Const(ir.I32, 0)}
	for _, row := range slices.Concat(full, gapped) {
		column = e.Op(ir.OpAdd, column, row[0])
		before = [2]*ir.Value{entry.Op(ir.OpAdd, before[0], l.First(row[1])), entry.Op(ir.OpAdd, before[1], l.First(row[2]))}
	}
	once, twice := l.NewPhi(before[0]), l.NewPhi(before[1])
	l.SetNext(once, column)
	l.SetNext(twice, once)
	total := e.Op(ir.OpAdd, e.Op(ir.OpAdd, twice, once), column)
	for _, row := range gapped {
		total = e.Op(ir.OpSub, total, row[1])
	}
	for _, v := range addends {
		total = e.Op(ir.OpAdd, total, v)
	}
	sum.ReplaceUses(total)
	l.Prune(sum)
	return true
}
