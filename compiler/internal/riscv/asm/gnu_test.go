package asm_test

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const everything = isa.RV64GC | isa.ExtZba | isa.ExtZbb

func assemble(t testing.TB, unit *asm.Unit) *object.File {
	t.Helper()
	file, err := asm.Assemble(unit)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func parse(t testing.TB, text string, arch isa.Arch) *asm.Unit {
	t.Helper()
	unit, err := asm.Parse("test.s", text, asm.Options{Arch: arch})
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func assembleWithGNU(t *testing.T, text []byte) *object.File {
	t.Helper()
	file, err := object.Read("gnu.o", tooltest.Build(t, tooltest.GNU+"as", "-fno-pic", tooltest.Temp(t, "test.s", text)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// withoutPlaceholders clears the immediates that only the linker can know, where GNU as leaves arbitrary bits.
func withoutPlaceholders(file *object.File, section object.Section) []byte {
	data := slices.Clone(section.Data)
	for _, reloc := range section.Relocs {
		field := isa.Signed12
		switch {
		case reloc.Type == elf.R_RISCV_JAL && (reloc.Symbol == object.NoSymbol || file.Symbols[reloc.Symbol].Section < 0):
			field = isa.JumpTarget
		case reloc.Type != elf.R_RISCV_LO12_I:
			continue
		}
		word := data[reloc.Offset:]
		binary.LittleEndian.PutUint32(word, isa.SetImmediate(binary.LittleEndian.Uint32(word), field, 0))
	}
	return data
}

// listing describes the sections of a file, with each relocation's symbol replaced by where it is.
func listing(file *object.File) map[string][]string {
	sections := map[string][]string{}
	for _, section := range file.Sections {
		var lines []string
		data := withoutPlaceholders(file, section)
		// GNU as pads the end of code to the section's alignment.
		for section.IsCode() && len(data) >= 2 && slices.Contains([]string{"\x00\x00", "\x01\x00", "\x13\x00"}, string(data[len(data)-2:])) {
			data = data[:len(data)-2]
		}
		length := len(data)
		for len(data) > 0 {
			in, size := isa.Decode(data)
			if in.Op != isa.UNIMP || size == 4 { // runs of zeros show in the offsets that follow them
				lines = append(lines, fmt.Sprintf("%x %v", data[:size], in))
			}
			data = data[size:]
		}
		var relocs []string
		for _, reloc := range section.Relocs {
			target := "+"
			if reloc.Symbol != object.NoSymbol {
				symbol := file.Symbols[reloc.Symbol]
				if target = symbol.Name; symbol.Section >= 0 && symbol.Bind == elf.STB_LOCAL {
					target, reloc.Addend = file.Sections[symbol.Section].Name, reloc.Addend+int64(symbol.Value)
				}
			}
			if reloc.Type == elf.R_RISCV_RELAX {
				reloc.Addend = 0
			}
			relocs = append(relocs, fmt.Sprintf("%06x %v %s %d", reloc.Offset, reloc.Type, target, reloc.Addend))
		}
		slices.Sort(relocs)
		if section.Size > 0 {
			sections[section.Name] = append(append(lines, relocs...), fmt.Sprint(section.Type, section.Flags, length))
		}
	}
	return sections
}

func expectSame(t *testing.T, what string, want, got *object.File) {
	t.Helper()
	if difference := cmp.Diff(listing(want), listing(got)); difference != "" {
		t.Fatalf("%s (-want +got):\n%.3000s", what, difference)
	}
}

// randomInstruction favours the registers and immediates that compressed forms take.
func randomInstruction(random *rand.Rand, op isa.Op) isa.Inst {
	in := isa.Inst{Op: op}
	for _, operand := range op.Operands() {
		if reg := in.Register(operand); reg != nil {
			*reg = [...]isa.Reg{isa.Zero, isa.SP, isa.A0, isa.A0, isa.A0, isa.S1, isa.Reg(random.IntN(32)), isa.Reg(random.IntN(32))}[random.IntN(8)]
			if operand.IsFloat() {
				*reg += isa.FT0
			}
		}
		switch low, high := operand.Range(); operand {
		case isa.Rounding:
			in.Mode = isa.Mode(random.IntN(int(isa.RMM) + 1))
		case isa.AtomicAddress:
			in.Mode = [...]isa.Mode{isa.DefaultMode, isa.Release, isa.Acquire, isa.AcquireRelease}[random.IntN(4)]
		case isa.CSRImmediate:
			in.Rs1 = isa.Reg(random.IntN(32))
		case isa.CSR:
			in.Imm = 1 + random.Int64N(3)
		case isa.FenceBefore, isa.FenceAfter:
			in.Imm = in.Imm<<4 | (1 + random.Int64N(15))
		case isa.Symbol:
			in.Sym, in.Imm = "outside", random.Int64N(3)
		case isa.Any64:
			in.Rd = max(in.Rd, isa.RA) // for "li zero", GNU as picks other ways to do nothing
			in.Imm = int64(random.Uint64()) >> random.IntN(64) << random.IntN(16)
		case isa.BranchTarget, isa.JumpTarget:
			in.Imm = (low + random.Int64N(high-low)) >> random.IntN(14) &^ 1
		case isa.Signed12, isa.Shift5, isa.Shift6, isa.Upper20, isa.LoadAddress, isa.StoreAddress:
			in.Imm = (low + random.Int64N(high-low+1)) >> random.IntN(12) &^ (1<<random.IntN(5) - 1)
		}
	}
	return in
}

func TestRandomInstructionsMatchGNU(t *testing.T) {
	for _, arch := range []isa.Arch{everything, everything &^ isa.ExtC} {
		t.Run(arch.String(), func(t *testing.T) {
			random := rand.New(rand.NewPCG(5, 2))
			unit := &asm.Unit{Arch: arch}
			for op := range isa.Ops() {
				count := 40
				if op < isa.FENCE || op.Class() == isa.ClassLoad || op.Class() == isa.ClassStore || op == isa.LI {
					count = 400
				}
				for range count {
					unit.Stmts = append(unit.Stmts, asm.Instruction(randomInstruction(random, op)))
				}
			}
			ours, text := assemble(t, unit), asm.Print(unit)
			expectSame(t, "GNU as disagrees", assembleWithGNU(t, text), ours)
			expectSame(t, "the printed text differs", ours, assemble(t, parse(t, string(text), 0)))
			expectRoundTrip(t, ours.Sections[0].Data)
		})
	}
}

// expectRoundTrip disassembles code, and assembles the text again.
func expectRoundTrip(t *testing.T, code []byte) {
	var text strings.Builder
	for rest := code; len(rest) > 0; {
		in, size := isa.Decode(rest)
		fmt.Fprintf(&text, ".option %s; %v\n", map[int]string{2: "rvc", 4: "norvc"}[size], in)
		rest = rest[size:]
	}
	again := assemble(t, parse(t, text.String(), everything)).Sections[0].Data
	only := func(code []byte) *object.File {
		return &object.File{Sections: []object.Section{{Data: code, Size: 1}}}
	}
	expectSame(t, "the disassembly differs", only(code), only(again))
}

func TestDirectivesMatchGNU(t *testing.T) {
	text := []byte(tooltest.Read(t, "testdata/directives.s"))
	unit := parse(t, string(text), 0)
	ours := assemble(t, unit)
	expectSame(t, "GNU as disagrees", assembleWithGNU(t, text), ours)
	expectSame(t, "GNU as disagrees on the printed text", assembleWithGNU(t, asm.Print(unit)), ours)
	tooltest.Quiet(t, tooltest.GNU+"readelf", "-a", tooltest.Temp(t, "ours.o", ours.Bytes()))
}

func TestAnySymbolNameCanBePrinted(t *testing.T) {
	unit := &asm.Unit{}
	for _, name := range []string{"a0", "zero", "x1", "fa0", "ret", "//lib:math.f", "with space", "9lives", "a-b", "a,b", "a#b;c", "名", "$x1", "a@b", "a(b)", strings.Repeat("n", 3000)} {
		unit.Stmts = append(unit.Stmts, asm.Global(name), asm.Function(name), asm.Label(name), asm.Address(name, 4), asm.End(name))
		for _, in := range []isa.Inst{
			{Op: isa.CALL}, {Op: isa.TAIL}, {Op: isa.J}, {Op: isa.BNEZ, Rs1: isa.A0}, {Op: isa.LLA, Rd: isa.A0, Imm: -4},
			{Op: isa.LW, Rd: isa.A0}, {Op: isa.SW, Rs1: isa.T0}, {Op: isa.LUI, Rd: isa.A0, Part: isa.Hi}, {Op: isa.LW, Rs1: isa.A0, Part: isa.Lo},
		} {
			in.Sym = name
			unit.Stmts = append(unit.Stmts, asm.Instruction(in))
		}
	}
	ours, text := assemble(t, unit), asm.Print(unit)
	expectSame(t, "the printed text differs", ours, assemble(t, parse(t, string(text), 0)))
	expectSame(t, "GNU as disagrees", assembleWithGNU(t, text), ours)

	const awkward = "a\"b\\c\n"
	unit.Stmts = []asm.Stmt{asm.Label(awkward), asm.Instruction(isa.Inst{Op: isa.LW, Rd: isa.A0, Sym: awkward})}
	expectSame(t, "GNU as disagrees", assembleWithGNU(t, asm.Print(unit)), assemble(t, unit))
}

func TestBaseSpellingsMatchGNU(t *testing.T) {
	const text = `.attribute arch, "rv64gc"
		zext.w a0, a1; zext.w a0, a0; zext.h t0, t1; sext.b s0, s0; sext.h a2, t3
		.data
		.float 0f1.5
		.double 0d-2.25`
	expectSame(t, "GNU as disagrees", assembleWithGNU(t, []byte(text+"\n")), assemble(t, parse(t, text, isa.RV64GC)))
}

func TestLenienciesMatchGNU(t *testing.T) {
	text := tooltest.Read(t, "testdata/lenient.s")
	want, err := object.Read("gnu.o", tooltest.Build(t, tooltest.GNU+"as", "--no-warn", "testdata/lenient.s"))
	if err != nil {
		t.Fatal(err)
	}
	want.Sections[slices.IndexFunc(want.Sections, func(s object.Section) bool { return s.Name == ".comment" })].Size = 0 // from .ident
	unit := parse(t, text, 0)
	expectSame(t, "GNU as disagrees", want, assemble(t, unit))
	expectSame(t, "the printed text differs", want, assemble(t, parse(t, string(asm.Print(unit)), 0)))
}

func TestAnObjectNeedsOnlyTheExtensionsThatItUses(t *testing.T) {
	for text, want := range map[string]isa.Arch{"nop": isa.RV64GC, "sh1add a0, a0, a0": isa.RV64GC | isa.ExtZba} {
		if got := assemble(t, parse(t, text, everything)).Arch; got != want.Attribute() {
			t.Errorf("%s: got %s, want %s", text, got, want.Attribute())
		}
	}
}
