package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Memoize remembers the results of a function that only reads, and that calls
// itself more than once. f becomes three functions: f.memo looks results up in a
// direct-mapped table, f.plain is f as it was, and f starts a new generation of
// the table, since memory may have changed, and calls f.memo. A function whose
// lookups keep missing runs out of credit, and from then on uses f.plain.
var Memoize = &pass.Pass{
	Name:     "memoize",
	Doc:      "cache the results of side-effect-free functions that recurse more than once",
	OnModule: memoizeAll,
}

const (
	maxKeys         = 5
	maxMemoizedSize = 600
	tableBits       = 15

	startingCredit = 1 << 14 // each miss takes one
	creditPerHit   = 8

	hashMultiplier = 0x9e3779b1 // 2^32 divided by the golden ratio
)

// The layout of the table: a header, then entries of a tag, a result and the keys.
const (
	generationOffset = 0
	debtOffset       = 8
	headerSize       = 16

	tagOffset    = 0
	resultOffset = 8
	keysOffset   = 12
	wordSize     = 4
)

// Limits on the tables, in bytes.
const (
	maxTableSize     = headerSize + 32<<tableBits
	maxAllTablesSize = 256 << 20
	codeReserve      = 64 << 20
)

func memoizeAll(m *pass.Module) (changed bool) {
	tables := tableRoom(m.Module) / maxTableSize
	for _, component := range m.CallGraph().Components {
		// A generation must not start inside another, as it would through a second function or thread.
		switch node, f := component[0], component[0].Func; {
		case !node.Recursive:
		case len(component) > 1:
			m.Refuse(f, "it recurses through another function")
		case !isClosed(node):
			m.Refuse(f, "not all its callers are known")
		case !isMemoizable(analysis.NewCache(f, m.Program()), selfCalls(f), m.Remarks):
		case tables <= 0:
			m.Refuse(f, "there is no room for another table among the globals")
		case m.Grow(f, 2*f.Size()):
			tables--
			m.Accept(f, "memoize it")
			memoize(m.Module, f, m.Program())
			changed = true
		}
	}
	return changed
}

// tableRoom returns how many bytes of tables fit beside the globals and the code, all of which must lie within 2 GiB.
func tableRoom(m *ir.Module) int64 {
	room := int64(1<<31 - codeReserve)
	for _, g := range m.Globals {
		room = max(room-g.Size, 0)
	}
	return min(room, maxAllTablesSize)
}

func isMemoizable(facts *analysis.Cache, calls []*ir.Value, remarks pass.Remarks) bool {
	f := facts.Func
	keys := varyingParams(f, calls)
	isWide := func(key *ir.Value) bool { return key.Type.Size() > wordSize }
	switch {
	case f.Linkage != ir.Internal:
		return remarks.Refuse(f, "not all its callers are known")
	case !facts.Program.Summary(f.Name).ReadOnly():
		return remarks.Refuse(f, "it has side effects")
	case f.Result == ir.Void || f.Result.Size() > wordSize || slices.ContainsFunc(keys, isWide):
		return remarks.Refuse(f, "its result, or a parameter that varies, is no int or float")
	case len(keys) == 0 || len(keys) > maxKeys:
		return remarks.Refuse(f, "%d of its parameters vary, not 1 to %d", len(keys), maxKeys)
	case f.Size() > maxMemoizedSize:
		return remarks.Refuse(f, "it has over %d instructions", maxMemoizedSize)
	}
	return recursesTwice(calls) || remarks.Refuse(f, "no path through it recurses twice")
}

func memoize(m *ir.Module, f *ir.Func, program *analysis.Program) {
	plain, memo := addClone(m, f, "plain"), addClone(m, f, "memo")
	retarget(plain, f.Name, plain.Name)
	loopTailCalls(analysis.NewCache(plain, program), selfCalls(plain))
	retarget(memo, f.Name, memo.Name)
	calls := selfCalls(memo)
	keys := varyingParams(memo, calls)
	t := memoTable{f: memo, keys: keys, entrySize: 16, singleGeneration: program.Summary(f.Name).Pure() && len(keys) == len(f.Params)}
	if len(keys) > 1 {
		t.entrySize = 32
	}
	table := &ir.Global{Name: freshName(m, f.Name+".table"), Size: headerSize + t.entrySize<<tableBits, Align: 8}
	m.AddGlobal(table)
	t.base = memo.Global(table.Name)
	t.wrap(recursiveRegion(memo, calls), plain.Name)

	outer := ir.NewFunc(f.Name, f.Linkage, f.Result)
	for _, param := range f.Params {
		outer.AddParam(param.Type)
	}
	build := ir.AtEnd(outer.NewBlock()).At(f.Pos)
	if !t.singleGeneration {
		addTo(build, outer.Global(table.Name), generationOffset, 1)
	}
	returnCall(build, memo.Name)
	f.Adopt(outer)
}

// recursiveRegion returns a block outside all loops that dominates calls, and as few base cases as may be.
func recursiveRegion(f *ir.Func, calls []*ir.Value) *ir.Block {
	splitEntry(f)
	facts := analysis.NewCache(f, nil)
	dom, start := facts.Dominators(), calls[0].Block
	for _, call := range calls {
		start = dom.Common(start, call.Block)
	}
	for facts.Loops().Of(start) != nil {
		start = dom.Idom(start)
	}
	if start == f.Entry() {
		return start.Succs[0]
	}
	return start
}

// addTo adds delta to the I64 at base + offset, and returns the sum.
func addTo(build ir.Builder, base *ir.Value, offset, delta int64) *ir.Value {
	address := build.Offset(base, offset)
	sum := build.BinaryConst(ir.OpAdd, build.Load(ir.I64, address, ir.Typed), delta)
	build.Store(address, sum, ir.Typed)
	return sum
}

// memoTable is the table of one function.
type memoTable struct {
	f                *ir.Func
	base             *ir.Value
	keys             []*ir.Value
	entrySize        int64
	singleGeneration bool // the keys alone decide the result, so there is only one generation
}

// wrap looks the keys up before start, and records the results of the paths from it.
func (t *memoTable) wrap(start *ir.Block, plain string) {
	f := t.f
	body := start.FirstNonPhi().SplitBefore()
	dom := analysis.NewCache(f, nil).Dominators()
	separateReturns(f, func(pred *ir.Block) bool { return dom.Dominates(body, pred) })
	dom = analysis.NewCache(f, nil).Dominators()
	exits := slices.DeleteFunc(returns(f), func(ret *ir.Value) bool { return !dom.Dominates(body, ret.Block) })

	start.ClearTerminator()
	miss, giveUp := f.NewBlock(), f.NewBlock()
	build := ir.AtEnd(start).At(f.Pos)
	words := t.words(build)
	entry := t.entry(build, words)
	expect := func(offset int64, want *ir.Value) {
		next := f.NewBlock()
		build.Branch(build.ICmp(ir.EQ, build.Load(want.Type, build.Offset(entry, offset), ir.Typed), want), next, miss)
		build = ir.AtEnd(next).At(f.Pos)
	}
	tag := t.tag(build)
	expect(tagOffset, tag)
	for i, word := range words {
		expect(keysOffset+wordSize*int64(i), word)
	}
	addTo(build, t.base, debtOffset, -creditPerHit)
	build.Return(build.Load(f.Result, build.Offset(entry, resultOffset), ir.Typed))

	build = ir.AtEnd(miss).At(f.Pos)
	debt := addTo(build, t.base, debtOffset, 1)
	build.Branch(build.ICmp(ir.SGT, debt, f.Const(ir.I64, startingCredit)), giveUp, body).Aux = ir.HintUnlikely
	returnCall(ir.AtEnd(giveUp).At(f.Pos), plain)

	for _, ret := range exits {
		build := ir.Before(ret)
		build.Store(build.Offset(entry, tagOffset), tag, ir.Typed)
		build.Store(build.Offset(entry, resultOffset), ret.Args[0], ir.Typed)
		for i, word := range words {
			build.Store(build.Offset(entry, keysOffset+wordSize*int64(i)), word, ir.Typed)
		}
	}
}

// words returns the bits of the keys, which tell -0.0 from 0.0 and match a NaN with itself.
func (t *memoTable) words(build ir.Builder) []*ir.Value {
	words := slices.Clone(t.keys)
	for i, key := range words {
		if key.Type == ir.F32 {
			words[i] = build.Emit(ir.OpBitcast, ir.I32, key)
		} else if key.Type != ir.I32 {
			words[i] = build.Emit(ir.OpZExt, ir.I32, key)
		}
	}
	return words
}

// tag returns what marks a valid entry. It is never zero, as in an empty one.
func (t *memoTable) tag(build ir.Builder) *ir.Value {
	if t.singleGeneration {
		return build.Const(ir.I64, 1)
	}
	return build.Load(ir.I64, build.Offset(t.base, generationOffset), ir.Typed)
}

func (t *memoTable) entry(build ir.Builder, words []*ir.Value) *ir.Value {
	hash := build.BinaryConst(ir.OpMul, words[0], hashMultiplier)
	for _, word := range words[1:] {
		hash = build.BinaryConst(ir.OpMul, build.Binary(ir.OpXor, hash, word), hashMultiplier)
	}
	slot := build.BinaryConst(ir.OpLShr, hash, 32-tableBits)
	return build.Offset(build.Index(t.base, slot, t.entrySize), headerSize)
}
