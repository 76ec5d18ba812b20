package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// wideOperations returns LLVM text that prints each operation on pairs of integers of a width above 64.
func wideOperations(width int) string {
	values := []string{"0", "1", "-1", "63", "64", "9223372036854775808", "18446744073709551615", "-18446744073709551616", "-12345678901234567891"}
	var text strings.Builder
	text.WriteString(`declare void @putf(ptr, ...) @format = constant [9 x i8] c"%lx %lx\0A\00"
		define void @show(i128 %v) {
			%low = trunc i128 %v to i64 %upper = lshr i128 %v, 64 %high = trunc i128 %upper to i64
			call void (ptr, ...) @putf(ptr @format, i64 %high, i64 %low) ret void }
		define void @all(iN %x, iN %y) {
			%byte = trunc iN %y to i8 %short = urem i8 %byte, ` + fmt.Sprint(width) + ` %count = zext i8 %short to iN
`)
	show := func(name, resultType, instruction string) {
		fmt.Fprintf(&text, "%%%s = %s\n", name, instruction)
		if resultType == "i128" {
			fmt.Fprintf(&text, "call void @show(i128 %%%s)\n", name)
			return
		}
		for _, extend := range []string{"sext", "zext"} {
			fmt.Fprintf(&text, "%%%[1]s.%[2]s = %[2]s %[3]s %%%[1]s to i128 call void @show(i128 %%%[1]s.%[2]s)\n", name, extend, resultType)
		}
	}
	wide := fmt.Sprintf("i%d", width)
	for op := range strings.FieldsSeq("add sub mul and or xor") {
		show(op, wide, op+" iN %x, %y")
	}
	for op := range strings.FieldsSeq("shl lshr ashr") {
		show(op, wide, op+" iN %mul, %count")
	}
	for pred := range strings.FieldsSeq("eq ne slt sle sgt sge ult ule ugt uge") {
		show(pred, "i1", "icmp "+pred+" iN %add, %x")
	}
	show("choice", wide, "select i1 %slt, iN %x, iN %y")
	show("narrow", "i33", "trunc iN %sub to i33")
	text.WriteString("ret void }\ndefine i32 @main() {\n")
	for _, x := range values {
		for _, y := range values {
			fmt.Fprintf(&text, "call void @all(iN %s, iN %s)\n", x, y)
		}
	}
	return strings.ReplaceAll(text.String(), "iN", wide) + "ret i32 0 }"
}

func TestWideIntegersAgreeWithLLVM(t *testing.T) {
	for _, width := range []int{65, 100, 128} {
		text := tooltest.Temp(t, "x.ll", []byte(wideOperations(width)))
		object := tooltest.Temp(t, "x.o", tooltest.Build(t, "clang-19", "--target=riscv64-linux-gnu", "-w", "-c", text))
		want := tooltest.Emulate(t, tooltest.Build(t, tooltest.GNU+"gcc", "-static", object, hostRuntime), "").Stdout
		for _, level := range []string{"-O0", "-O1"} {
			got := tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), level, "-verify", text), "").Stdout
			if difference := cmp.Diff(want, got); difference != "" || want == "" {
				t.Errorf("i%d %s: -want +got:\n%.2000s", width, level, difference)
			}
		}
	}
}
