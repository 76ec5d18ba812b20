package nest

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// emitter writes the loops of a schedule. It keeps what passes between blocks in cells
// of the frame, which become SSA values afterwards.
type emitter struct {
	*nest
	*schedule
	block *ir.Block // unterminated
	pos   ir.Pos

	values [analysis.MaxVariables]*ir.Value // of the variables, where the emitter stands
	ranges space                            // of those values
	failed bool                             // the code is wrong, and must not be used

	storage [maxScalars]buffer
	packed  map[*access]buffer
}

// emit puts the loops of a plan before the nest, which stays for the runs in which an assumption fails.
// If it fails, it leaves only blocks that nothing reaches.
func (n *nest) emit(p *plan) bool {
	s, entry := p.schedule(), n.Func.NewBlock()
	e := emitter{nest: n, schedule: &s, block: entry, pos: n.Latch().Last().Pos, ranges: n.space, packed: map[*access]buffer{}}
	for i, parameter := range n.parameters {
		e.values[parameterVariable(i)] = e.code().Poly(parameter.Poly)
	}
	at := place{position: n.start(), context: n.facts, free: n.depth, mayJam: true}
	for _, shared := range n.scalars {
		if shared.scope == nil {
			e.storage[shared.index] = e.newBuffer(shared.typ, extents{}, at)
			e.code().Store(e.storage[shared.index].base, shared.initial, 0)
		}
	}
	e.scan(n.allStatements(), at)
	if e.failed {
		e.code().Emit(ir.OpUnreachable, ir.Void)
		return n.Refuse("the bounds of its new loops cannot be expressed")
	}
	n.limit = min(n.limit, e.ranges.limit)
	e.leave()
	n.enterInstead(entry)
	return true
}

// leave joins the end of the new code to that of the old.
func (e *emitter) leave() {
	exit := e.roots[len(e.roots)-1].Exits()[0]
	final := map[*ir.Value]*ir.Value{}
	for _, result := range e.results {
		v := result.value
		final[v] = e.code().Load(v.Type, e.storage[result.scalar.index].base, 0)
		v.ReplaceUsesIf(exit.To.PrependPhi(v.Type, v), func(use ir.Use) bool {
			return !e.defines(use.User) && (use.User.Op != ir.OpPhi || use.User.Block != exit.To)
		})
	}
	e.code().Jump(exit.To)
	exit.To.SetPhiArgs(e.block, func(phi *ir.Value) *ir.Value {
		if v := final[phi.PhiArg(exit.From)]; v != nil {
			return v
		}
		return phi.PhiArg(exit.From)
	})
}

func (e *emitter) code() form.Emitter { return e.At(ir.AtEnd(e.block).At(e.pos)) }

func (e *emitter) newCell(t ir.Type) *ir.Value { return e.Func.NewAlloca(t.Size()) }

// continueIn ends the current block with a jump to b, and goes on there.
func (e *emitter) continueIn(b *ir.Block) {
	e.code().Jump(b)
	e.block = b
}

// require goes on if the condition holds, and otherwise to the block given.
func (e *emitter) require(condition *ir.Value, otherwise *ir.Block) {
	if condition.IsInt(1) {
		return
	}
	next := e.Func.NewBlock()
	e.code().Branch(condition, next, otherwise)
	e.block = next
}

// requireAll tests those of the constraints that the context does not imply, and adds them to it.
func (e *emitter) requireAll(constraints []linear, at *place, otherwise *ir.Block) {
	for _, constraint := range constraints {
		if !e.solver.Implies(constraint, at.context) {
			e.require(e.holds(constraint), otherwise)
			at.know(constraint)
		}
	}
}

// holds emits a constraint as a comparison of its positive terms with its negative ones.
func (e *emitter) holds(constraint linear) *ir.Value {
	var positive linear
	for variable, coef := range &constraint.Coefs {
		positive.Coefs[variable] = max(coef, 0)
	}
	x, y := e.value(positive), e.value(positive.Sub(constraint).Plus(-1))
	return e.code().Compare(ir.SGT, x, y)
}

// value emits a form. The parameters come first, so that their sum can be hoisted.
func (e *emitter) value(x linear) *ir.Value {
	e.failed = e.failed || !e.ranges.fitsInt(x)
	code := e.code()
	sum := code.Const(ir.I32, 0)
	for variable, coef := range slices.Backward(x.Coefs[:]) {
		if coef > 0 {
			sum = code.Op(ir.OpAdd, sum, code.OpConst(ir.OpMul, e.values[variable], coef))
		} else if coef < 0 {
			sum = code.Op(ir.OpSub, sum, code.OpConst(ir.OpMul, e.values[variable], -coef))
		}
	}
	return code.OpConst(ir.OpAdd, sum, x.Const)
}

// interval is the values from start up to, but without, end. In a clip, either may be nil.
type interval struct{ start, end *ir.Value }

// quotient emits a form divided by a positive number, rounded down.
func (e *emitter) quotient(x linear, divisor int64) *ir.Value {
	v, code := e.value(x), e.code()
	if divisor&(divisor-1) == 0 {
		return code.OpConst(ir.OpAShr, v, int64(bits.TrailingZeros64(uint64(divisor))))
	}
	ifNegative := code.OpConst(ir.OpAnd, code.OpConst(ir.OpAShr, v, int64(ir.I32.Bits()-1)), divisor-1)
	return code.OpConst(ir.OpSDiv, code.Op(ir.OpSub, v, ifNegative), divisor)
}

// interval emits the values of a dimension within its bounds and a clip. It also returns a bound on their magnitude.
func (e *emitter) interval(dim int, bounds []linear, clip interval) (interval, magnitude) {
	var reach magnitude
	var sides [2]bool
	narrow := func(op ir.Op, known, v *ir.Value) *ir.Value {
		if known == nil {
			return v
		}
		return e.code().Op(op, known, v)
	}
	for _, bound := range bounds {
		coef, rest := bound.Coefs[dim], replace(bound, dim, linear{})
		if reach = reach.max(e.ranges.magnitudeOf(rest)); coef > 0 {
			clip.start, sides[0] = narrow(ir.OpSMax, clip.start, e.quotient(rest.Scale(-1).Plus(coef-1), coef)), true
		} else {
			clip.end, sides[1] = narrow(ir.OpSMin, clip.end, e.quotient(rest.Plus(-coef), -coef)), true
		}
	}
	if !sides[0] || !sides[1] {
		zero := e.Func.Const(ir.I32, 0)
		e.failed, clip = true, interval{zero, zero}
	}
	return clip, reach
}

// requireAny goes on if an interval is not empty.
func (e *emitter) requireAny(values interval, otherwise *ir.Block) {
	e.require(e.code().Compare(ir.SLT, values.start, values.end), otherwise)
}

// repeat emits a loop over an interval that is not empty. Cold says that later passes are to spend no code on it.
func (e *emitter) repeat(values interval, step int64, cold bool, body func(counter *ir.Value)) {
	header := e.Func.NewBlock()
	e.continueIn(header)
	counter := header.NewPhi(ir.I32, values.start)
	body(counter)
	latch, next := e.block, e.code().BinaryConst(ir.OpAdd, counter, step)
	e.block = e.Func.NewBlock()
	code := ir.AtEnd(latch).At(e.pos)
	if again := code.Branch(code.ICmp(ir.SLT, next, values.end), header, e.block); cold {
		again.Flags = ir.FallbackIfTrue
	}
	counter.SetArg(header.PredIndex(latch), next)
}

// buffer is storage for one element at each point of a tile.
type buffer struct {
	base    *ir.Value
	sizes   extents
	pitches extents // in bytes
	origins [maxDepth]*ir.Value
}

// pitches lays out a buffer so that the inner loops of the plan take the smallest steps.
func (p *plan) pitches(element int64, sizes extents) (pitches extents, bytes int64) {
	bytes = element
	for _, dim := range slices.Backward(p.order) {
		if sizes[dim] > 1 {
			pitches[dim], bytes = bytes, bytes*sizes[dim]
		}
	}
	return pitches, bytes
}

func (e *emitter) newBuffer(t ir.Type, sizes extents, at place) buffer {
	pitches, bytes := e.pitches(t.Size(), sizes)
	b := buffer{base: e.Func.NewAlloca(bytes), sizes: sizes, pitches: pitches}
	for dim := range e.depth {
		b.origins[dim] = e.values[at.origins[dim]]
	}
	return b
}

// element emits the address in a buffer of the current point.
func (e *emitter) element(b buffer) *ir.Value {
	address := b.base
	for _, dim := range e.order {
		if b.pitches[dim] != 0 {
			address = e.code().Index(address, e.code().Op(ir.OpSub, e.values[dim], b.origins[dim]), b.pitches[dim])
			address.Extent = b.sizes[dim]
		}
	}
	return address
}
