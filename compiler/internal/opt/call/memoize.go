package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Memoize remembers the results of a function that only reads, and that calls
// itself more than once. f becomes three functions: f.memo looks results up in a
// table, f.plain is f as it was, and f starts a new generation of the table, since
// memory may have changed, and calls f.memo. A function whose results are seldom
// looked up again runs out of credit, and from then on uses f.plain.
var Memoize = &pass.Pass{
	Name:     "memoize",
	Doc:      "cache the results of side-effect-free functions that recurse more than once",
	OnModule: memoizeAll,
}

const (
	maxKeys         = 5
	maxMemoizedSize = 600
	wordSize        = 4
	// maxAllTablesSize is the address space that the tables share. Only the part in use takes memory.
	maxAllTablesSize = 128 << 20
)

func memoizeAll(m *pass.Module) (changed bool) {
	var chosen []*ir.Func
	room := min(m.Room(), maxAllTablesSize)
	for _, component := range m.CallGraph().Components {
		// A generation must not start inside another, as it would through a second function or thread.
		switch node, f := component[0], component[0].Func; {
		case !node.Recursive:
		case len(component) > 1:
			m.Refuse(f, "it recurses through another function")
		case !isClosed(node):
			m.Refuse(f, "not all its callers are known")
		case !isMemoizable(analysis.NewCache(f, m.Program()), selfCalls(f), m.Remarks):
		case room/int64(len(chosen)+1) < minTableShare:
			m.Refuse(f, "there is no room for another table among the globals")
		case m.Grow(f, 2*f.Size()+memoCodeSize):
			m.Accept(f, "memoize it")
			chosen = append(chosen, f)
		}
	}
	for _, f := range chosen {
		memoize(m.Module, f, m.Program(), room/int64(len(chosen)))
	}
	return len(chosen) > 0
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

// memoize gives f a table of at most so many bytes.
func memoize(m *ir.Module, f *ir.Func, program *analysis.Program, bytes int64) {
	plain, memo := addClone(m, f, "plain"), addClone(m, f, "memo")
	retarget(plain, f.Name, plain.Name)
	loopTailCalls(analysis.NewCache(plain, program), selfCalls(plain))
	retarget(memo, f.Name, memo.Name)
	calls := selfCalls(memo)
	keys := varyingParams(memo, calls)
	t := addMemoTable(m, f.Name, len(keys), bytes)
	t.singleGeneration = program.Summary(f.Name).Pure() && len(keys) == len(f.Params)
	consult(t, recursiveRegion(memo, calls), keys, plain.Name)

	outer := ir.NewFunc(f.Name, f.Linkage, f.Result)
	for _, param := range f.Params {
		outer.AddParam(param.Type)
	}
	entry, giveUp := outer.NewBlock(), outer.NewBlock()
	returnCall(ir.AtEnd(giveUp).At(f.Pos), plain.Name)
	build := t.checkCredit(ir.AtEnd(entry).At(f.Pos), giveUp)
	returnCall(t.startGeneration(build, giveUp), memo.Name)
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

// consult looks the keys up before start, and records the results of the paths from it.
func consult(t *memoTable, start *ir.Block, keys []*ir.Value, plain string) {
	f := start.Func
	body := start.FirstNonPhi().SplitBefore()
	dom := analysis.NewCache(f, nil).Dominators()
	separateReturns(f, func(pred *ir.Block) bool { return dom.Dominates(body, pred) })
	dom = analysis.NewCache(f, nil).Dominators()
	exits, done := returns(f), f.NewBlock()
	var results []*ir.Value
	for _, ret := range exits {
		if b, pos := ret.Block, ret.Pos; dom.Dominates(body, b) {
			results = append(results, ret.Args[0])
			b.ClearTerminator()
			ir.AtEnd(b).At(pos).Jump(done)
		}
	}

	start.ClearTerminator()
	miss, giveUp := f.NewBlock(), f.NewBlock()
	build := ir.AtEnd(start).At(f.Pos)
	key := newMemoKey(build, keys)
	build, found := t.lookUp(build, key, miss)
	build.Return(found)
	t.countMiss(t.checkCredit(ir.AtEnd(miss).At(f.Pos), giveUp)).Jump(body)
	returnCall(ir.AtEnd(giveUp).At(f.Pos), plain)

	result := done.NewPhi(f.Result, results...)
	t.record(ir.AtEnd(done).At(f.Pos), key, result).Return(result)
}
