package analysis

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// MaxVariables is how many variables a Linear can have.
const MaxVariables = 12

// Limits on the numbers of a Linear, within which a sum of two multiples of such forms fits 64 bits.
const (
	maxCoefficient = 1 << 14
	maxConstant    = 1 << 47
)

// Linear is Const + the sum of Coefs[i] * variable i, over the integers: it never wraps.
// As a constraint, it says that this sum is at least zero.
type Linear struct {
	Coefs [MaxVariables]int64
	Const int64
}

// AddScaled returns x + y * factor.
func (x Linear) AddScaled(y Linear, factor int64) Linear {
	for i, coef := range &y.Coefs {
		x.Coefs[i] += coef * factor
	}
	x.Const += y.Const * factor
	return x
}

// Sub returns x - y.
func (x Linear) Sub(y Linear) Linear { return x.AddScaled(y, -1) }

// Scale returns x * factor.
func (x Linear) Scale(factor int64) Linear { return Linear{}.AddScaled(x, factor) }

// Plus returns x + constant.
func (x Linear) Plus(constant int64) Linear {
	x.Const += constant
	return x
}

// Constraint returns the constraint that says x pred y, for a signed relation.
func Constraint(pred ir.Pred, x, y Linear) Linear {
	if pred == ir.SLT || pred == ir.SLE {
		x, y, pred = y, x, pred.Swap()
	}
	if pred == ir.SGT {
		x.Const--
	}
	return x.Sub(y)
}

// Normalize divides a constraint by the common divisor of its coefficients, which keeps its integer
// solutions. It also reports whether the numbers are then small enough to go on computing with.
func (x Linear) Normalize() (_ Linear, small bool) {
	var divisor int64
	for i := 0; i < MaxVariables && divisor != 1; i++ {
		divisor = GCD(x.Coefs[i], divisor)
	}
	if divisor > 1 {
		for i := range x.Coefs {
			x.Coefs[i] /= divisor
		}
		x.Const = (x.Const - (x.Const%divisor+divisor)%divisor) / divisor
	}
	return x, x.isSmall()
}

func (x *Linear) isSmall() bool {
	var bits int64
	for _, coef := range &x.Coefs {
		bits |= coef ^ coef>>63
	}
	return bits < maxCoefficient && Magnitude(x.Const) <= maxConstant
}

// Unit returns the form that is just one variable.
func Unit(variable int) (x Linear) {
	x.Coefs[variable] = 1
	return x
}

// Variable stands for the wrapped value of a polynomial.
type Variable struct {
	Poly
	Range Range // in the scope where it was first met
	scope Scope
	run   int
}

func (v *Variable) rangeIn(s Scope) Range {
	if s == v.scope {
		return v.Range
	}
	return s.Range(v.Poly)
}

// Variables numbers the variables of some linear forms, and turns polynomials into such forms.
type Variables struct {
	List []Variable
	// Varies is set to compare several runs of the same code, which the methods tell apart by
	// their argument run. It reports whether an atom may differ between runs.
	Varies func(*ir.Value) bool
}

func (t *Variables) runOf(p Poly, run int) int {
	if t.Varies != nil && p.Mentions(t.Varies) {
		return run
	}
	return -1
}

// variable returns the variable for p. An undefined value gets none, since it may differ from itself.
func (t *Variables) variable(p Poly, s Scope, run int) (Linear, bool) {
	run = t.runOf(p, run)
	for i := range t.List {
		if v := &t.List[i]; v.run == run && v.Equal(p) {
			return Unit(i), true
		}
	}
	if len(t.List) == MaxVariables || p.Mentions(func(v *ir.Value) bool { return v.Op == ir.OpUndef }) {
		return Linear{}, false
	}
	t.List = append(t.List, Variable{p, s.Range(p), s, run})
	return Unit(len(t.List) - 1), true
}

// Congruent returns a form that equals p modulo the size of its type.
func (t *Variables) Congruent(p Poly, s Scope, run int) (Linear, bool) {
	sum := Linear{Const: p.Const}
	for i, term := range p.Terms {
		product := Poly{Type: p.Type, Terms: p.Terms[i : i+1]}
		if term.Coef != 1 {
			product.Terms = []Term{{1, term.atoms}}
		}
		x, ok := t.variable(product, s, run)
		if !ok {
			return sum, false
		}
		sum = sum.AddScaled(x, term.Coef)
	}
	return sum, true
}

// Exact returns a form that equals the wrapped value of p in a scope.
func (t *Variables) Exact(p Poly, s Scope, run int) (Linear, bool) {
	if len(p.Terms) == 0 && Magnitude(p.Const) <= maxConstant {
		return Linear{Const: p.Const}, true
	} else if p.AsAtom() != nil {
		return t.variable(p, s, run)
	}
	// A congruent form that fits the type is equal.
	count := len(t.List)
	if sum, ok := t.Congruent(p, s, run); ok && sum.isSmall() {
		if bounds, ok := t.bounds(sum, s); ok && FullRange(p.Type).Covers(bounds) {
			return sum, true
		}
	}
	t.List = t.List[:count]
	for i, other := range t.List {
		if distance, constant := p.Distance(other.Poly); constant && other.run == t.runOf(p, run) && Magnitude(distance) <= maxConstant {
			_, fitsForward := other.rangeIn(s).Exact(ir.OpAdd, Exactly(distance), p.Type)
			if _, fitsBack := s.Range(p).Exact(ir.OpSub, Exactly(distance), p.Type); fitsForward || fitsBack {
				return Unit(i).Plus(distance), true
			}
		}
	}
	return t.variable(p, s, run)
}

// bounds returns the range of x in a scope, unless that exceeds 64 bits.
func (t *Variables) bounds(x Linear, s Scope) (sum Range, ok bool) {
	sum, ok = Exactly(x.Const), true
	for i, coef := range x.Coefs[:len(t.List)] {
		if coef == 0 {
			continue
		}
		if factor := t.List[i].rangeIn(s); factor.IsEmpty() {
			return emptyRange, true
		} else if ok {
			sum, ok = sum.plusProduct(Exactly(coef), factor)
		}
	}
	return sum, ok
}
