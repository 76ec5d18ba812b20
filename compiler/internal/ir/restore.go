package ir

// Restore gives f the body of a function with the same signature, from that
// function's fingerprint. f ends up in canonical form. Its old instructions and
// blocks are reused as storage, so every pointer to them is invalid.
func (f *Func) Restore(fingerprint []byte) {
	r := restorer{f: f, data: fingerprint}
	r.text() // the name, the linkage and the result are f's already
	r.offset += 2
	positions := r.byte() != 0
	if positions {
		r.pos()
	}
	instructions, blocks := int(r.int()), int(r.int())
	r.recycle(instructions, blocks)
	r.int() // the number of parameters
	for _, param := range f.Params {
		r.fields(param)
	}
	next := len(f.Params)
	for _, b := range f.Blocks {
		b.Preds = r.blocks(b.predSpace[:0])
		b.Succs = r.blocks(b.succSpace[:0])
		for !b.Terminated() {
			v := r.values[next]
			next++
			r.fields(v)
			if positions || v.Op == OpAsm {
				v.Pos = r.pos()
			}
			for range r.int() {
				v.AddArg(r.operand())
			}
			b.Append(v)
		}
	}
	f.numValues = int32(len(r.values))
	f.leaves.keep(func(leaf *Value) bool { return len(leaf.uses) > 0 })
}

type restorer struct {
	f      *Func
	data   []byte
	offset int
	values []*Value // by id
	file   *File    // of the last position
}

// recycle leaves f with the given numbers of blank instructions and empty blocks.
func (r *restorer) recycle(instructions, blocks int) {
	f := r.f
	total := len(f.Params) + instructions
	r.values = append(make([]*Value, 0, total+f.leaves.count), f.Params...)
	for v := range f.Values() {
		if len(r.values) == total {
			break
		}
		r.values = append(r.values, v)
	}
	if missing := total - len(r.values); missing > len(f.spare) {
		f.spare = newValues(missing)
	}
	for len(r.values) < total {
		r.values = append(r.values, f.NewValue(OpInvalid, Void))
	}
	for id, v := range r.values {
		// Other values have only a position among their details. A stale one is never read, so it is not cleared.
		if v.Op == OpIndex || v.Op.HasValueBound() || v.Op == OpAsm {
			*v.details = details{}
		}
		*v = Value{ID: int32(id), Args: v.Args[:0], links: v.links}
		v.prev, v.uses = nil, v.uses[:0]
	}
	for leaf := range f.leaves.all() {
		leaf.uses = leaf.uses[:0]
	}
	for len(f.Blocks) < blocks {
		f.NewBlock()
	}
	f.Blocks, f.numBlocks = f.Blocks[:blocks], int32(blocks)
	for id, b := range f.Blocks {
		*b = Block{ID: int32(id), Func: f}
	}
	f.shapeVersion++
}

func (r *restorer) byte() byte {
	r.offset++
	return r.data[r.offset-1]
}

// int is binary.Varint for data that is known to be whole, and is small enough to be inlined.
func (r *restorer) int() int64 {
	var x uint64
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if x |= uint64(b&0x7f) << (shift & 63); b < 0x80 {
			return int64(x>>1) ^ -int64(x&1)
		}
	}
}

func (r *restorer) text() string {
	size := r.int()
	r.offset += int(size)
	return string(r.data[r.offset-int(size) : r.offset])
}

func (r *restorer) pos() Pos {
	pos := Pos{Line: int32(r.int()), Column: int32(r.int())}
	if name := r.text(); name != "" {
		if r.file == nil || r.file.Name != name {
			r.file = &File{name}
		}
		pos.File = r.file
	}
	return pos
}

// blocks appends a list of blocks.
func (r *restorer) blocks(list []*Block) []*Block {
	for range r.int() {
		list = append(list, r.f.Blocks[r.int()])
	}
	return list
}

// fields fills in a blank value.
func (r *restorer) fields(v *Value) {
	v.Op = Op(r.byte())
	parts := r.byte()
	v.Type = Type(parts &^ (hasAux | hasRest))
	if parts&hasAux != 0 {
		v.Aux = r.int()
	}
	if parts&hasRest == 0 {
		return
	}
	v.Flags, v.ValueBound, v.Sym = Flags(r.byte()), r.int(), r.text()
	if v.Op == OpIndex {
		v.Extent, v.ValueBound = v.ValueBound, 0
	}
	if v.Op == OpAsm {
		v.Asm = &Asm{Template: r.text(), Constraints: r.text()}
		for range r.int() {
			v.Asm.Outputs = append(v.Asm.Outputs, Type(r.int()))
		}
	}
}

func (r *restorer) operand() *Value {
	if number := r.int(); number != 0 {
		return r.values[number-1]
	}
	described := Value{links: &links{details: &details{}}}
	r.fields(&described)
	leaf := r.f.Import(&described)
	leaf.ID = int32(len(r.values))
	r.values = append(r.values, leaf)
	return leaf
}
