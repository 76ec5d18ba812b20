package form

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// ForwardSlice returns the values of l that are computed from any of sources.
func (l *Loop) ForwardSlice(sources ...*ir.Value) map[*ir.Value]bool {
	slice := map[*ir.Value]bool{}
	for work := slices.Clone(sources); len(work) > 0; {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; slice[v] {
			continue
		}
		slice[v] = true
		for _, use := range v.Uses() {
			if l.Defines(use.User) {
				work = append(work, use.User)
			}
		}
	}
	return slice
}

// BackwardSlice returns the values of l that any of sinks is computed from, with those sinks that are in l.
func (l *Loop) BackwardSlice(sinks ...*ir.Value) map[*ir.Value]bool {
	slice := map[*ir.Value]bool{}
	for work := slices.Clone(sinks); len(work) > 0; {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; l.Defines(v) && !slice[v] {
			slice[v] = true
			work = append(work, v.Args...)
		}
	}
	return slice
}

// IsSum reports whether l only adds to an I32 phi of its header, perhaps in inner loops,
// and nothing but the total leaves l. partial is the forward slice of the phi.
func (l *Loop) IsSum(phi *ir.Value, partial map[*ir.Value]bool) bool {
	total := l.Next(phi)
	if phi.Type != ir.I32 || total == phi || !partial[total] {
		return false
	}
	for v := range partial {
		if v != total && l.IsLiveOut(v) || v != phi && !carriesSum(v, partial) {
			return false
		}
	}
	return true
}

// carriesSum reports whether v is one partial sum plus something else.
func carriesSum(v *ir.Value, partial map[*ir.Value]bool) bool {
	switch v.Op {
	case ir.OpAdd:
		return partial[v.Args[0]] != partial[v.Args[1]]
	case ir.OpSub:
		return !partial[v.Args[1]]
	case ir.OpSelect:
		return partial[v.Args[1]] && partial[v.Args[2]]
	}
	return v.Op == ir.OpPhi && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !partial[arg] })
}

// MayWriteInto reports whether write may change any object that read reads, in any iterations.
func (l *Loop) MayWriteInto(write, read *ir.Value) bool {
	source := 0
	switch read.Op {
	case ir.OpCall:
		return l.Memory.MayChangeResult(write, read)
	case ir.OpAsm:
		return true
	case ir.OpMemcpy, ir.OpMemmove:
		source = 1
	}
	object := l.Memory.LocationAt(read.Args[source], analysis.AnySize)
	return l.Memory.MayWrite(write, &object)
}
