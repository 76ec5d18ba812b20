package memory

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// reachingSearch finds the stores and loads whose values reach a point, by
// walking back from it. Addresses are translated through phis on the way.
type reachingSearch struct {
	*accessIndex
	f       *ir.Func
	program *analysis.Program

	typ ir.Type
	// expected, if set, is the only value of interest. A store of it that may overlap does no harm.
	expected *ir.Value
	// isApart, if set, may clear a plain store that alias analysis cannot.
	isApart   func(store *ir.Value) bool
	visits    []visit                 // the first stands for the start of the block where the search began
	edges     []int32                 // the space of all sources
	locations []analysis.Location     // the space of all translated addresses
	visitsOf  [][visitsPerBlock]int32 // by block id; stale unless that visit is of the block
}

// visitsPerBlock is how many addresses one search may look for in a block, as the sides of a phi give it different ones.
const visitsPerBlock = 2

// visit is what the searched bytes hold at the end of a block. With neither
// value nor unknown set, that is what they held at its start.
type visit struct {
	block    *ir.Block
	location *analysis.Location
	value    *ir.Value
	unknown  bool
	sources  []int32 // the visits of the predecessors
}

func newReachingSearch(facts *analysis.Cache) *reachingSearch {
	s := analysis.Spare[reachingSearch](facts)
	*s = reachingSearch{
		accessIndex: newAccessIndex(facts), f: facts.Func, program: facts.Program,
		visits: s.visits[:0], edges: s.edges[:0], locations: s.locations[:0], visitsOf: s.visitsOf[:0],
	}
	return s
}

// start begins a search for the value of type t at l, just before access i of b. It looks only at b.
func (s *reachingSearch) start(b *ir.Block, i int, l *analysis.Location, t ir.Type) (value *ir.Value, unknown bool) {
	s.startSearch()
	s.typ = t
	if l.Root != nil && l.Root.Op == ir.OpGlobal {
		if g := s.program.Constant(l.Root.Sym); g != nil {
			if value := s.initialValue(g, l); value != nil {
				return value, false
			}
		}
	}
	return s.scan(b, i, l)
}

// scan looks back from access end of b to the start of b.
func (s *reachingSearch) scan(b *ir.Block, end int, l *analysis.Location) (value *ir.Value, unknown bool) {
	accesses := s.blocks[b.ID]
	for i := end - 1; i >= 0; i-- {
		if !s.step() {
			return nil, true
		}
		if value, unknown = s.effectOf(&accesses[i], l); value != nil || unknown {
			return value, unknown
		}
	}
	if len(b.Preds) > 0 {
		return nil, !s.step()
	}
	value = s.valueOnEntry(l)
	return value, value == nil
}

func (s *reachingSearch) effectOf(a *access, l *analysis.Location) (value *ir.Value, unknown bool) {
	switch a.Op {
	case ir.OpInvalid:
		value = a.replacement
	case ir.OpLoad:
		value = a.Value
	case ir.OpStore:
		if !s.mayOverlap(a, l) {
			return nil, false
		}
		overlap := s.memory.Alias(s.locate(a), l)
		if overlap == analysis.MustAlias && a.Args[1].Type == s.typ && a.Flags&ir.Volatile == 0 {
			return a.Args[1], false
		}
		return nil, overlap != analysis.NoAlias && a.Args[1] != s.expected && (s.isApart == nil || a.Flags&ir.Volatile != 0 || !s.isApart(a.Value))
	case ir.OpMemset:
		if fill, ok := a.Args[1].Int(); ok && s.fills(s.locate(a), l, fill) {
			return s.f.Const(s.typ, analysis.FilledBits(s.typ, fill)), false
		}
		return nil, s.memory.Alias(s.locate(a), l) != analysis.NoAlias
	default:
		return nil, s.memory.MayWrite(a.Value, l)
	}
	if a.root != l.Root || value == nil || value.Op == ir.OpInvalid || value.Type != s.typ || a.Flags&ir.Volatile != 0 {
		return nil, false
	}
	if !s.locate(a).SameAddress(l) {
		return nil, false
	}
	return value, false
}

// fills reports whether a memset of filled is sure to write l.
func (s *reachingSearch) fills(filled, l *analysis.Location, fill int64) bool {
	if s.typ == ir.I1 && fill != 0 {
		return false
	}
	root := filled.Root
	return filled.Covers(l) || root != nil && root == l.Root && (root.Op == ir.OpAlloca || root.Op == ir.OpGlobal) &&
		filled.IsFixed() && filled.Offset.Const == 0 && filled.Size == s.memory.ObjectSize(root) && filled.Size > 0
}

func (s *reachingSearch) valueOnEntry(l *analysis.Location) *ir.Value {
	switch {
	case l.Root == nil:
	case l.Root.Op == ir.OpAlloca && s.expected == nil:
		// A load may take any value, though a store must not count on it. It is not undefined, since masks may use it twice to cancel it.
		return s.f.Const(s.typ, 0)
	case l.Root.Op == ir.OpGlobal && s.program.IsEntry(s.f) && s.memory.ObjectAccess(l.Root)&analysis.Capture == 0:
		return s.initialValue(s.program.Global(l.Root.Sym), l)
	}
	return nil
}

func (s *reachingSearch) initialValue(g *ir.Global, l *analysis.Location) *ir.Value {
	if len(g.Data) == 0 {
		return s.f.Const(s.typ, 0)
	}
	if bits, ok := analysis.InitialBits(g, l.Offset.Const, s.typ); ok && l.IsFixed() {
		return s.f.Const(s.typ, bits)
	}
	return nil
}

// explore goes on from the start of origin. Unless partial, it fails at the first path that brings no value.
// It does not look above the block top, if there is one.
func (s *reachingSearch) explore(origin *ir.Block, l *analysis.Location, partial bool, top *ir.Block) bool {
	if len(s.visitsOf) == 0 {
		s.visitsOf = scratch.Zeroed(s.visitsOf, s.f.NumBlocks())
	}
	s.visits, s.edges, s.locations = append(s.visits[:0], visit{block: origin, location: l}), s.edges[:0], s.locations[:0]
	if !s.visitPreds(0) {
		return false
	}
	for i := 1; i < len(s.visits); i++ {
		at := &s.visits[i]
		at.value, at.unknown = s.scan(at.block, len(s.blocks[at.block.ID]), at.location)
		if at.value == nil && !at.unknown && (at.block == top || !s.visitPreds(i)) {
			s.visits[i].unknown = true
		}
		if s.visits[i].unknown && !partial {
			return false
		}
	}
	return true
}

// visitPreds queues the predecessors of a visit's block. It fails if the address has no name in one of them.
func (s *reachingSearch) visitPreds(i int) bool {
	b, first := s.visits[i].block, len(s.edges)
	for edge, pred := range b.Preds {
		translated := s.translate(s.visits[i].location, b, edge)
		if translated == nil || !s.step() {
			return false
		}
		source := s.visitOf(pred, translated)
		if source == 0 {
			return false
		}
		s.edges = append(s.edges, source)
	}
	s.visits[i].sources = s.edges[first:]
	return true
}

// translate returns l as seen from a predecessor of b, or nil. The result is valid until the next search.
func (s *reachingSearch) translate(l *analysis.Location, b *ir.Block, edge int) *analysis.Location {
	if !l.DependsOn(b) && (l.Address == nil || l.Address.Block != b) {
		return l
	}
	translated, ok := s.memory.Translate(l, b, edge)
	if !ok {
		return nil
	}
	s.locations = append(s.locations, translated)
	return &s.locations[len(s.locations)-1]
}

// visitOf returns the visit of l at the end of b, which it queues if need be, or 0 if b has too many.
func (s *reachingSearch) visitOf(b *ir.Block, l *analysis.Location) int32 {
	slots := &s.visitsOf[b.ID]
	for slot, i := range slots {
		if i == 0 || int(i) >= len(s.visits) || s.visits[i].block != b || slot > 0 && i <= slots[slot-1] {
			slots[slot] = int32(len(s.visits))
			s.visits = append(s.visits, visit{block: b, location: l})
			return slots[slot]
		}
		if earlier := s.visits[i].location; earlier == l || earlier.SameAddress(l) {
			return i
		}
	}
	return 0
}

// onlyValue returns the value that every path brings, apart from self, or nil if there are several.
func (s *reachingSearch) onlyValue(self *ir.Value) (only *ir.Value) {
	for i := range s.visits {
		if value := s.visits[i].value; value != nil && value != self && value != only {
			if only != nil {
				return nil
			}
			only = value
		}
	}
	return only
}

// merge replaces load, the origin of the search, by the values found and the phis that join them.
func (s *reachingSearch) merge(load *ir.Value) *ir.Value {
	var joins []*visit
	resolve := func(at *visit) *ir.Value {
		for at.value == nil && len(at.sources) == 1 {
			at = &s.visits[at.sources[0]]
		}
		if at.value == nil {
			at.value, joins = at.block.PrependPhi(s.typ), append(joins, at)
		}
		return at.value
	}
	merged := resolve(&s.visits[0])
	for i := 0; i < len(joins); i++ {
		for _, source := range joins[i].sources {
			joins[i].value.AddArg(resolve(&s.visits[source]))
		}
	}
	load.ReplaceUses(merged)
	for pruned := true; pruned; {
		pruned = false
		for _, join := range slices.Backward(joins) {
			if phi := join.value; phi.Op == ir.OpPhi && phi.OnlyInput() != nil {
				if phi == merged {
					merged = phi.OnlyInput()
				}
				phi.ReplaceWith(phi.OnlyInput())
				pruned = true
			}
		}
	}
	return merged
}
