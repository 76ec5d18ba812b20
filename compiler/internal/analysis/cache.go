// Package analysis computes facts about IR and keeps them apart from it.
//
// A Cache computes the facts about one function on demand. A Program holds what
// one function may know of the others and of the globals.
package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// Cache holds the facts computed so far about one function.
//
// Facts about the control-flow graph (Order, Dominators, Loops) are computed
// again when asked for after the graph has changed, so a pass that asks after
// each edit is quadratic. Facts about values are dropped then too, and by Forget.
// A pass may go on using a fact that was dropped, until Recycle.
type Cache struct {
	Func    *ir.Func
	Program *Program

	shapeVersion uint64
	shape        generations[*shapeFacts]
	valueFacts   []valueFact
	finder       domFinder // has walked the graph, if its order is known
	spares       []any     // pointers, each of another type
}

// generations holds one fact, and the outdated ones whose memory a later one may take.
type generations[T any] struct {
	current T
	dropped T // a pass may still use it
	unused  T

	isKnown, hasDropped bool
}

func (g *generations[T]) drop() {
	if g.isKnown {
		g.dropped, g.isKnown, g.hasDropped = g.current, false, true
	}
}

func (g *generations[T]) recycle() {
	if g.hasDropped {
		g.unused, g.hasDropped = g.dropped, false
	}
}

// takeUnused returns the unused fact, or the zero value.
func (g *generations[T]) takeUnused() (old T) {
	old, g.unused = g.unused, old
	return old
}

// shapeFacts are the facts about one state of the control-flow graph.
type shapeFacts struct {
	order      []*ir.Block
	dominators DomTree
	loops      LoopForest

	knowsDominators, knowsLoops bool
}

// valueFact is the *generations of any type.
type valueFact interface {
	drop()
	recycle()
}

// NewCache returns an empty cache for f, a function of program.
func NewCache(f *ir.Func, program *Program) *Cache {
	return &Cache{Func: f, Program: program}
}

// Reset makes c an empty cache for f, with the memory that it has. It invalidates all its facts.
func (c *Cache) Reset(f *ir.Func, program *Program) {
	c.Func, c.Program = f, program
	c.shape.drop()
	c.Forget()
	c.Recycle()
}

// Forget drops the facts about values. The engine calls it after a pass that changed something.
func (c *Cache) Forget() {
	for _, fact := range c.valueFacts {
		fact.drop()
	}
}

// Recycle lets new facts take the memory of those dropped so far, and so invalidates those.
func (c *Cache) Recycle() {
	c.dropStale()
	c.shape.recycle()
	for _, fact := range c.valueFacts {
		fact.recycle()
	}
}

func (c *Cache) dropStale() {
	if version := c.Func.ShapeVersion(); version != c.shapeVersion {
		c.shapeVersion = version
		c.shape.drop()
		c.Forget()
	}
}

func (c *Cache) shapeFacts() *shapeFacts {
	if c.dropStale(); !c.shape.isKnown {
		s := c.shape.takeUnused()
		if s == nil {
			s = new(shapeFacts)
		}
		s.order, s.knowsDominators, s.knowsLoops = c.finder.walk(c.Func, s.order), false, false
		c.shape.current, c.shape.isKnown = s, true
	}
	return c.shape.current
}

// Order returns the reachable blocks in reverse postorder. The slice is shared.
func (c *Cache) Order() []*ir.Block { return c.shapeFacts().order }

// Dominators returns the dominator tree.
func (c *Cache) Dominators() *DomTree {
	s := c.shapeFacts()
	if !s.knowsDominators {
		s.dominators.build(c.Func, s.order, &c.finder)
		s.knowsDominators = true
	}
	return &s.dominators
}

// Loops returns the natural loops.
func (c *Cache) Loops() *LoopForest {
	s := c.shapeFacts()
	if !s.knowsLoops {
		s.loops.build(c.Func, s.order, c.Dominators())
		s.knowsLoops = true
	}
	return &s.loops
}

// Fact returns the cache's one fact about values of type T, computing it if need be.
// compute may take the memory of old, which is an outdated fact or the zero value.
func Fact[T any](c *Cache, compute func(c *Cache, old T) T) T {
	c.dropStale()
	fact := entryOf[generations[T]](&c.valueFacts)
	if !fact.isKnown {
		fact.current, fact.isKnown = compute(c, fact.takeUnused()), true
	}
	return fact.current
}

// Spare returns the cache's one T, in which a pass keeps its working memory from run to run.
// What an earlier run left there must not affect the next, which may be on another function.
func Spare[T any](c *Cache) *T { return entryOf[T](&c.spares) }

// entryOf returns the *T in a short list of interfaces, which it adds if need be.
func entryOf[T, Interface any](list *[]Interface) *T {
	for _, entry := range *list {
		if found, ok := any(entry).(*T); ok {
			return found
		}
	}
	added := new(T)
	*list = append(*list, any(added).(Interface))
	return added
}
