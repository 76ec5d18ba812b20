package sim

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// A record is the state around one execution. The program overwrites all but Sources.
type record struct {
	Sources     [3]uint64
	Destination uint64
	Fcsr        uint64
	Skipped     uint64 // stays 1 if control jumps over the next instruction
	Memory      [2]uint64
}

const destinationField, fcsrField, skippedField, memoryField, recordSize = 24, 32, 40, 48, 64

// An exercise is a program that runs encodings on records, and prints the records.
type exercise struct {
	*rand.Rand
	text    strings.Builder
	records []record
	words   []uint32 // of each record
}

func TestEachInstructionDoesWhatQemuDoes(t *testing.T) {
	encodings, executions, stride := 16, 100, 13
	if tooltest.IsFull() {
		encodings, executions, stride = 32, 500, 1
	}
	e := &exercise{Rand: rand.New(rand.NewPCG(1, 2))}
	for op := range isa.Ops() {
		if op >= isa.NOP || op == isa.ECALL || op == isa.EBREAK { // Aliases come last.
			continue
		}
		for range encodings {
			e.add(e.encodingOf(t, op), executions)
		}
	}
	for half := 0; half < 1<<16; half += stride {
		if in := isa.DecodeToRun(uint32(half)); isa.Size(uint32(half)) == 2 && in.Op != 0 && in.Op != isa.EBREAK && in.Op != isa.JAL && in.Op.Class() != isa.ClassBranch {
			e.add(uint32(half), 4)
		}
		if e.text.Len() > 4<<20 { // The simulator has a limit on a program's code.
			e.compare(t)
			e = &exercise{Rand: e.Rand}
		}
	}
	for _, in := range []isa.Inst{{Op: isa.J, Imm: 6}, {Op: isa.BEQZ, Rs1: isa.A0, Imm: 6}, {Op: isa.BNEZ, Rs1: isa.S1, Imm: 6}} {
		half, _ := in.Compress()
		e.add(uint32(half), executions)
	}
	// A pause, and an exact conversion with the rounding field that older assemblers write.
	e.add(0x0100000f, 1)
	e.add(0xd2057553, executions)
	e.compare(t)
}

// The specification reserves these: 8 of c.addi4spn, a row of 2,048, 64 each of c.addiw, c.lwsp and c.ldsp, 32 of c.lui, 128 beside c.addw, and one of c.jr.
func TestOnlyReservedCompressedEncodingsAreUnknown(t *testing.T) {
	unknown := 0
	for half := range uint32(1 << 16) {
		if isa.Size(half) == 2 && isa.DecodeToRun(half).Op == 0 {
			unknown++
		}
	}
	if want := 8 + 2048 + 3*64 + 32 + 128 + 1; unknown != want {
		t.Errorf("%d are unknown, want %d", unknown, want)
	}
}

func (e *exercise) encodingOf(t *testing.T, op isa.Op) uint32 {
	in := isa.Inst{Op: op}
	for _, operand := range op.Operands() {
		low, high := operand.Range()
		switch register := in.Register(operand); {
		case operand.IsFloat():
			*register = isa.FT0 + isa.Reg(e.IntN(32))
		case operand.IsRegister():
			*register = isa.Reg(e.IntN(32))
		case register != nil: // an address
			*register = isa.Reg(1 + e.IntN(31))
		}
		switch operand {
		case isa.Signed12, isa.Shift5, isa.Shift6, isa.Upper20, isa.LoadAddress, isa.StoreAddress:
			in.Imm = pick(e, low, high, 0, 1, low+e.Int64N(high-low), low+e.Int64N(high-low))
		case isa.BranchTarget, isa.JumpTarget:
			in.Imm = 8
		case isa.CSR:
			in.Imm = 1 + e.Int64N(3)
		case isa.CSRImmediate:
			in.Rs1 = isa.Reg(e.IntN(32))
		case isa.FenceAfter:
			in.Imm = 0xff
		case isa.Rounding:
			in.Mode = pick(e, isa.DefaultMode, isa.RNE+isa.Mode(e.IntN(5)))
		}
	}
	word, err := in.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if decoded := isa.DecodeToRun(word).Op; decoded != op && op != isa.FENCETSO {
		t.Fatalf("%v is decoded as %v", in, decoded)
	}
	return word
}

func pick[T any](e *exercise, choices ...T) T { return choices[e.IntN(len(choices))] }

// add writes a loop that runs an encoding on count new records.
func (e *exercise) add(word uint32, count int) {
	in := isa.DecodeToRun(word)
	var free []isa.Reg
	for r := isa.T0; len(free) < 2; r++ {
		if r != in.Rd && r != in.Rs1 && r != in.Rs2 {
			free = append(free, r)
		}
	}
	pointer, spare := free[0], free[1]
	line := func(format string, args ...any) { fmt.Fprintf(&e.text, format+"\n", args...) }
	move := func(operation string, r isa.Reg, field int) {
		if r.IsFloat() {
			operation = "f" + operation
		}
		line("%s %v, %d(%v)", operation, r, field, pointer)
	}
	line("lla %v, records + %d\n1: ld %v, %d(%[1]v)\nfscsr %[3]v", pointer, len(e.records)*recordSize, spare, fcsrField)
	move("ld", in.Rd, destinationField)
	move("ld", in.Rs3, 16)
	move("ld", in.Rs2, 8)
	move("ld", in.Rs1, 0)
	class := in.Op.Class()
	accesses := class == isa.ClassLoad || class == isa.ClassStore || class == isa.ClassAtomic
	switch {
	case accesses:
		line("add %v, %[1]v, %v", in.Rs1, pointer)
	case in.Op == isa.JALR:
		line("lla %v, 2f + %d", in.Rs1, e.Int64N(2)-in.Imm)
	}
	if (in.Op == isa.SCW || in.Op == isa.SCD) && e.IntN(3) > 0 {
		line("lr%s zero, (%v)", strings.TrimPrefix(in.Op.String(), "sc"), in.Rs1)
	}
	line(".%dbyte %#x\nsd zero, %d(%v)\n2:", isa.Size(word), word, skippedField, pointer)
	move("sd", in.Rd, destinationField)
	line("frcsr %v\nsd %[1]v, %d(%v)\naddi %[3]v, %[3]v, %d", spare, fcsrField, pointer, recordSize)
	for range count {
		r := record{Destination: e.Uint64(), Fcsr: e.Uint64N(5)*e.Uint64N(2)<<5 | pick(e, 0, 1, e.Uint64N(32)), Skipped: 1, Memory: [2]uint64{e.integer(), e.integer()}}
		r.Sources = e.operands(in)
		if accesses {
			if r.Sources[0] = uint64(memoryField - in.Imm); class != isa.ClassAtomic {
				r.Sources[0] += pick(e, 0, 0, e.Uint64N(8))
			}
		}
		e.records, e.words = append(e.records, r), append(e.words, word)
	}
	line("lla %v, records + %d\nbne %v, %[1]v, 1b", spare, len(e.records)*recordSize, pointer)
}

func (e *exercise) integer() uint64 {
	return pick(e, 0, e.Uint64(), e.Uint64()>>e.IntN(64), -(e.Uint64() >> e.IntN(64)), 1<<pick(e, 0, 7, 15, 24, 31, 32, 53, 63)+e.Uint64N(3)-1, -(1 << e.IntN(64)), ^uint64(0))
}

func (e *exercise) operands(in isa.Inst) [3]uint64 {
	if !in.Rs1.IsFloat() && !in.Rs2.IsFloat() {
		a := e.integer()
		if in.Op == isa.CTZW && uint32(a) == 0 { // qemu 7.2 would go on counting in the upper half.
			a = 0
		}
		return [3]uint64{a, pick(e, a, e.integer(), e.integer(), e.integer())}
	}
	if in.Op.Extension() == isa.ExtD && in.Op != isa.FCVTDS {
		a, b := e.float(11, 52), e.float(11, 52)
		cancelling := math.Float64bits(math.Float64frombits(a) * math.Float64frombits(b))
		return e.related(a, b, e.float(11, 52), cancelling, 63)
	}
	a, b := e.float(8, 23), e.float(8, 23)
	operands := e.related(a, b, e.float(8, 23), uint64(math.Float32bits(math.Float32frombits(uint32(a))*math.Float32frombits(uint32(b)))), 31)
	for i := range operands {
		if e.IntN(50) > 0 { // The others are not boxed.
			operands[i] |= 0xffffffff << 32
		}
	}
	return operands
}

// related sometimes makes b nearly cancel a, or c the product.
func (e *exercise) related(a, b, c, product uint64, signBit int) [3]uint64 {
	near := func(x uint64) uint64 { return x ^ e.Uint64N(2)<<signBit ^ e.Uint64N(1<<e.IntN(4)) }
	return pick(e, [3]uint64{a, b, c}, [3]uint64{a, b, c}, [3]uint64{a, near(a), c}, [3]uint64{a, b, near(product)})
}

// float favours the ends of the range, the limits of the integers, and fractions that round on a tie.
func (e *exercise) float(exponentBits, fractionBits int) uint64 {
	top := uint64(1)<<exponentBits - 1
	exponent := pick(e, 0, 1, top, top-1, e.Uint64N(top), top/2+e.Uint64N(4)-2, top/2+e.Uint64N(66), top/2+pick[uint64](e, 30, 31, 32, 62, 63, 64), top/4+e.Uint64N(4), (top/2-e.Uint64N(30)-120)&top)
	fraction := pick(e, 0, 1, ^uint64(0), e.Uint64(), e.Uint64(), e.Uint64()<<e.IntN(fractionBits), ^uint64(0)<<e.IntN(fractionBits), 1<<e.IntN(fractionBits))
	return (e.Uint64N(2)<<exponentBits|exponent)<<fractionBits | fraction&(1<<fractionBits-1)
}

func (e *exercise) compare(t *testing.T) {
	data, err := binary.Append(nil, binary.LittleEndian, e.records)
	if err != nil {
		t.Fatal(err)
	}
	executable := assemble(t, fmt.Sprintf(".option norvc\n%slla a1, records\nli a2, %d\nli a0, 1\nli a7, 64\necall\n.data\n.balign 8\nrecords: .incbin %q",
		e.text.String(), len(data), tooltest.Temp(t, "records", data)))
	emulated := tooltest.Emulate(t, executable, "")
	profile, simulated := simulate(t, "u74", executable, nil)
	if len(emulated.Stdout) != len(data) || len(simulated) != len(data) {
		t.Fatalf("qemu exited with %d, and the simulator with %d: %s", emulated.ExitCode, profile.ExitCode, profile.Detail)
	}
	t.Logf("%d executions", len(e.records))
	var reported []isa.Op
	for i, before := range e.records {
		in, got, want := isa.DecodeToRun(e.words[i]), simulated[i*recordSize:][:recordSize], emulated.Stdout[i*recordSize:][:recordSize]
		if got != want && !slices.Contains(reported, in.Op) {
			var after [2]record
			_, _ = binary.Decode([]byte(got+want), binary.LittleEndian, &after)
			t.Errorf("%v (%#x) on %x\n got %x\nwant %x", in, e.words[i], before, after[0], after[1])
			reported = append(reported, in.Op)
		}
	}
}
