package call

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// memoTable is the direct-mapped table of one function. Only its first entries are in use, so that
// it touches few pages. Their number doubles whenever a generation has recorded as many results.
type memoTable struct {
	entries, state     string // globals
	entrySize, maxMask int64
	singleGeneration   bool // the keys alone decide the result
}

const (
	minEntries = 1 << 8
	maxEntries = 1 << 20
	// minTableShare is the least space that is worth a table.
	minTableShare = 32 << 10
	// memoCodeSize is about how many instructions a table takes.
	memoCodeSize = 80

	startingCredit = 1 << 12 // each recorded result takes one
	creditPerHit   = 32
	creditPerLevel = 8 // of the recursion, when the table doubles

	// highShift brings down the bits of a key that a small table's mask would drop.
	highShift       = 12
	floatMultiplier = 0x9e3779b1 // 2^32 divided by the golden ratio
)

// keyFactors weigh the keys, from the last. They generate a good lattice modulo every number of
// entries: small keys that fill a box of any shape do not collide until the table is well filled.
var keyFactors = [maxKeys]int64{1, 604009, 7905, 816335, 660611}

// The layout of an entry. The tag is its generation, which is never zero, as in an empty one.
const (
	tagOffset    = 0
	resultOffset = 4
	keysOffset   = 8
)

// The layout of the state.
const (
	creditOffset     = 0  // an I64, from which the results of this generation are still to be taken
	recordedOffset   = 8  // an I64: the results of this generation
	missedOffset     = 16 // the calls of this generation that have set out to compute one
	maskOffset       = 20 // the number of entries in use, less one
	generationOffset = 24
	stateSize        = 28
)

// addMemoTable adds the globals of a function's table, which take at most so many bytes.
func addMemoTable(m *ir.Module, function string, keys int, bytes int64) *memoTable {
	t := &memoTable{
		entries: m.FreshName(function + ".table"), state: m.FreshName(function + ".state"),
		entrySize: keysOffset + wordSize*int64(keys),
	}
	count := min(int64(1)<<(bits.Len64(uint64((bytes-stateSize)/t.entrySize))-1), maxEntries)
	t.maxMask = count - 1
	m.AddGlobal(&ir.Global{Name: t.entries, Size: count * t.entrySize, Align: 8})
	m.AddGlobal(&ir.Global{Name: t.state, Size: stateSize, Align: 8, Data: []ir.Datum{
		{Offset: creditOffset, Type: ir.I64, Bits: startingCredit}, {Offset: maskOffset, Type: ir.I32, Bits: minEntries - 1},
	}})
	return t
}

// memoKey is the arguments of one call.
type memoKey struct {
	words []*ir.Value // their bits, which tell -0.0 from 0.0 and match a NaN with itself
	hash  *ir.Value
}

func newMemoKey(build ir.Builder, params []*ir.Value) memoKey {
	key := memoKey{words: slices.Clone(params)}
	var high, floats *ir.Value
	join := func(op ir.Op, sum **ir.Value, part *ir.Value) {
		if *sum != nil {
			part = build.Binary(op, *sum, part)
		}
		*sum = part
	}
	for i, param := range slices.Backward(params) {
		factor := keyFactors[len(params)-1-i]
		if param.Type == ir.F32 {
			// Round numbers differ only in their high bits.
			key.words[i] = build.Emit(ir.OpBitcast, ir.I32, param)
			folded := build.Binary(ir.OpXor, key.words[i], build.BinaryConst(ir.OpLShr, key.words[i], 16))
			join(ir.OpAdd, &floats, build.BinaryConst(ir.OpMul, folded, factor*floatMultiplier))
			continue
		}
		if param.Type != ir.I32 {
			key.words[i] = build.Emit(ir.OpZExt, ir.I32, param)
		}
		join(ir.OpAdd, &key.hash, build.BinaryConst(ir.OpMul, key.words[i], factor))
		join(ir.OpXor, &high, key.words[i])
	}
	if floats != nil {
		join(ir.OpXor, &high, floats)
	}
	join(ir.OpAdd, &key.hash, build.BinaryConst(ir.OpAShr, high, highShift))
	return key
}

// unless leaves for exit if the condition holds, and returns a builder for where it does not.
func unless(build ir.Builder, condition *ir.Value, exit *ir.Block, hint int64) ir.Builder {
	next := build.Func().NewBlock()
	branch := build.Branch(condition, exit, next)
	branch.Aux = hint
	return ir.AtEnd(next).At(branch.Pos)
}

func (t *memoTable) get(build ir.Builder, typ ir.Type, offset int64) *ir.Value {
	return build.Load(typ, build.Offset(build.Func().Global(t.state), offset), ir.Typed)
}

func (t *memoTable) set(build ir.Builder, offset int64, value *ir.Value) {
	build.Store(build.Offset(build.Func().Global(t.state), offset), value, ir.Typed)
}

// add changes a field of the state, and returns its new value.
func (t *memoTable) add(build ir.Builder, typ ir.Type, offset, delta int64) *ir.Value {
	sum := build.BinaryConst(ir.OpAdd, t.get(build, typ, offset), delta)
	t.set(build, offset, sum)
	return sum
}

func (t *memoTable) tag(build ir.Builder) *ir.Value {
	if t.singleGeneration {
		return build.Const(ir.I32, 1)
	}
	return t.get(build, ir.I32, generationOffset)
}

func (t *memoTable) entry(build ir.Builder, slot *ir.Value) *ir.Value {
	return build.Index(build.Func().Global(t.entries), slot, t.entrySize)
}

// checkCredit leaves for giveUp if the table does not pay. Like the methods below, it returns where the code goes on.
func (t *memoTable) checkCredit(build ir.Builder, giveUp *ir.Block) ir.Builder {
	return unless(build, build.ICmp(ir.SGT, t.get(build, ir.I64, recordedOffset), t.get(build, ir.I64, creditOffset)), giveUp, ir.HintNone)
}

// startGeneration outdates all entries. It leaves for giveUp once the tags are used up.
func (t *memoTable) startGeneration(build ir.Builder, giveUp *ir.Block) ir.Builder {
	if t.singleGeneration {
		return build
	}
	next, zero := build.BinaryConst(ir.OpAdd, t.tag(build), 1), build.Const(ir.I32, 0)
	build = unless(build, build.ICmp(ir.EQ, next, zero), giveUp, ir.HintUnlikely)
	t.set(build, generationOffset, next)
	t.set(build, creditOffset, build.Binary(ir.OpSub, t.get(build, ir.I64, creditOffset), t.get(build, ir.I64, recordedOffset)))
	t.set(build, recordedOffset, build.Const(ir.I64, 0))
	t.set(build, missedOffset, zero)
	return build
}

// lookUp gives the result that is recorded for key, or leaves for miss.
func (t *memoTable) lookUp(build ir.Builder, key memoKey, miss *ir.Block) (ir.Builder, *ir.Value) {
	entry := t.entry(build, build.Binary(ir.OpAnd, key.hash, t.get(build, ir.I32, maskOffset)))
	expect := func(offset int64, want *ir.Value) {
		build = unless(build, build.ICmp(ir.NE, build.Load(ir.I32, build.Offset(entry, offset), ir.Typed), want), miss, ir.HintNone)
	}
	for i, word := range key.words {
		expect(keysOffset+wordSize*int64(i), word)
	}
	expect(tagOffset, t.tag(build))
	t.add(build, ir.I64, creditOffset, creditPerHit)
	return build, build.Load(build.Func().Result, build.Offset(entry, resultOffset), ir.Typed)
}

// countMiss notes that a call sets out to compute its result.
func (t *memoTable) countMiss(build ir.Builder) ir.Builder {
	t.add(build, ir.I32, missedOffset, 1)
	return build
}

// record stores the result for key, and doubles the table if that is due.
func (t *memoTable) record(build ir.Builder, key memoKey, result *ir.Value) ir.Builder {
	mask := t.get(build, ir.I32, maskOffset)
	entry := t.entry(build, build.Binary(ir.OpAnd, key.hash, mask))
	build.Store(build.Offset(entry, tagOffset), t.tag(build), ir.Typed)
	build.Store(build.Offset(entry, resultOffset), result, ir.Typed)
	for i, word := range key.words {
		build.Store(build.Offset(entry, keysOffset+wordSize*int64(i)), word, ir.Typed)
	}
	done, recorded := build.Func().NewBlock(), t.add(build, ir.I64, recordedOffset, 1)
	build = unless(build, build.ICmp(ir.SLE, recorded, build.Emit(ir.OpSExt, ir.I64, mask)), done, ir.HintLikely)
	build = unless(build, build.ICmp(ir.EQ, mask, build.Const(ir.I32, t.maxMask)), done, ir.HintNone)

	// A long chain of calls records all its results before any is needed again.
	depth := build.Binary(ir.OpSub, t.get(build, ir.I32, missedOffset), build.Emit(ir.OpTrunc, ir.I32, recorded))
	earned := build.BinaryConst(ir.OpMul, build.Emit(ir.OpSExt, ir.I64, depth), creditPerLevel)
	t.set(build, creditOffset, build.Binary(ir.OpAdd, t.get(build, ir.I64, creditOffset), earned))

	// With a copy in the new half, each entry is found whatever the next bit of its hash is.
	count := build.BinaryConst(ir.OpAdd, mask, 1)
	bytes := build.BinaryConst(ir.OpMul, build.Emit(ir.OpSExt, ir.I64, count), t.entrySize)
	build.Emit(ir.OpMemcpy, ir.Void, t.entry(build, count), build.Func().Global(t.entries), bytes).Aux = 8
	t.set(build, maskOffset, build.Binary(ir.OpAdd, mask, count))
	return ir.AtEnd(done).At(build.Jump(done).Pos)
}
