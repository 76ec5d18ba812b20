// Package nest is the planner of loop nests.
//
// It reads a nest into statements, and places the runs of each at the integer points of one space, with a
// dimension for each level of loops. A plan is an order in which to visit those points. The dependences say
// which plans are legal, and a model of the cores which is fastest. New loops then take the place of the old,
// which stay for the runs in which an assumption fails.
package nest

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// Limits on a nest. They bound the planner's work on it.
const (
	maxDepth      = 4
	maxStatements = 16
	maxScalars    = 16
	maxAccesses   = 48
	maxSize       = 400 // instructions
)

// nest is one loop, or several that follow one another, with all that is inside.
type nest struct {
	*form.Loop // the first of roots
	space
	solver *depend.Solver

	roots   []*analysis.Loop
	between []*ir.Value // the operations between the roots, which may as well come first
	depth   int

	statements []*statement // in the order of the source
	scalars    []*scalar
	results    []transfer // the values that are used after the nest
	accesses   []*access

	kernels     []set // of statements: the deepest, grouped by the innermost loop that they are to share
	dependences dependences
	relations   map[[2]*access]*relation
	apart       [][2]*ir.Value // the pairs of arrays that are assumed not to overlap
	skewed      bool
	guessed     []*ir.Value // the invariants for which the model has made up values
}

// loop is a loop of the source that counts between affine bounds.
type loop struct {
	*analysis.Loop
	parent  *loop
	level   int // how many loops of the nest are around it
	dim     int
	counter *ir.Value
	rises   bool
	// start is the counter's first value, and end the first that is past its bound.
	start, end analysis.Poly
	// These have the levels for variables.
	value, lower, upper linear
}

// dims returns the dimensions of l and of the loops around it.
func (l *loop) dims() (dims set) {
	for ; l != nil; l = l.parent {
		dims = dims.with(l.dim)
	}
	return dims
}

// statement is the code from the start or end of one loop to that of the next. It runs whole or not at all.
type statement struct {
	index    int
	loop     *loop
	counters []linear // by level: the values of the counters of the loops around it
	domain   []linear // the constraints on the points at which it runs
	guards   []guard  // the conditions that are not affine, outermost first

	blocks []*ir.Block
	tail   *ir.Block // the block whose branch is a loop's test or a guard, and so no part of the statement
	opaque bool      // it has a call or a loop of its own

	live     map[*ir.Value]bool // its own instructions that matter, and the values of others that it needs
	inputs   []*ir.Value        // what its own instructions take from outside it
	stable   map[*ir.Value]bool // whether it may compute a value of another again
	reads    map[*ir.Value]*scalar
	assigns  []transfer // all at once, at its end
	accesses []*access
}

// counter returns the value of v, if it is the counter of a loop around s.
func (s *statement) counter(v *ir.Value) (linear, bool) {
	for l := s.loop; l != nil; l = l.parent {
		if l.counter == v {
			return s.counters[l.level], true
		}
	}
	return linear{}, false
}

// substitute rewrites all that s says about points.
func (s *statement) substitute(rewrite func(linear) linear) {
	s.counters, s.domain = mapped(s.counters, rewrite), mapped(s.domain, rewrite)
}

// guard is a condition on data under which a statement runs.
type guard struct {
	condition *ir.Value
	holds     bool
	loop      *loop // in whose body it is tested
}

// scalar is a value that passes from one statement or iteration to another.
// It counts as an array with an element for each iteration of its scope.
type scalar struct {
	index   int
	typ     ir.Type
	scope   *loop     // nil if the whole nest shares it
	initial *ir.Value // if it does
	isSum   bool      // the order of its updates does not matter
	users   set       // of statements
}

// transfer pairs a scalar with a value that it is given, or that it holds.
type transfer struct {
	scalar *scalar
	value  *ir.Value
}

// access is a load or a store, or all that one statement does with one scalar.
type access struct {
	statement *statement
	typ       ir.Type
	writes    bool

	scalar *scalar

	value       *ir.Value
	address     analysis.Address
	affine      bool // the address depends on nothing in the nest but counters
	conditional bool // some runs of the statement do not make it
	safe        bool // its memory exists even then
}

// defines reports whether v is an instruction of the nest.
func (n *nest) defines(v *ir.Value) bool {
	return slices.ContainsFunc(n.roots, func(root *analysis.Loop) bool { return root.Defines(v) })
}

func (n *nest) allDims() set       { return 1<<n.depth - 1 }
func (n *nest) allStatements() set { return 1<<len(n.statements) - 1 }

// deepest returns the statements with a loop in each dimension, which do nearly all the work.
func (n *nest) deepest() (found set) {
	for _, s := range n.statements {
		if s.loop.level == n.depth-1 {
			found = found.with(s.index)
		}
	}
	return found
}

// members yields the statements of a set.
func (n *nest) members(group set) iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		for i := range group.all() {
			if !yield(n.statements[i]) {
				return
			}
		}
	}
}

// set holds small numbers: those of dimensions, variables, statements, scalars or dependences.
type set uint64

func (s set) has(i int) bool { return s>>i&1 != 0 }
func (s set) with(i int) set { return s | 1<<i }
func (s set) first() int     { return bits.TrailingZeros64(uint64(s)) }
func (s set) size() int      { return bits.OnesCount64(uint64(s)) }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(rest.first()); {
			rest &= rest - 1
		}
	}
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
