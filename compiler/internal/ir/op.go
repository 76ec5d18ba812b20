package ir

// Op says what a value computes.
type Op uint8

// The operations. Each comment gives the operands and the use of Aux.
const (
	OpInvalid Op = iota // a removed instruction

	// Leaves belong to no block, and a function has one value for each.
	OpConst  // Aux: the bits, as Type.Wrap leaves them
	OpUndef  // any value, not always the same
	OpParam  // Aux: its index
	OpGlobal // the address of Sym

	// Integer arithmetic: x, y of the result's type.
	OpAdd
	OpSub
	OpMul
	OpSDiv // undefined for y == 0, like the next three; Min / -1 wraps
	OpSRem
	OpUDiv
	OpURem
	OpAnd
	OpOr
	OpXor
	OpShl // shifting by the width or more gives an unspecified value
	OpLShr
	OpAShr
	OpSMin
	OpSMax
	OpUMin
	OpUMax
	OpSMulHi // the upper half of the product; I64 only
	OpUMulHi
	OpAbs // x; Abs(Min) is Min

	// Float arithmetic.
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFNeg // x
	OpFAbs // x

	OpICmp // x, y: integers or pointers; Aux: Pred
	OpFCmp // x, y; Aux: FloatPred

	// Conversions of x.
	OpTrunc
	OpZExt
	OpSExt
	OpFPToSI // toward zero; saturates as RISC-V does, and NaN gives Max
	OpFPToUI
	OpSIToFP
	OpUIToFP
	OpFPExt
	OpFPTrunc
	OpBitcast // between an integer and a float of one width
	OpPtrToInt
	OpIntToPtr

	OpSelect // condition, x, y
	OpPhi    // one operand per entry of Block.Preds, in that order

	// OpIndex is base + sext(index) * Aux, wrapping at 64 bits, for an I32 or I64
	// index. The result may point anywhere, but memory accessed through it must
	// lie in the object that base came from. See also Value.Extent.
	OpIndex

	OpAlloca  // Aux bytes in the frame, aligned to 8; in the entry block only
	OpLoad    // address, naturally aligned
	OpStore   // address, value
	OpMemset  // address, I8 byte, I64 length; Aux: the address's known alignment
	OpMemcpy  // destination, source, I64 length; Aux: the alignment of both
	OpMemmove // as OpMemcpy, but the two may overlap
	OpCall    // the arguments; Sym: the callee; Aux: the fixed arguments of a Variadic call

	OpAsm       // the inputs of Value.Asm; Void
	OpAsmResult // an OpAsm of the same block; Aux: which of its outputs

	// Terminators. Their targets are Block.Succs.
	OpJump
	OpBranch // condition; to Succs[0] if true, else Succs[1]; Aux: a Hint
	OpReturn // the result, if there is one
	OpUnreachable

	// NumOps bounds tables indexed by Op.
	NumOps
)

type opTraits uint8

const (
	pure        opTraits = 1 << iota // the result depends on the operands alone
	commutative                      // x op y == y op x
	associative                      // (x op y) op z == x op (y op z)
	effect                           // must run even if unused
)

const anyArity = -1

var ops = [NumOps]struct {
	name   string
	arity  int
	traits opTraits
}{
	OpInvalid:     {"invalid", 0, 0},
	OpConst:       {"const", 0, 0},
	OpUndef:       {"undef", 0, 0},
	OpParam:       {"param", 0, 0},
	OpGlobal:      {"global", 0, 0},
	OpAdd:         {"add", 2, pure | commutative | associative},
	OpSub:         {"sub", 2, pure},
	OpMul:         {"mul", 2, pure | commutative | associative},
	OpSDiv:        {"sdiv", 2, pure},
	OpSRem:        {"srem", 2, pure},
	OpUDiv:        {"udiv", 2, pure},
	OpURem:        {"urem", 2, pure},
	OpAnd:         {"and", 2, pure | commutative | associative},
	OpOr:          {"or", 2, pure | commutative | associative},
	OpXor:         {"xor", 2, pure | commutative | associative},
	OpShl:         {"shl", 2, pure},
	OpLShr:        {"lshr", 2, pure},
	OpAShr:        {"ashr", 2, pure},
	OpSMin:        {"smin", 2, pure | commutative | associative},
	OpSMax:        {"smax", 2, pure | commutative | associative},
	OpUMin:        {"umin", 2, pure | commutative | associative},
	OpUMax:        {"umax", 2, pure | commutative | associative},
	OpSMulHi:      {"smulhi", 2, pure | commutative},
	OpUMulHi:      {"umulhi", 2, pure | commutative},
	OpAbs:         {"abs", 1, pure},
	OpFAdd:        {"fadd", 2, pure | commutative},
	OpFSub:        {"fsub", 2, pure},
	OpFMul:        {"fmul", 2, pure | commutative},
	OpFDiv:        {"fdiv", 2, pure},
	OpFNeg:        {"fneg", 1, pure},
	OpFAbs:        {"fabs", 1, pure},
	OpICmp:        {"icmp", 2, pure},
	OpFCmp:        {"fcmp", 2, pure},
	OpTrunc:       {"trunc", 1, pure},
	OpZExt:        {"zext", 1, pure},
	OpSExt:        {"sext", 1, pure},
	OpFPToSI:      {"fptosi", 1, pure},
	OpFPToUI:      {"fptoui", 1, pure},
	OpSIToFP:      {"sitofp", 1, pure},
	OpUIToFP:      {"uitofp", 1, pure},
	OpFPExt:       {"fpext", 1, pure},
	OpFPTrunc:     {"fptrunc", 1, pure},
	OpBitcast:     {"bitcast", 1, pure},
	OpPtrToInt:    {"ptrtoint", 1, pure},
	OpIntToPtr:    {"inttoptr", 1, pure},
	OpSelect:      {"select", 3, pure},
	OpPhi:         {"phi", anyArity, 0},
	OpIndex:       {"getelementptr", 2, pure},
	OpAlloca:      {"alloca", 0, 0},
	OpLoad:        {"load", 1, 0},
	OpStore:       {"store", 2, effect},
	OpMemset:      {"memset", 3, effect},
	OpMemcpy:      {"memcpy", 3, effect},
	OpMemmove:     {"memmove", 3, effect},
	OpCall:        {"call", anyArity, effect},
	OpAsm:         {"asm", anyArity, 0},
	OpAsmResult:   {"extractvalue", 1, 0},
	OpJump:        {"jump", 0, effect},
	OpBranch:      {"br", 1, effect},
	OpReturn:      {"ret", anyArity, effect},
	OpUnreachable: {"unreachable", 0, effect},
}

// String returns the operation's name, which is LLVM's where LLVM has one.
func (op Op) String() string { return ops[op].name }

// IsPure reports whether the result depends on the operands and Aux alone.
// Division is pure, but see Value.CanSpeculate.
func (op Op) IsPure() bool { return ops[op].traits&pure != 0 }

// IsCommutative reports whether the two operands may be swapped.
func (op Op) IsCommutative() bool { return ops[op].traits&commutative != 0 }

// IsAssociative reports whether a chain of op may be regrouped.
func (op Op) IsAssociative() bool { return ops[op].traits&associative != 0 }

// HasValueBound reports whether Value.ValueBound means anything for this operation. For others it stays zero.
func (op Op) HasValueBound() bool { return op == OpLoad || op == OpCall || op == OpParam }

// IsLeaf reports whether values of this operation stand outside any block.
func (op Op) IsLeaf() bool { return OpConst <= op && op <= OpGlobal }

// IsDivision reports whether op is an integer quotient or remainder.
func (op Op) IsDivision() bool { return OpSDiv <= op && op <= OpURem }

// IsCast reports whether op converts its operand to another type.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpIntToPtr }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpJump }

// The hints of an OpBranch. They steer layout and never change meaning.
const (
	HintNone     int64 = 0
	HintLikely   int64 = 1
	HintUnlikely int64 = -1
)
