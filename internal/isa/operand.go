package isa

// Operand says how one operand is written, which field of an Inst holds it, and where it is encoded.
type Operand uint8

// The operands. X is an integer register and F a float one.
const (
	Xd Operand = iota
	Xs1
	Xs2
	Xs1Swapped // Rs1, encoded in the rs2 field
	Xs2Swapped // Rs2, encoded in the rs1 field
	Fd
	Fs1
	Fs2
	Fs3
	Fs1Swapped
	Fs2Swapped
	Fs1Twice // Rs1, encoded in both source fields

	Signed12
	Shift6
	Shift5
	Upper20
	Any64
	CSR          // in Imm
	CSRImmediate // five bits, in Rs1
	FenceBefore  // bits 4 to 7 of Imm
	FenceAfter   // bits 0 to 3 of Imm

	LoadAddress   // Imm(Rs1)
	StoreAddress  // Imm(Rs1)
	AtomicAddress // (Rs1); brings the ordering suffix with it
	BranchTarget
	JumpTarget
	Symbol
	Rounding // optional
)

var (
	upperShape               = []Operand{Xd, Upper20}
	unaryShape               = []Operand{Xd, Xs1}
	unarySecondShape         = []Operand{Xd, Xs1Swapped}
	binaryShape              = []Operand{Xd, Xs1, Xs2}
	binarySwappedShape       = []Operand{Xd, Xs1Swapped, Xs2Swapped}
	immediateShape           = []Operand{Xd, Xs1, Signed12}
	shiftShape               = []Operand{Xd, Xs1, Shift6}
	shiftWordShape           = []Operand{Xd, Xs1, Shift5}
	loadShape                = []Operand{Xd, LoadAddress}
	storeShape               = []Operand{Xs2, StoreAddress}
	branchShape              = []Operand{Xs1, Xs2, BranchTarget}
	branchSwappedShape       = []Operand{Xs1Swapped, Xs2Swapped, BranchTarget}
	branchZeroShape          = []Operand{Xs1, BranchTarget}
	branchZeroSecondShape    = []Operand{Xs1Swapped, BranchTarget}
	jumpShape                = []Operand{JumpTarget}
	jumpAndLinkShape         = []Operand{Xd, JumpTarget}
	jumpRegisterShape        = []Operand{Xs1}
	fenceShape               = []Operand{FenceBefore, FenceAfter}
	csrShape                 = []Operand{Xd, CSR, Xs1}
	csrImmediateShape        = []Operand{Xd, CSR, CSRImmediate}
	loadReservedShape        = []Operand{Xd, AtomicAddress}
	atomicShape              = []Operand{Xd, Xs2, AtomicAddress}
	floatLoadShape           = []Operand{Fd, LoadAddress}
	floatStoreShape          = []Operand{Fs2, StoreAddress}
	floatFusedShape          = []Operand{Fd, Fs1, Fs2, Fs3, Rounding}
	floatRoundedShape        = []Operand{Fd, Fs1, Fs2, Rounding}
	floatBinaryShape         = []Operand{Fd, Fs1, Fs2}
	floatUnaryShape          = []Operand{Fd, Fs1, Rounding}
	floatWidenShape          = []Operand{Fd, Fs1}
	floatSignShape           = []Operand{Fd, Fs1Twice}
	floatCompareShape        = []Operand{Xd, Fs1, Fs2}
	floatCompareSwappedShape = []Operand{Xd, Fs1Swapped, Fs2Swapped}
	floatToIntShape          = []Operand{Xd, Fs1, Rounding}
	intToFloatShape          = []Operand{Fd, Xs1, Rounding}
	floatBitsToIntShape      = []Operand{Xd, Fs1}
	intBitsToFloatShape      = []Operand{Fd, Xs1}
	constantShape            = []Operand{Xd, Any64}
	addressShape             = []Operand{Xd, Symbol}
	callShape                = []Operand{Symbol}
	farJumpShape             = []Operand{Symbol, Xs1}
)

// IsRegister reports whether the operand is a bare register.
func (o Operand) IsRegister() bool { return o <= Fs1Twice }

// IsFloat reports whether the operand is a float register.
func (o Operand) IsFloat() bool { return Fd <= o && o <= Fs1Twice }

// Register returns the field that holds the register of operand o, or nil if it has none.
func (in *Inst) Register(o Operand) *Reg {
	switch o {
	case Xd, Fd:
		return &in.Rd
	case Xs1, Xs1Swapped, Fs1, Fs1Swapped, Fs1Twice, LoadAddress, StoreAddress, AtomicAddress:
		return &in.Rs1
	case Xs2, Xs2Swapped, Fs2, Fs2Swapped:
		return &in.Rs2
	case Fs3:
		return &in.Rs3
	}
	return nil
}

// Range returns the least and greatest values of the operand's immediate.
func (o Operand) Range() (low, high int64) {
	switch o {
	case Signed12, LoadAddress, StoreAddress:
		return -2048, 2047
	case Shift6:
		return 0, 63
	case Shift5, CSRImmediate:
		return 0, 31
	case Upper20:
		return 0, 1<<20 - 1
	case CSR:
		return 0, 4095
	case BranchTarget:
		return -1 << 12, 1<<12 - 2
	case JumpTarget:
		return -1 << 20, 1<<20 - 2
	}
	return -1 << 63, 1<<63 - 1
}

// Fits reports whether value is in the operand's range.
func (o Operand) Fits(value int64) bool {
	low, high := o.Range()
	return low <= value && value <= high
}
