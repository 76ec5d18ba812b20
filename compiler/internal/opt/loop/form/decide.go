package form

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// SizeAssuming returns the size of l if its branches on the condition all go one way.
func (l *Loop) SizeAssuming(condition *ir.Value, holds bool) (size int) {
	reached := map[*ir.Block]bool{l.Header: true}
	for _, b := range l.Blocks {
		if !reached[b] {
			continue
		}
		size += b.Len()
		for i, succ := range b.Succs {
			if len(b.Succs) == 1 || b.Last().Args[0] != condition || holds == (i == 0) {
				reached[succ] = true
			}
		}
	}
	return size
}

// Decide replaces the condition by a constant in the blocks of l, or in their copies if clone is set.
func (l *Loop) Decide(condition *ir.Value, holds bool, clone *ir.Copier) {
	for _, b := range l.Blocks {
		decided := condition
		if clone != nil {
			b, decided = clone.Block(b), clone.Value(condition)
		}
		for v := range b.Values() {
			for i, arg := range v.Args {
				if arg == decided && v.Op != ir.OpPhi {
					v.SetArg(i, l.Func.Bool(holds))
				}
			}
		}
	}
}

// FoldDecided turns the branches on constants in l and its clone into jumps. The analysis of l is invalid afterwards.
func (l *Loop) FoldDecided(clone *ir.Copier) {
	for _, original := range l.Blocks {
		for _, b := range []*ir.Block{original, clone.Block(original)} {
			if len(b.Succs) == 2 && b.Last().Args[0].IsConst() {
				b.FoldBranch(int(1 - b.Last().Args[0].Aux))
			}
		}
	}
}
