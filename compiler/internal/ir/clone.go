package ir

// Clone returns a copy of f in canonical form: its ids and use lists depend
// only on what Fingerprint covers, not on the edits that led to f.
func (f *Func) Clone() *Func {
	clone := &Func{Name: f.Name, Linkage: f.Linkage, Result: f.Result, Variadic: f.Variadic, Pos: f.Pos}
	clone.spare = newValues(len(f.Params) + f.Size())
	for _, param := range f.Params {
		clone.AddParam(param.Type).ValueBound = param.ValueBound
	}
	clone.copyBody(f)
	return clone
}

// copyBody gives f, which has only its parameters, the blocks and instructions of from.
func (f *Func) copyBody(from *Func) {
	values := make([]*Value, from.numValues)
	for i, param := range from.Params {
		values[param.ID] = f.Params[i]
	}
	blocks := make([]*Block, from.numBlocks)
	for _, b := range from.Blocks {
		blocks[b.ID] = f.NewBlock()
		for v := range b.Values() {
			values[v.ID] = f.copyWithoutArgs(v)
			blocks[b.ID].Append(values[v.ID])
		}
	}
	mapBlocks := func(list []*Block) []*Block {
		mapped := make([]*Block, len(list))
		for i, b := range list {
			mapped[i] = blocks[b.ID]
		}
		return mapped
	}
	for _, b := range from.Blocks {
		blocks[b.ID].Preds, blocks[b.ID].Succs = mapBlocks(b.Preds), mapBlocks(b.Succs)
		for v := range b.Values() {
			for _, arg := range v.Args {
				if values[arg.ID] == nil {
					values[arg.ID] = f.Import(arg)
				}
				values[v.ID].AddArg(values[arg.ID])
			}
		}
	}
}

// Renumber puts f in the canonical form of Clone, in place. It invalidates all
// ids, and any leaf that no instruction uses.
func (f *Func) Renumber() {
	made := f.numValues
	f.numValues, f.numBlocks = 0, 0
	f.shapeVersion++
	number := func(v *Value) {
		v.ID, v.uses = f.numValues, v.uses[:0]
		f.numValues++
	}
	const unnumbered = -1
	usedLeaves := 0
	for _, param := range f.Params {
		number(param)
	}
	for _, b := range f.Blocks {
		b.ID = f.numBlocks
		f.numBlocks++
		for v := range b.Values() {
			number(v)
			for _, arg := range v.Args {
				if arg.Op.IsLeaf() && arg.Op != OpParam && arg.ID != unnumbered {
					arg.ID = unnumbered
					usedLeaves++
				}
			}
		}
	}
	// Iterating over the table misses the processor's cache, so it is done only when needed.
	if usedLeaves < f.leaves.count {
		f.leaves.keep(func(leaf *Value) bool { return leaf.ID == unnumbered })
	}
	for v := range f.Values() {
		for i, arg := range v.Args {
			if arg.ID == unnumbered {
				number(arg)
			}
			v.attach(i)
		}
	}
	f.holes += made - f.numValues
}

// minCompactedValues is about the size from which a function no longer fits the processor's cache.
const minCompactedValues = 4096

// Compact is Renumber, but may also move a large function to fresh memory, where walks over it
// meet no dead values and run in order. It invalidates every pointer into f but its parameters.
func (f *Func) Compact() {
	if f.Renumber(); f.numValues < minCompactedValues || f.holes < f.numValues/4 {
		return
	}
	old := *f
	f.Blocks, f.leaves, f.spare = nil, leafTable{}, newValues(old.NumValues()-len(f.Params))
	f.numValues, f.numBlocks, f.holes = int32(len(f.Params)), 0, 0
	f.removed, f.recycled = nil, 0
	for _, param := range f.Params {
		param.uses = nil
	}
	f.copyBody(&old)
}

// Adopt gives f the signature and body of other, which must not be used again.
func (f *Func) Adopt(other *Func) {
	other.Name, other.Linkage, other.Pos = f.Name, f.Linkage, f.Pos
	other.shapeVersion += f.shapeVersion + 1
	*f = *other
	for _, b := range f.Blocks {
		b.Func = f
	}
}
