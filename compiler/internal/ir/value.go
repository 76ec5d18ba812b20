package ir

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// File is a source file that positions refer to. Compare files by name.
type File struct{ Name string }

// Pos is the source position of an instruction. The zero Pos is unknown.
type Pos struct {
	File         *File
	Line, Column int32
}

// Flags qualify an instruction.
type Flags uint8

// The flags.
const (
	// Typed marks a load or store of memory that no Typed access of another type touches.
	Typed Flags = 1 << iota
	// Volatile marks a load, store or OpAsm that is never dropped, merged or reordered with another volatile one.
	Volatile
	// Variadic marks a call whose callee takes Aux arguments and then any others.
	Variadic
	// FallbackIfTrue and FallbackIfFalse mark a branch with a target that runs only where a faster
	// version of a loop does not apply. Loop passes spend no code on it. Layout reads only the hint.
	FallbackIfTrue
	FallbackIfFalse
)

// Asm is the immutable description of an inline assembly statement, as LLVM writes it.
type Asm struct {
	Template    string // operands are $0 or ${0:z}; $$ is a dollar
	Constraints string // such as "=&r,rI,*m,0,~{x10},~{memory}"
	Outputs     []Type // of the outputs in registers; memory outputs are operands
}

// TouchesMemory reports whether the statement may read or write memory.
func (a *Asm) TouchesMemory() bool {
	return strings.Contains(a.Constraints, "~{memory}") || strings.Contains(a.Constraints, "*")
}

// Use is one operand of an instruction: User.Args[Index].
type Use struct {
	User  *Value
	Index int
}

// Block returns where the operand is read: for a phi, at the end of a predecessor.
func (u Use) Block() *Block {
	if u.User.Op == OpPhi {
		return u.User.Block.Preds[u.Index]
	}
	return u.User.Block
}

// Value is an instruction, or a leaf: a constant, parameter or global's address.
// Only a Func makes one.
//
// The struct holds only what a walk over a function reads, so that it fits one cache line.
// With all fields in one struct, walking a function larger than the cache is eight times slower.
type Value struct {
	Op    Op
	Type  Type
	Flags Flags
	ID    int32
	Aux   int64 // see Op
	Args  []*Value
	Block *Block // nil for a leaf, and for an instruction not yet placed
	next  *Value
	*links
}

// links holds the fields of a Value that only edits and walks over uses need.
type links struct {
	prev      *Value
	uses      []Use
	useSpace  [1]Use   // holds the first use, so that most values need no allocation
	slotSpace [2]int32 // see useSlot
	*details
}

// details holds the fields of a Value that are seldom read.
type details struct {
	// Extent, if not zero on an OpIndex, promises 0 <= index < Extent whenever
	// memory is accessed through the result. Clear it when the index changes meaning.
	Extent int64
	// ValueBound, if not zero on an integer OpLoad, OpCall or OpParam, promises 0 <= value < ValueBound.
	ValueBound int64

	Sym string // of an OpGlobal or OpCall
	Asm *Asm
	Pos Pos

	moreSlots *[]int32
}

// newValues returns blank values. Each of their parts is allocated as one array.
func newValues(count int) []Value {
	values, args := make([]Value, count), make([][2]*Value, count)
	allLinks, allDetails := make([]links, count), make([]details, count)
	for i := range values {
		values[i].Args, values[i].links, allLinks[i].details = args[i][:0], &allLinks[i], &allDetails[i]
	}
	return values
}

// valueBytes is the memory that newValues takes for each.
const valueBytes = int64(unsafe.Sizeof(Value{}) + unsafe.Sizeof([2]*Value{}) + unsafe.Sizeof(links{}) + unsafe.Sizeof(details{}))

// useSlot returns where operand i is among the uses of Args[i], so that removing a use takes constant time.
func (v *Value) useSlot(i int) *int32 {
	if i < len(v.slotSpace) {
		return &v.slotSpace[i]
	}
	return &(*v.moreSlots)[i-len(v.slotSpace)]
}

// Uses returns the operands that name v. The slice is invalid once they change.
func (v *Value) Uses() []Use { return v.uses }

// NumUses returns how many operands name v.
func (v *Value) NumUses() int { return len(v.uses) }

// Next returns the following instruction of the block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the preceding instruction of the block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// IsConst reports whether v is a constant of any type.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Int returns the value of an integer constant.
func (v *Value) Int() (int64, bool) { return v.Aux, v.Op == OpConst && v.Type.IsInt() }

// IsInt reports whether v is the integer constant x.
func (v *Value) IsInt(x int64) bool {
	return v.Op == OpConst && v.Type.IsInt() && v.Aux == v.Type.Wrap(x)
}

// Float returns the value of a float constant.
func (v *Value) Float() (float64, bool) {
	return FloatFromBits(v.Type, v.Aux), v.Op == OpConst && v.Type.IsFloat()
}

// Pred returns the relation of an OpICmp.
func (v *Value) Pred() Pred { return Pred(v.Aux) }

// FloatPred returns the relation of an OpFCmp.
func (v *Value) FloatPred() FloatPred { return FloatPred(v.Aux) }

// HasEffect reports whether v must run even if nothing uses it. Every call has
// an effect here; analysis.Program.HasEffect also looks at the callee.
func (v *Value) HasEffect() bool {
	return ops[v.Op].traits&effect != 0 || v.Flags&Volatile != 0 || v.Op == OpAsm && v.Asm.TouchesMemory()
}

// CanSpeculate reports whether v may run wherever its operands are available.
func (v *Value) CanSpeculate() bool {
	if v.Op.IsDivision() {
		divisor, ok := v.Args[1].Int()
		return ok && divisor != 0 && divisor != -1
	}
	return v.Op.IsPure()
}

// PhiArg returns what the phi v is when control comes from pred.
func (v *Value) PhiArg(pred *Block) *Value { return v.Args[v.Block.PredIndex(pred)] }

// AddArg appends an operand.
func (v *Value) AddArg(arg *Value) {
	if extra := len(v.Args) - len(v.slotSpace); extra >= 0 {
		if v.moreSlots == nil {
			v.moreSlots = new([]int32)
		}
		*v.moreSlots = append((*v.moreSlots)[:extra], 0)
	}
	v.Args = append(v.Args, arg)
	v.attach(len(v.Args) - 1)
}

// SetArg replaces operand i.
func (v *Value) SetArg(i int, arg *Value) {
	if v.Args[i] != arg {
		v.detach(i)
		v.Args[i] = arg
		v.attach(i)
	}
}

// SetArgs replaces all operands. args may overlap v.Args.
func (v *Value) SetArgs(args ...*Value) {
	var space [4]*Value
	args = append(space[:0], args...)
	v.truncateArgs(0)
	for _, arg := range args {
		v.AddArg(arg)
	}
}

// Reset turns v into another operation of the same type, with no Aux, Extent, ValueBound, Sym or flags.
func (v *Value) Reset(op Op, args ...*Value) {
	v.Op, v.Flags, v.Aux, v.Extent, v.ValueBound, v.Sym, v.Asm = op, 0, 0, 0, 0, "", nil
	v.SetArgs(args...)
}

// ReplaceUses makes every user of v use replacement.
func (v *Value) ReplaceUses(replacement *Value) {
	for v != replacement && len(v.uses) > 0 {
		use := v.uses[len(v.uses)-1]
		use.User.SetArg(use.Index, replacement)
	}
}

// ReplaceUsesIf makes the uses of v that match use replacement.
func (v *Value) ReplaceUsesIf(replacement *Value, match func(Use) bool) {
	for _, use := range slices.Clone(v.uses) {
		if match(use) {
			use.User.SetArg(use.Index, replacement)
		}
	}
}

// ReplaceWith hands the uses of the instruction v to replacement and removes v.
func (v *Value) ReplaceWith(replacement *Value) {
	v.ReplaceUses(replacement)
	v.Remove()
}

// Remove deletes the instruction v and makes it OpInvalid. Its remaining users
// must be removed too. For a terminator see Block.ClearTerminator.
func (v *Value) Remove() {
	// A large function is walked faster if new values lie in order, so it recycles none.
	if b := v.Block; b != nil && b.Func != nil && b.Func.numValues < minCompactedValues {
		b.Func.removed = scratch.Push(b.Func.removed, v)
	}
	v.truncateArgs(0)
	v.unlink()
	v.Op = OpInvalid
}

func (v *Value) attach(i int) {
	arg := v.Args[i]
	if arg.uses == nil {
		arg.uses = arg.useSpace[:0]
	} else if len(arg.uses) == cap(arg.uses) {
		arg.uses = append(make([]Use, 0, max(2*len(arg.uses), 4)), arg.uses...) // append alone takes smaller steps
	}
	*v.useSlot(i) = int32(len(arg.uses))
	arg.uses = append(arg.uses, Use{v, i})
}

func (v *Value) detach(i int) {
	arg, slot := v.Args[i], *v.useSlot(i)
	last := arg.uses[len(arg.uses)-1]
	arg.uses[slot] = last
	*last.User.useSlot(last.Index) = slot
	arg.uses = arg.uses[:len(arg.uses)-1]
}

func (v *Value) truncateArgs(count int) {
	for i := len(v.Args) - 1; i >= count; i-- {
		v.detach(i)
	}
	v.Args = v.Args[:count]
}

// String returns a short name for messages.
func (v *Value) String() string {
	switch v.Op {
	case OpConst:
		if x, ok := v.Float(); ok {
			return fmt.Sprint(x)
		}
		return fmt.Sprint(v.Aux)
	case OpUndef:
		return "undef"
	case OpGlobal:
		return "@" + v.Sym
	}
	return fmt.Sprintf("%%v%d", v.ID)
}
