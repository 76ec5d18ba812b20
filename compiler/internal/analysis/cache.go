// Package analysis computes facts about IR and keeps them apart from it.
//
// A Cache computes the facts about one function on demand. A Program holds what
// one function may know of the others and of the globals.
package analysis

import (
	"reflect"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Cache holds the facts computed so far about one function.
//
// Facts about the control-flow graph (Order, Dominators, Loops) are computed
// again when asked for after the graph has changed, so a pass that asks after
// each edit is quadratic. Facts about values are dropped then too, and by Forget.
type Cache struct {
	Func    *ir.Func
	Program *Program

	shapeVersion uint64
	order        []*ir.Block
	dominators   *DomTree
	loops        *LoopForest
	valueFacts   map[reflect.Type]any
	domFinder    domFinder
}

// NewCache returns an empty cache for f, a function of program.
func NewCache(f *ir.Func, program *Program) *Cache {
	return &Cache{Func: f, Program: program}
}

// Forget drops the facts about values. The engine calls it after a pass that changed something.
func (c *Cache) Forget() { clear(c.valueFacts) }

func (c *Cache) dropStale() {
	if version := c.Func.ShapeVersion(); version != c.shapeVersion {
		c.shapeVersion, c.order, c.dominators, c.loops = version, nil, nil, nil
		c.Forget()
	}
}

// Order returns the reachable blocks in reverse postorder. The slice is shared.
func (c *Cache) Order() []*ir.Block {
	if c.dropStale(); c.order == nil {
		c.order = ReversePostorder(c.Func)
	}
	return c.order
}

// Dominators returns the dominator tree.
func (c *Cache) Dominators() *DomTree {
	if c.dropStale(); c.dominators == nil {
		c.dominators = newDomTree(c.Func, c.Order(), &c.domFinder)
	}
	return c.dominators
}

// Loops returns the natural loops.
func (c *Cache) Loops() *LoopForest {
	if c.dropStale(); c.loops == nil {
		c.loops = newLoopForest(c.Func, c.Order(), c.Dominators())
	}
	return c.loops
}

// Fact returns the cache's one fact about values of type T, computing it if need be.
func Fact[T any](c *Cache, compute func(*Cache) T) T {
	c.dropStale()
	key := reflect.TypeFor[T]()
	if known, ok := c.valueFacts[key]; ok {
		return known.(T)
	}
	computed := compute(c)
	if c.valueFacts == nil {
		c.valueFacts = map[reflect.Type]any{}
	}
	c.valueFacts[key] = computed
	return computed
}
