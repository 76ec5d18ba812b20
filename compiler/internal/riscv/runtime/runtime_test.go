package runtime

import (
	"bufio"
	"debug/elf"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func build(t *testing.T, assembly string) []byte {
	t.Helper()
	unit, err := asm.Parse("test.s", assembly, asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, err := asm.Assemble(unit)
	if err != nil {
		t.Fatal(err)
	}
	executable, err := Link([]*object.File{file})
	if err != nil {
		t.Fatal(err)
	}
	return executable
}

func buildC(t *testing.T, text string) []byte {
	t.Helper()
	return build(t, string(tooltest.Build(t, tooltest.GNU+"gcc", "-S", "-w", "-fno-builtin", tooltest.Temp(t, "test.c", []byte(text)))))
}

// A script is input for testdata/driver.c.
type script struct {
	*rand.Rand
	lines []string
}

func (s *script) add(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

func halves(bits uint64) string { return fmt.Sprint(int32(bits>>32), " ", int32(bits)) }

func (s *script) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *script) double() uint64 {
	special := []float64{0, math.Inf(1), math.NaN(), 0.5, 1.5, 2.5, 9.9999995, 99999.95, 1e-5, 1e21, math.MaxFloat64, 5e-324}
	value := [...]float64{special[s.IntN(len(special))], math.Float64frombits(s.Uint64()), float64(s.IntN(4000)) / 16, float64(s.Float32()) * 1000}[s.IntN(4)]
	return math.Float64bits(value) ^ s.Uint64()&(1<<63)
}

func (s *script) addFloats() {
	for text := range strings.FieldsSeq(`0 -0 +1 .5 5. 007.25 1e9 1E+2 1e-50 1e39 3.4028235e38 3.4028236e38 1.4e-45 7e-46 7.1e-46 0e999999999999999999999
		1e-999999999999999999999 0x1p-149 0x1p-150 0x1.00000000000000000001p-150 0X.AP-3 0x1.ffffffp127 0x1.fffffefp127 0x10 0x0p0 inf -INFINITY nan`) {
		s.add("f \t%s;", text)
	}
	for range 600 {
		value := math.Float32frombits(s.Uint32N(0x7f7fffff) >> (s.IntN(8) / 7 * 9))
		s.add("f%x;f%.*g;f%.*f;", value, 1+s.IntN(12), -value, s.IntN(8), s.Float64()*1000)
		// Exactly between two floats, and just to either side.
		middle := (float64(value) + float64(math.Nextafter32(value, math.MaxFloat32))) / 2
		exact := big.NewFloat(middle).Text('f', 160)
		s.add("f%s;f%s1;f%.60e;f%x;", exact, exact, math.Nextafter(middle, 0), middle)
	}
	s.add("F3 1.5 0x1p3 -2")
}

func (s *script) addFormats() {
	for range 3000 {
		prefix := "%" + s.pick("", "", "-", "+", " ", "0", "#", "+0", "-#", " +") + s.pick("", "", "1", "8", "30") + s.pick("", "", ".", ".0", ".1", ".3", ".17", ".60")
		if s.IntN(3) == 0 {
			s.add("p%s<%s%s>\n", halves(uint64(int64(s.Uint64())>>s.IntN(64))*uint64(min(s.IntN(8), 1))), prefix, s.pick("d", "i", "u", "o", "x", "X", "ld", "llx", "hd", "hhu"))
		} else if style := s.pick("f", "f", "F", "e", "E", "g", "G", "a", "A"); !strings.Contains(prefix, "#") || !strings.EqualFold(style, "g") {
			s.add("p%s<%s%s>\n", halves(s.double()), prefix, style)
		}
	}
	s.add("p0 65<%%-3c|\nv")
}

func TestAgainstTheCLibrary(t *testing.T) {
	s := &script{Rand: rand.New(rand.NewPCG(3, 4))}
	s.add("i0;i-2147483648;i 2147483647;i\r\n+12x i4294967297;i-007;i1000000000;i999999999;")
	s.add("i9223372036854775807;i9223372036854775808;i-9223372036854775808;i-9223372036854775809;i123456789012345678901234567890;")
	s.add("i%s5;i-;i0x1;I3 1 2 3\nI3 7;\nF3 1 2 3\nF3 0;", strings.Repeat("0", 70000))
	s.add("I20000%s", strings.Repeat(" -1234567 10", 10000)) // longer than the buffers
	s.addFloats()
	s.addFormats()
	for range 1000 {
		s.add("%s%d %d %d", s.pick("s", "y", "m", "m"), s.IntN(24)<<s.IntN(3), s.IntN(24)<<s.IntN(3), s.IntN(200))
		s.add("r%s %s", halves(s.double()), halves(s.double()))
	}
	input := strings.Join(s.lines, "\n")

	reference := tooltest.Build(t, tooltest.GNU+"gcc", "-static", "-fno-builtin", "testdata/driver.c", "../../../../toolchains/host/sylib.c", "-lm")
	want := tooltest.Emulate(t, reference, input)
	got := tooltest.Emulate(t, buildC(t, tooltest.Read(t, "testdata/driver.c")), input)
	if want.ExitCode != 7 || got.ExitCode != 7 {
		t.Errorf("exit codes %d and %d, want 7", want.ExitCode, got.ExitCode)
	}
	if difference := cmp.Diff(strings.Split(want.Stdout, "\n"), strings.Split(got.Stdout, "\n")); difference != "" {
		t.Errorf("-libc +ours:\n%.4000s", difference)
	}
}

func TestCLibraryFunctions(t *testing.T) {
	const input = "12,-3 word  x 1.5 0x1p3 77 % 5000000000 9?rest"
	reference := tooltest.Build(t, tooltest.GNU+"gcc", "-static", "-w", "-fno-builtin", "testdata/libc.c", "-lm")
	want := tooltest.Emulate(t, reference, input)
	got := tooltest.Emulate(t, buildC(t, tooltest.Read(t, "testdata/libc.c")), input)
	got.Stderr, _, _ = strings.Cut(got.Stderr, "TOTAL")
	if difference := cmp.Diff(want, got); difference != "" || got.ExitCode != 9 {
		t.Errorf("exit code %d; -libc +ours:\n%s", got.ExitCode, difference)
	}
}

func TestScanfRefusesWhatItCannotRead(t *testing.T) {
	result := tooltest.Emulate(t, buildC(t, `int main() { double x; scanf("%lf", &x); }`), "1.5")
	if result.ExitCode != -1 || !strings.Contains(result.Stderr, "scanf: the SysY runtime reads only") {
		t.Errorf("got %+v", result)
	}
}

func TestTimers(t *testing.T) {
	result := tooltest.Emulate(t, buildC(t, `int main() {
		_sysy_starttime(7); for (volatile int i = 0; i < 1000000; i++); _sysy_stoptime(12345);
		_sysy_stoptime(1);
		for (int i = 0; i < 2000; i++) _sysy_starttime(20), _sysy_stoptime(21);
		putint(5);
	}`), "")
	const duration = `0H-0M-\d+S-(0|[1-9]\d*)us\n`
	want := regexp.MustCompile(`^Timer@0007-12345: 0H-0M-\d+S-[1-9]\d*us\n(Timer@0020-0021: ` + duration + `)+TOTAL: ` + duration + `$`)
	if result.Stdout != "5" || !want.MatchString(result.Stderr) {
		t.Errorf("got %q and\n%.300s", result.Stdout, result.Stderr)
	}
}

func TestStack(t *testing.T) {
	executable := buildC(t, `int deep(int n) { volatile char frame[500000]; frame[0] = 1; return n ? deep(n - 1) + frame[0] : 0; }
		int main() { putint(deep(getint())); }`)
	if result := tooltest.Emulate(t, executable, "2100"); result.Stdout != "2100" {
		t.Errorf("just under 1 GiB of stack: %+v", result)
	}
	if result := tooltest.Emulate(t, executable, "2200"); result.ExitCode != -1 {
		t.Errorf("the guard did not stop an overflow: %+v", result)
	}
}

func TestPromptComesBeforeARead(t *testing.T) {
	command := exec.CommandContext(t.Context(), tooltest.Need(t, tooltest.Qemu), tooltest.Temp(t, "x", buildC(t, `int main() { putch('?'); return getint(); }`)))
	stdin, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	prompt, _ := bufio.NewReader(stdout).ReadByte()
	if _, err := io.WriteString(stdin, "9\n"); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); prompt != '?' || command.ProcessState.ExitCode() != 9 {
		t.Errorf("got the prompt %q and %v", prompt, err)
	}
}

func TestAProgramsOwnDefinitionsWin(t *testing.T) {
	result := tooltest.Emulate(t, buildC(t, `int memmove(int x) { return x + 1; } void putch(int x) { putint(x); }
		int main() { int a[] = {4}; putch(memmove(1)); putarray(1, a); }`), "")
	if result.Stdout != "21: 4\n" {
		t.Errorf("got %+v", result)
	}
	library, err := Object()
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range library.Sections {
		for _, reloc := range section.Relocs {
			if reloc.Symbol == object.NoSymbol {
				continue
			}
			if s := library.Symbols[reloc.Symbol]; s.Bind != elf.STB_LOCAL && !strings.HasPrefix(s.Name, "__") && s.Name != "main" {
				t.Errorf("%s uses %s, which a program may replace", section.Name, s.Name)
			}
		}
	}
}

func TestCounterTablesAreWrittenAtExit(t *testing.T) {
	executable := buildC(t, `long first[3] asm("__sysy_counters.a.sy"), second[1] asm("__sysy_counters.b");
		int main() { first[1] = 5, second[0] = 1l << 40; }`)
	t.Chdir(t.TempDir())
	for _, path := range []string{"sysy.counts", "elsewhere"} {
		tooltest.Run(t, tooltest.Qemu, tooltest.Temp(t, "x", executable), "argument")
		got, err := counters.Read([]byte(tooltest.Read(t, path)))
		if want := (counters.Tables{"a.sy": {0, 5, 0}, "b": {1 << 40}}); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", path, got, err, want)
		}
		t.Setenv(counters.Variable, "elsewhere")
	}
}

// BenchmarkRead measures what a one-shot link pays before it starts.
func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		if _, err := object.Read(name, objectBytes); err != nil {
			b.Fatal(err)
		}
	}
}
