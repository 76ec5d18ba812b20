package link_test

import (
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/link"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// objects assembles each text, as 0.s, 1.s and so on.
func objects(t testing.TB, texts ...string) (files []*object.File) {
	t.Helper()
	for i, text := range texts {
		unit, err := asm.Parse(fmt.Sprint(i, ".s"), text, asm.Options{})
		if err != nil {
			t.Fatal(err)
		}
		file, err := asm.Assemble(unit)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func read(t testing.TB, data []byte) *object.File {
	t.Helper()
	file, err := object.Read("x.o", data)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func expectExit(t *testing.T, files []*object.File, want int) []byte {
	t.Helper()
	executable, err := runtime.Link(files)
	if err != nil {
		t.Fatal(err)
	}
	if result := tooltest.Emulate(t, executable, ""); result.ExitCode != want {
		t.Fatalf("got %+v, want exit code %d", result, want)
	}
	return executable
}

// everyRelocation returns 63 only if each way of reaching a symbol works, near gp and far from it.
const everyRelocation = `
	.globl main
main:	addi sp, sp, -16
	sd ra, 8(sp)
	lw a0, near
	lui a1, %hi(near + 4)
	lw a2, %lo(near + 4)(a1)
	add a0, a0, a2
	sw a0, %lo(near + 4)(a1)
	lw a0, near + 4
	sw a0, far, t0
	lui a1, %hi(far)
	lw a0, %lo(far)(a1)
	.option push
	.option pic
	la a1, four
	.option pop
	lw a1, 0(a1)
	add a0, a0, a1
	call add_eight
	lla a1, table
	lw a2, 0(a1)
	add a1, a1, a2
	jr a1
	.p2align 5
.Laligned:
	auipc a1, 0
	andi a1, a1, 31
	bnez a1, .Lwrong
	ld a1, pointer
	ld ra, 8(sp)
	addi sp, sp, 16
	jr a1
.Lwrong: ebreak
add_sixteen:
	addi a0, a0, 16
	tail add_thirty_two
	.section .text.other, "ax"
add_eight:
	addi a0, a0, 8
	ret
add_thirty_two:
	addi a0, a0, 32
	ret
	.section .rodata
table:	.word .Laligned - table
four:	.word 4
	.section .sdata, "aw"
near:	.word 1, 2
pointer: .quad add_sixteen
	.bss
	.zero 100000
far:	.zero 4
`

func TestObjectsFromEachAssembler(t *testing.T) {
	path := tooltest.Temp(t, "x.s", []byte(everyRelocation))
	for name, data := range map[string][]byte{
		"ours":    objects(t, everyRelocation)[0].Bytes(),
		"GNU":     tooltest.Build(t, tooltest.GNU+"as", "-g", path),
		"llvm-mc": tooltest.Build(t, "llvm-mc-19", "-g", "-triple=riscv64", "-mattr=+m,+a,+f,+d,+c,+relax", "-target-abi=lp64d", "-filetype=obj", path),
	} {
		t.Run(name, func(t *testing.T) {
			executable := expectExit(t, []*object.File{read(t, data)}, 63)
			tooltest.Quiet(t, tooltest.GNU+"readelf", "-a", "-w", tooltest.Temp(t, "x", executable))
		})
	}
}

func TestOurObjectsUnderOtherLinkers(t *testing.T) {
	library, err := runtime.Object()
	if err != nil {
		t.Fatal(err)
	}
	program := tooltest.Temp(t, "x.o", objects(t, everyRelocation)[0].Bytes())
	for _, linker := range []string{tooltest.GNU + "ld", "ld.lld-19"} {
		executable := tooltest.Build(t, linker, "-static", program, tooltest.Temp(t, "runtime.o", library.Bytes()))
		if result := tooltest.Emulate(t, executable, ""); result.ExitCode != 63 {
			t.Errorf("%s: got %+v, want exit code 63", linker, result)
		}
	}
}

func symbolNamed(file *object.File, name string) (object.Symbol, bool) {
	i := slices.IndexFunc(file.Symbols, func(s object.Symbol) bool { return s.Name == name })
	return file.Symbols[max(i, 0)], i >= 0
}

func TestRelaxation(t *testing.T) {
	executable := read(t, expectExit(t, objects(t, `
	.globl main
main:	lw a0, small
	lui a1, %hi(small)
	sw a0, %lo(small)(a1)
	call t0, back
	.option norelax
	lla a1, small
	.option relax
	tail done
	.size main, . - main
back:	jr t0
done:	ret
	.data
small:	.word 9`), 9))
	main, _ := symbolNamed(executable, "main")
	var ops []isa.Op
	text := executable.Sections[0]
	for code := text.Data[main.Value-text.Address:][:main.Size]; len(code) > 0; {
		in, size := isa.Decode(code)
		ops, code = append(ops, in.Op), code[size:]
	}
	if want := []isa.Op{isa.LW, isa.SW, isa.JAL, isa.AUIPC, isa.ADDI, isa.J}; !slices.Equal(ops, want) || main.Size != 22 {
		t.Errorf("main is %v in %d bytes, want %v in 22", ops, main.Size, want)
	}
	for _, section := range executable.Sections {
		if section.Flags&elf.SHF_WRITE != 0 && section.Address/object.PageSize <= (text.Address+text.Size)/object.PageSize {
			t.Errorf("%s shares a page with code", section.Name)
		}
	}
}

func TestUnusedSectionsAreDropped(t *testing.T) {
	executable := read(t, expectExit(t, objects(t, `
	.globl main, unused
main:	li a0, 3; ret
	.section .text.unused, "ax"
unused:	call nowhere`), 3))
	for _, name := range []string{"unused", "putf", "getfloat"} {
		if _, ok := symbolNamed(executable, name); ok {
			t.Errorf("%s was kept", name)
		}
	}
}

func TestConstructorsAndDestructors(t *testing.T) {
	executable, err := runtime.Link(objects(t, `
	.macro say letter, section
	.text
say_\letter: li a0, '0' + \letter
	tail putch
	.section \section
	.balign 8
	.quad say_\letter
	.endm
	say 3, .init_array
	say 2, .init_array.200
	say 1, .init_array.00101
	say 0, .preinit_array
	say 6, .fini_array
	say 5, .fini_array
	say 7, .fini_array.101
	say 4, .data
	.globl main
	main = say_4`))
	if err != nil {
		t.Fatal(err)
	}
	if got := tooltest.Emulate(t, executable, "").Stdout; got != "01234567" {
		t.Errorf("ran in the order %s", got)
	}
}

func TestWeakAndCommonSymbols(t *testing.T) {
	expectExit(t, objects(t, `
	.globl main
	.weak value, missing
	.comm shared, 4, 4
	.local private
	.comm private, 4, 4
main:	lw a0, value
	lla a1, missing
	add a0, a0, a1
	sw a0, private, t0
	sw a0, shared + 4, t0
	tail double
	.data
value:	.word 1`, `
	.globl value, double
	.comm shared, 8, 8
	.lcomm private, 4
double:	lw a1, shared + 4
	add a0, a0, a1
	lw a1, private
	add a0, a0, a1
	ret
	.data
value:	.word 20`), 40)
}

func TestErrors(t *testing.T) {
	const main = ".globl main\nmain: "
	for want, texts := range map[string][]string{
		"0.s: error: undefined symbol 'gone' (in 'helper')":         {main + "j helper\nhelper: call gone"},
		"1.s: error: duplicate symbol 'main', first defined in 0.s": {main + "ret", main + "ret"},
		"undefined symbol 'main'":                                   {"nop"},
		"'far' is out of reach of R_RISCV_JAL (in 'main')":          {main + "j far\n.zero 1<<20\nfar: ret"},
		"'end' is out of reach: code and globals together":          {main + "lla a0, end\n.bss\n.zero 1<<31\nend:"},
		"%pcrel_lo does not name":                                   {main + "addi a0, a0, %pcrel_lo(main)"},
		"is thread-local":                                           {main + "lla a0, x\n.section .tdata,\"awT\"\nx: .word 1"},
	} {
		if _, err := runtime.Link(objects(t, texts...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := link.Link(nil, link.Options{}); err == nil || !strings.Contains(err.Error(), "'_start'") {
		t.Errorf("got %v, want a missing entry point", err)
	}
}

// FuzzLink checks that any bytes are either refused with diagnostics, or link into a well-formed file.
func FuzzLink(f *testing.F) {
	f.Add(objects(f, everyRelocation)[0].Bytes())
	f.Add(objects(f, ".globl main\n.comm x,4\nmain: lw a0,x\nbeqz a0,main\n.section .init_array\n.quad main")[0].Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := object.Read("x.o", data)
		if err == nil {
			data, err = runtime.Link([]*object.File{file})
		}
		if err == nil {
			read(t, data)
		} else if !errors.As(err, new(source.Diagnostics)) {
			t.Fatalf("not a diagnostic: %v", err)
		}
	})
}

func BenchmarkLinkEmptyProgram(b *testing.B) {
	files := objects(b, ".globl main\nmain: li a0, 0\nret")
	for b.Loop() {
		if _, err := runtime.Link(files); err != nil {
			b.Fatal(err)
		}
	}
}
