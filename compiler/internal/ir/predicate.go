package ir

// Pred is the relation that an OpICmp tests.
type Pred uint8

// The integer relations; S is signed and U unsigned.
const (
	EQ Pred = iota
	NE
	SLT
	SGE
	SGT
	SLE
	ULT
	UGE
	UGT
	ULE
)

var predNames = [...]string{"eq", "ne", "slt", "sge", "sgt", "sle", "ult", "uge", "ugt", "ule"}

// String returns the relation's name in LLVM text.
func (p Pred) String() string { return predNames[p] }

// Not returns the relation that holds exactly when p does not.
func (p Pred) Not() Pred { return p ^ 1 }

// Swap returns the relation q for which y q x means x p y.
func (p Pred) Swap() Pred {
	return [...]Pred{EQ, NE, SGT, SLE, SLT, SGE, UGT, ULE, ULT, UGE}[p]
}

// IsEquality reports whether p is EQ or NE.
func (p Pred) IsEquality() bool { return p <= NE }

// IsSigned reports whether p orders signed numbers.
func (p Pred) IsSigned() bool { return SLT <= p && p <= SLE }

// IsUnsigned reports whether p orders unsigned numbers.
func (p Pred) IsUnsigned() bool { return p >= ULT }

// Signed returns the signed relation that the unsigned p is for numbers that are not negative.
func (p Pred) Signed() Pred { return p - ULT + SLT }

// Implies reports whether x p y makes x q y true.
func (p Pred) Implies(q Pred) bool {
	switch p {
	case EQ:
		return q.Holds(I32, 0, 0)
	case SLT, SGT, ULT, UGT:
		return q == p || q == NE || q == p.Swap().Not()
	}
	return q == p
}

// FloatPred is the relation that an OpFCmp tests: the set of outcomes for
// which it is true. The numbering is LLVM's.
type FloatPred uint8

// The four outcomes of comparing floats, and the usual sets of them.
const (
	OEQ FloatPred = 1 << iota
	OGT
	OLT
	UNO // either is NaN

	OGE = OGT | OEQ
	OLE = OLT | OEQ
	ONE = OLT | OGT
	ORD = ONE | OEQ
	UNE = ONE | UNO
)

var floatPredNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
	"uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
}

// String returns the relation's name in LLVM text.
func (p FloatPred) String() string { return floatPredNames[p] }

// Not returns the relation that holds exactly when p does not.
func (p FloatPred) Not() FloatPred { return p ^ (ORD | UNO) }

// Swap returns the relation q for which y q x means x p y.
func (p FloatPred) Swap() FloatPred { return p&^ONE | p&OGT<<1 | p&OLT>>1 }
