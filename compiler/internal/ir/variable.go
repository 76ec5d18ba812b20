package ir

// Variable restores SSA form for a value with several definitions, such as one
// whose block has been copied. It adds the phis that its uses need; the
// work is linear in the blocks between those uses and the definitions.
// Give every definition first, and leave the edges alone while it is in use.
type Variable struct {
	typ     Type
	atEnd   map[*Block]*Value // the definitions
	atStart map[*Block]*Value
	merged  map[*Value]*Value // the replacement of each removed phi
}

// NewVariable returns a variable that is undefined everywhere.
func NewVariable(t Type) *Variable {
	return &Variable{typ: t, atEnd: map[*Block]*Value{}, atStart: map[*Block]*Value{}, merged: map[*Value]*Value{}}
}

// Define says that the variable is value at the end of b.
func (x *Variable) Define(b *Block, value *Value) { x.atEnd[b] = value }

// AtEnd returns the variable's value at the end of b.
func (x *Variable) AtEnd(b *Block) *Value {
	if value := x.atEnd[b]; value != nil {
		return value
	}
	return x.AtStart(b)
}

// AtStart returns the value with which b is entered.
func (x *Variable) AtStart(b *Block) *Value {
	var phis []*Value
	value := x.reach(b, &phis)
	for i := 0; i < len(phis); i++ {
		for _, pred := range phis[i].Block.Preds {
			arg := x.atEnd[pred]
			if arg == nil {
				arg = x.reach(pred, &phis)
			}
			phis[i].AddArg(arg)
		}
	}
	x.prune(phis)
	return x.resolve(value)
}

// Rewrite makes use read the variable. A use in a defining block must follow the definition.
func (x *Variable) Rewrite(use Use) { use.User.SetArg(use.Index, x.AtEnd(use.Block())) }

// reach finds the value at the start of b. Where edges join it leaves an empty phi, added to phis.
func (x *Variable) reach(b *Block, phis *[]*Value) *Value {
	var path []*Block
	undefined := b.Func.Undef(x.typ)
	value := x.atStart[b]
	for value == nil {
		path = append(path, b)
		x.atStart[b] = undefined // ends the walk in an unreachable cycle
		switch len(b.Preds) {
		case 0:
			value = undefined
		case 1:
			b = b.Preds[0]
			if value = x.atEnd[b]; value == nil {
				value = x.atStart[b]
			}
		default:
			value = b.PrependPhi(x.typ)
			*phis = append(*phis, value)
		}
	}
	value = x.resolve(value)
	for _, b := range path {
		x.atStart[b] = value
	}
	return value
}

// prune removes the new phis that merge only one value. Only new phis use them.
func (x *Variable) prune(work []*Value) {
	for len(work) > 0 {
		phi := work[len(work)-1]
		work = work[:len(work)-1]
		if phi.Op != OpPhi {
			continue
		}
		if only := phi.OnlyInput(); only != nil {
			for _, use := range phi.uses {
				work = append(work, use.User)
			}
			x.merged[phi] = only
			phi.ReplaceWith(only)
		}
	}
}

func (x *Variable) resolve(value *Value) *Value {
	final := value
	for x.merged[final] != nil {
		final = x.merged[final]
	}
	for value != final {
		next := x.merged[value]
		x.merged[value], value = final, next
	}
	return final
}

// OnlyInput returns the one value other than itself that the phi v merges, or nil if there are several.
func (v *Value) OnlyInput() *Value {
	var only *Value
	for _, arg := range v.Args {
		if arg == v || arg == only {
			continue
		}
		if only != nil {
			return nil
		}
		only = arg
	}
	if only == nil {
		return v.Block.Func.Undef(v.Type)
	}
	return only
}
