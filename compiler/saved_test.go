package compiler_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler"
)

// everyKindOfText is a program with one file of each kind. Its command line is "@flags".
var everyKindOfText = memoryFiles{
	"flags":   "main.sy\nf.ll\ng.s\n",
	"main.sy": "#include \"n.h\"\nint main() {\n  asm(\"call f; call g\");\n  return N;\n}\n",
	"n.h":     "#define N 1\n",
	"f.ll":    "; a comment\ndefine void @f() {\n  ret void\n}\n",
	"g.s":     ".globl g\ng: # a comment\n.include \"body.s\"\n",
	"body.s":  "nop\nret\n",
}

func inUTF16(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

func TestEveryKindOfTextMayBeSavedInAnyForm(t *testing.T) {
	link := func(form string, save func(string) string) string {
		files := memoryFiles{}
		for name, text := range everyKindOfText {
			files[name] = save(text)
		}
		if result := new(compiler.Session).Run(t.Context(), []string{"@flags"}, files); result.ExitCode != 0 {
			t.Errorf("%s: %s", form, result.Stderr)
		}
		return files["a.out"]
	}
	want := link("clean", strings.Clone)
	for form, save := range map[string]func(string) string{
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"GBK":             strings.NewReplacer("comment", "\xD7\xA2\xCA\xCD").Replace,
		"no last newline": strings.TrimSpace,
		"UTF-8 mark":      func(text string) string { return "\uFEFF" + text },
		"UTF-16":          func(text string) string { return "\xFF\xFE" + inUTF16(text) },
	} {
		if link(form, save) != want {
			t.Errorf("%s gives another executable", form)
		}
	}
}

func TestUTF16WithoutAMarkIsNamed(t *testing.T) {
	for name, text := range everyKindOfText {
		files := maps.Clone(everyKindOfText)
		files[name] = inUTF16(text)
		result := new(compiler.Session).Run(t.Context(), []string{"@flags"}, files)
		named := regexp.MustCompile(regexp.QuoteMeta(name) + ".*UTF-16 without a byte-order mark")
		if result.ExitCode == 0 || !named.MatchString(result.Stderr) {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}

func TestExtensionsMatchInAnyCase(t *testing.T) {
	files := maps.Clone(everyKindOfText)
	files["MAIN.SY"], files["f.LL"], files["g.S"], files["l.Sy"] = files["main.sy"], files["f.ll"], files["g.s"], "int l;"
	for _, line := range []string{"-c g.S -o g.O", "-emit-module -library=l l.Sy -o l.SYM -interface=l.SYI", "MAIN.SY f.LL g.O l.SYM l.SYI"} {
		if result := new(compiler.Session).Run(t.Context(), strings.Fields(line), files); result.ExitCode != 0 {
			t.Errorf("%s: %s", line, result.Stderr)
		}
	}
}

func TestLoneCRInAnAssemblyStringIsData(t *testing.T) {
	files := memoryFiles{"a.s": ".data\r\n.ascii \"one\rtwo\"\r\n"}
	if result := new(compiler.Session).Run(t.Context(), []string{"as", "a.s"}, files); !strings.Contains(files["a.o"], "one\rtwo") {
		t.Errorf("the object lacks the string: %+v", result)
	}
}
