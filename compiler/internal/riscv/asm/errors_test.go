package asm_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func include(name, _ string) (path, text string, err error) {
	text, ok := map[string]string{
		"good.s": ".macro twice x\n\\x\n\\x\n.endm", "bad.s": "\n  nop 1", "late.s": "\n\nj .Lnowhere",
		"self.s": `.include "self.s"`,
	}[name]
	if !ok {
		return "", "", fs.ErrNotExist
	}
	return name, text, nil
}

func build(text string) (*object.File, error) {
	unit, err := asm.Parse("x.s", text, asm.Options{Include: include})
	if err != nil {
		return nil, err
	}
	return asm.Assemble(unit)
}

func expectError(t *testing.T, text, want string) {
	t.Helper()
	_, err := build(text)
	if !errors.As(err, new(source.Diagnostics)) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.80q\n got: %.300v\nwant: %s", text, err, want)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		".insn r 0x33, 0, 0, a0, a1, a2":             "1:1: error: the directive '.insn' is not supported",
		".hidden":                                    "1:8: error: expected",
		".cfi_offset ra, -8":                         "expected .cfi_startproc before .cfi_offset",
		".cfi_startproc":                             "expected .cfi_endproc before the end",
		".cfi_startproc; .cfi_startproc":             "expected .cfi_endproc before another",
		".cfi_startproc; .cfi_bogus":                 "unknown directive '.cfi_bogus'",
		"add a0 a1, a2":                              "x.s:1:8: error: expected ',', found 'a1'",
		"\n addi a0, a0, 2048":                       "x.s:2:15: error: expected a value from -2048 to 2047, found 2048",
		"add a0, a0, 5000":                           "1:13: error: expected a value from -2048 to 2047",
		"add a0, a0, a9":                             "1:13: error: expected an integer register, found 'a9'",
		"slliw a0, a0, 32":                           "from 0 to 31",
		"lw a0, 4096(sp)":                            "1:8: error: expected a value from -2048",
		"sw a0, x":                                   "expected ',', found the end of the line",
		"fadd.s fa0, a0, fa1":                        "1:13: error: expected a float register",
		"fcvt.w.s a0, fa0, up":                       "expected a rounding mode",
		"mull a0, a0, a0":                            "1:1: error: unknown instruction 'mull'; did you mean 'mul'?",
		".glbol x":                                   "did you mean '.globl'?",
		"sh1add a0, a0, a0":                          "'sh1add' needs the zba extension, which rv64gc lacks",
		".attribute arch, \"rv64i\"\nmul a0, a0, a0": "2:1: error: 'mul' needs the m extension",
		".option norvc\nc.nop":                       "needs the c extension",
		".option arch, +zbs; bset a0, a0, a0":        "unknown instruction 'bset'",
		".attribute arch, \"rv32gc\"":                "unsupported architecture",
		".text 1":                                    "subsections other than 0",
		".ident \"open\nnop":                         "1:8: error: this string has no closing quote",
		".incbin \"good.s\"":                         "'.incbin' is not supported",
		".zero never":                                "1:7: error: expected a constant",
		".eqv a, 1\n.eqv a, 2":                       "2:1: error: symbol 'a' is already defined",
		"c.addi a0, 32":                              "do not fit a compressed instruction",
		"addi a0, a0, %hi(x)":                        "'addi' cannot take %hi",
		"lui a0, %tprel_hi(x)":                       "'%tprel_hi' is not supported",
		"li a0, x":                                   "expected a constant, found 'x'",
		"x: nop\nx: nop":                             "2:1: error: symbol 'x' is already defined",
		"j 1f":                                       "1:1: error: label '1f' is not defined",
		"j 1b":                                       "no label '1' comes before this",
		".word 1/0":                                  "division by zero",
		"li a0, 99999999999999999999":                "not a 64-bit integer",
		".ascii \"open":                              "no closing quote",
		".bss\n.word 1":                              "2:1: error: section '.bss' can hold only zeros",
		".half x":                                    "does not fit in 2 bytes",
		".set a, b\n.set b, a\n.word a":              "circular",
		".balign 3":                                  "power of two",
		".if 1":                                      "expected .endif",
		".else":                                      ".else without .if",
		".rept 2\nnop":                               "1:1: error: this has no .endr",
		".rept 2\n nop 1\n.endr":                     "2:6: error: expected the end of the line",
		".macro m a\nli a0, \\a\n.endm\n m x":        "4:2: error: expected a constant",
		".include \"bad.s\"":                         "bad.s:2:7: error:",
		".include \"late.s\"":                        "late.s:3:1: error: label '.Lnowhere' is not defined",
		".include \"none.s\"":                        "cannot include 'none.s'",
		"nop 1\nnop 2":                               "x.s:2:5:",
	} {
		expectError(t, text, want)
	}
}

// clang and recent versions of gcc write these.
func TestDirectivesOfOtherCompilers(t *testing.T) {
	if _, err := build(`.attribute 5, "rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0_zmmul1p0_zaamo1p0_zalrsc1p0_zca1p0_zcd1p0"
		f: ret
		.addrsig
		.addrsig_sym f`); err != nil {
		t.Error(err)
	}
}

func TestARepeatedLineIsBlamedOnce(t *testing.T) {
	if _, err := build(".bss\n.rept 5\nnop\n.endr"); err == nil || strings.Count(err.Error(), "error:") != 1 {
		t.Errorf("got %v", err)
	}
}

func TestInclude(t *testing.T) {
	file, err := build(".include \"good.s\"\ntwice ret")
	if err != nil || string(file.Sections[0].Data) != "\x82\x80\x82\x80" {
		t.Errorf("got %v, %v", file, err)
	}
}

func TestInlineAssembly(t *testing.T) {
	unit := &asm.Unit{Name: "a.sy", Stmts: []asm.Stmt{
		asm.Instruction(isa.Inst{Op: isa.BEQ, Rs1: isa.A0, Rs2: isa.A1, Sym: ".Lend"}),
		asm.Inline("1: .pushsection .data\n.word 7\n.popsection\n.rept 3000; nop; .endr", "a.sy", 3, 5),
		asm.Inline("j 1b # back", "a.sy", 4, 5), asm.Label(".Lend"), asm.Instruction(isa.Inst{Op: isa.RET}),
	}}
	text := asm.Print(unit)
	expectSame(t, "GNU as disagrees", assembleWithGNU(t, text), assemble(t, unit))
	if want := "#APP\n\tj 1b # back\n#NO_APP\n"; !strings.Contains(string(text), want) {
		t.Errorf("no %q in\n%s", want, text)
	}
	for text, want := range map[string]string{"nop\nadd a0": "b.sy:7:9: error: expected ','", "j 2f": "b.sy:7:9: error: label '2f'"} {
		_, err := asm.Assemble(&asm.Unit{Name: "a.sy", Stmts: []asm.Stmt{asm.Inline(text, "b.sy", 7, 9)}})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzAssemble checks that any text is either refused with diagnostics, or gives a well-formed object.
func FuzzAssemble(f *testing.F) {
	for paragraph := range strings.SplitSeq(tooltest.Read(f, "testdata/directives.s"), "\n\n") {
		f.Add(paragraph)
	}
	f.Add(".file 1 \"a\"\n.type f,@function\nf:.cfi_startproc\n.loc 1 2 3\nret\n.cfi_offset ra,-8\n.cfi_endproc\n.size f,.-f")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := build(text)
		if err != nil {
			if !errors.As(err, new(source.Diagnostics)) {
				t.Fatalf("not a diagnostic: %v", err)
			}
		} else if _, err := object.Read("x.o", file.Bytes()); err != nil {
			t.Fatal(err)
		}
	})
}
