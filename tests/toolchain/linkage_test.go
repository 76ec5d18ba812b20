package toolchain

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// sumOfHookAndK is a main that returns hook() + K.
const sumOfHookAndK = `
	define i32 @main() { %a = call i32 @hook() %k = load i32, ptr @K %s = add i32 %a, %k ret i32 %s }`

func hookAndK(linkage string, hook, k int) string {
	return "@K = " + linkage + " global i32 " + strconv.Itoa(k) + " define " + linkage + " i32 @hook() { ret i32 " + strconv.Itoa(hook) + " }"
}

const (
	usesHookAndK = "@K = external global i32 declare i32 @hook()" + sumOfHookAndK
	testsForHook = `@K = extern_weak global i32 declare extern_weak i32 @hook()
		define i32 @main() { %f = icmp ne ptr @hook, null %g = icmp ne ptr @K, null %both = or i1 %f, %g br i1 %both, label %yes, label %no
		yes: %a = call i32 @hook() %k = load i32, ptr @K %s = add i32 %a, %k ret i32 %s
		no: ret i32 3 }`
	duplicate = -2
)

// The exit code of each program is also checked against llc and GNU ld.
var linkageCases = map[string]struct {
	files []string
	want  int
}{
	"strong beats weak":           {[]string{hookAndK("weak", 1, 5) + sumOfHookAndK, hookAndK("", 10, 100)}, 110},
	"strong beats linkonce":       {[]string{hookAndK("", 10, 100), hookAndK("linkonce_odr", 1, 5) + sumOfHookAndK}, 110},
	"weak alone":                  {[]string{hookAndK("weak", 1, 5) + sumOfHookAndK, "@other = global i32 0"}, 6},
	"the first weak wins":         {[]string{hookAndK("weak", 1, 5) + sumOfHookAndK, hookAndK("weak", 10, 100)}, 6},
	"the first weak is elsewhere": {[]string{usesHookAndK, hookAndK("weak", 10, 100), hookAndK("weak", 1, 5)}, 110},
	"available_externally":        {[]string{hookAndK("available_externally", 1, 5) + sumOfHookAndK, hookAndK("", 10, 100)}, 110},
	"extern_weak, absent":         {[]string{testsForHook, "@other = global i32 0"}, 3},
	"extern_weak, present":        {[]string{testsForHook, hookAndK("", 10, 100)}, 110},
	"internal is apart":           {[]string{hookAndK("internal", 1, 5) + sumOfHookAndK, hookAndK("", 10, 100)}, 6},
	"two strong":                  {[]string{hookAndK("", 1, 5) + sumOfHookAndK, hookAndK("", 10, 100)}, duplicate},
	"a weak constant": {[]string{
		"@K = weak constant i32 5 define weak i32 @hook() { ret i32 1 }" + sumOfHookAndK, "@K = constant i32 100"}, 101},
	"the other file's weak is replaced": {[]string{
		"@K = global i32 100 declare i32 @hook()" + sumOfHookAndK,
		"@K = weak global i32 5 define i32 @hook() { %k = load i32, ptr @K ret i32 %k }"}, 200},
	"commons are one, and the other file calls back": {[]string{
		"@K = common global i32 0 declare i32 @hook() define i32 @seven() { ret i32 7 }" + sumOfHookAndK,
		"@K = common global i32 0 declare i32 @seven() define i32 @hook() { %k = call i32 @seven() store i32 %k, ptr @K ret i32 0 }"}, 7},
	"the largest common counts": {[]string{
		`@K = common global i32 0 @L = common global i32 0 declare void @fill()
		define i32 @main() { store volatile i32 1, ptr @L call void @fill() %l = load volatile i32, ptr @L ret i32 %l }`,
		"@K = common global [9 x i32] zeroinitializer define void @fill() { store volatile [9 x i32] zeroinitializer, ptr @K ret void }"}, 1},
	"common beats weak":   {[]string{hookAndK("weak", 1, 5) + sumOfHookAndK, "@K = common global i32 0"}, 1},
	"strong beats common": {[]string{"@K = common global i32 0 declare i32 @hook()" + sumOfHookAndK, hookAndK("", 10, 100)}, 110},
	"each file's constructors run": {[]string{
		"@K = global i32 1 declare i32 @hook()" + constructor("mul", 500) + sumOfHookAndK,
		"@K = external global i32 define i32 @hook() { ret i32 0 }" + constructor("add", 400)}, 20},
}

// constructor combines K with 4, at a priority.
func constructor(operation string, priority int) string {
	return ` @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 ` + strconv.Itoa(priority) + `, ptr @start, ptr null }]
		define internal void @start() { %k = load i32, ptr @K %n = ` + operation + ` i32 %k, 4 store i32 %n, ptr @K ret void }`
}

// TestLinkageByEveryRoute gives each file as LLVM text, as assembly and as an object.
func TestLinkageByEveryRoute(t *testing.T) {
	sysy := tooltest.Sysy(t)
	for name, c := range linkageCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			executable := filepath.Join(folder, "program")
			check := func(linker string, args ...string) {
				t.Helper()
				link := tooltest.Try(t, "", linker, append(args, "-o", executable)...)
				got := duplicate
				if link.ExitCode == 0 {
					got = tooltest.Try(t, "", tooltest.Qemu, executable).ExitCode
				} else if !strings.Contains(link.Stderr, "duplicate symbol") && !strings.Contains(link.Stderr, "multiple definition") {
					t.Fatal(link.Stderr)
				}
				if got != c.want {
					t.Errorf("%s: got %d, want %d", strings.ReplaceAll(strings.Join(args, " "), folder, ""), got, c.want)
				}
			}
			routes, byLLC := [][]string{nil}, []string{"-static"}
			for i, text := range c.files {
				stem := strings.TrimSuffix(tooltest.Write(t, folder, strconv.Itoa(i)+".ll", text), ".ll")
				tooltest.Run(t, sysy, "-S", stem+".ll", "-o", stem+".s")
				tooltest.Run(t, sysy, "-c", stem+".ll", "-o", stem+".o")
				tooltest.Run(t, "llc-19", "-mtriple=riscv64", "-mattr=+d", "-target-abi=lp64d", "-filetype=obj", stem+".ll", "-o", stem+".llc.o")
				byLLC = append(byLLC, stem+".llc.o")
				var longer [][]string
				for _, route := range routes {
					for _, extension := range []string{".ll", ".s", ".o"} {
						longer = append(longer, append(slices.Clone(route), stem+extension))
					}
				}
				routes = longer
			}
			check(tooltest.GNU+"gcc", byLLC...)
			for _, route := range routes {
				check(sysy, route...)
			}
		})
	}
}

// Only a constructor can reach into a program that needs nothing from outside.
func TestAWholeProgramsNamesAreRefusedByName(t *testing.T) {
	sysy := tooltest.Sysy(t)
	whole := tooltest.Temp(t, "whole.s", tooltest.Build(t, sysy, "-S", tooltest.Temp(t, "x.ll", []byte(hookAndK("", 1, 5)+sumOfHookAndK))))
	other := tooltest.Temp(t, "other.ll", []byte("@K = external global i32"+constructor("add", 1)))
	if got := tooltest.Try(t, "", sysy, whole, other, "-o", filepath.Join(t.TempDir(), "x")); !strings.Contains(got.Stderr, "'K' is private to "+whole) {
		t.Errorf("got %+v", got)
	}
}

func TestSysYReplacesAWeakDefinition(t *testing.T) {
	source := tooltest.Temp(t, "main.sy", []byte(`int K = 100; int hook() { return 10; }
		int main() { int r; asm volatile("call sum; mv %0, a0" : "=r"(r) :: "ra", "a0", "a1", "a2", "t0", "t1", "memory"); return r; }`))
	text := tooltest.Temp(t, "sum.ll", []byte(hookAndK("weak", 1, 5)+strings.Replace(sumOfHookAndK, "main", "sum", 1)))
	for _, other := range []string{text, tooltest.Temp(t, "sum.s", tooltest.Build(t, tooltest.Sysy(t), "-S", text))} {
		if got := tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), "-w", source, other), ""); got.ExitCode != 110 {
			t.Errorf("%s: got %+v", filepath.Base(other), got)
		}
	}
}
