package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const hostRuntime = "../../toolchains/host/sylib.c"

// Each file has forms that other compilers emit. Its .out is what LLVM or GNU as gives with a C library.
func TestWhatOtherCompilersEmit(t *testing.T) {
	outputs, err := filepath.Glob("testdata/emitted/*.out")
	if err != nil || len(outputs) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	sysy := tooltest.Sysy(t)
	for _, output := range outputs {
		stem := strings.TrimSuffix(output, ".out")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			p, source, folder := newProgram(t, stem), stem+".ll", t.TempDir()
			file := func(name string) string { return filepath.Join(folder, name) }
			check := func(route, linker string, args ...string) {
				t.Helper()
				tooltest.Run(t, linker, append(args, "-o", file("program"))...)
				p.run(t, route, tooltest.Qemu, file("program"))
			}
			if _, err := os.Stat(source); err != nil {
				check("sysy", sysy, stem+".s")
				check("GNU", tooltest.GNU+"gcc", "-static", stem+".s", hostRuntime)
				return
			}
			check("-O0", sysy, "-O0", "-verify", source)
			check("-O1", sysy, "-verify", source)
			tooltest.Run(t, sysy, "-S", source, "-o", file("x.s"))
			check("-S, then GNU", tooltest.GNU+"gcc", "-static", file("x.s"), hostRuntime)
			tooltest.Run(t, sysy, "opt", source, "-o", file("x.ll"))
			check("opt, then sysy", sysy, file("x.ll"))
			tooltest.Run(t, "clang-19", "--target=riscv64-linux-gnu", "-w", "-O2", "-fno-pie", "-c", file("x.ll"), "-o", file("x.o"))
			check("opt, then clang", sysy, file("x.o"))
		})
	}
}

func TestWhatClangEmits(t *testing.T) {
	const source, input = "testdata/features.c", "3 37"
	cross := []string{"--target=riscv64-linux-gnu", "-ffp-contract=off", "-fno-math-errno"}
	object := tooltest.Temp(t, "x.o", tooltest.Build(t, "clang-19", append(cross, "-c", source)...))
	want := tooltest.Emulate(t, tooltest.Build(t, tooltest.GNU+"gcc", "-static", object, hostRuntime, "-lm"), input)
	for _, target := range []string{"riscv64-linux-gnu", "x86_64-linux-gnu"} {
		for _, level := range []string{"-O0", "-O2"} {
			text := tooltest.Build(t, "clang-19", append(cross[1:], "--target="+target, level, "-g", "-S", "-emit-llvm", source)...)
			for _, ours := range []string{"-O0", "-O1"} {
				got := tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), ours, "-verify", tooltest.Temp(t, "x.ll", text)), input)
				if difference := cmp.Diff(want.Stdout, got.Stdout); difference != "" || got.ExitCode != 3 {
					t.Errorf("%s %s, then sysy %s: exit code %d; -want +got:\n%.2000s", target, level, ours, got.ExitCode, difference)
				}
			}
		}
	}
}

// New memory for each of these arrays would be more than the second stack has.
func TestAnArrayInALongLoopHasOneSlot(t *testing.T) {
	const text = `declare i32 @getarray(ptr)
		define void @read(ptr %p) { %p.addr = alloca ptr store ptr %p, ptr %p.addr %q = load ptr, ptr %p.addr call i32 @getarray(ptr %q) ret void }
		define i32 @main() { entry: br label %loop
		loop: %i = phi i32 [ 0, %entry ], [ %next, %loop ] %array = alloca [100000 x i32] call void @read(ptr %array)
			%next = add i32 %i, 1 %more = icmp slt i32 %next, 1000 br i1 %more, label %loop, label %end
		end: ret i32 7 }`
	if got := tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), tooltest.Temp(t, "x.ll", []byte(text))), ""); got.ExitCode != 7 {
		t.Errorf("got %+v", got)
	}
}

// Courses join a program with the text of their runtime, whose definitions need not match its declarations.
func TestCallsFitTheDefinitionsOfAnotherText(t *testing.T) {
	program := tooltest.Temp(t, "main.ll", []byte(`declare i32 @twice(...) declare void @start() declare void @uncalled(float)
		define i32 @main() { call void @start() %n = call i32 (...) @twice(i32 21) ret i32 %n }`))
	library := tooltest.Temp(t, "lib.ll", []byte(`define i32 @start(i32 %line) { ret i32 %line } define void @uncalled(i32 %n) { ret void }
		define i8 @twice(i8 %n) { %sum = add i8 %n, %n ret i8 %sum }`))
	for _, level := range []string{"-O0", "-O1"} {
		if got := tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), level, "-verify", program, library), ""); got.ExitCode != 42 {
			t.Errorf("%s: got %+v", level, got)
		}
	}
}

func TestATrapStopsTheProgram(t *testing.T) {
	for name, body := range map[string]string{
		"llvm.trap":      "call void @llvm.trap() unreachable",
		"a large alloca": "%p = alloca i32, i32 %n store volatile i32 0, ptr %p ret i32 0",
	} {
		text := `declare i32 @getint() declare void @llvm.trap()
			define i32 @main() { %n = call i32 @getint() %c = icmp eq i32 %n, 0 br i1 %c, label %good, label %bad
			good: ret i32 0 bad: ` + body + "}"
		executable := tooltest.Build(t, tooltest.Sysy(t), tooltest.Temp(t, "x.ll", []byte(text)))
		if got := tooltest.Emulate(t, executable, "1000000000"); got.ExitCode != -1 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
