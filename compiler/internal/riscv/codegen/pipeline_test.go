package codegen

import (
	"fmt"
	"strings"
	"testing"
)

// gather adds up x[i] * table[index[i]] for i below n, and stores each product.
const gather = `
declare void @putint(i32)
declare void @putch(i32)
@table = internal global [4 x float] [float 1.0, float 2.0, float 3.0, float 5.0]
@x = internal global [8 x float] [float 7.0, float 11.0, float 13.0, float 17.0, float 19.0, float 23.0, float 29.0, float 31.0]
@products = internal global [8 x float] zeroinitializer
@index = internal global [8 x i32] zeroinitializer

define i32 @f(i32 %n) {
entry:
  %end = getelementptr i32, ptr @index, i32 %n
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %p = phi ptr [ @index, %entry ], [ %p1, %loop ]
  %q = phi ptr [ @x, %entry ], [ %q1, %loop ]
  %r = phi ptr [ @products, %entry ], [ %r1, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum1, %loop ]
  %i = load i32, ptr %p
  %at = getelementptr float, ptr @table, i32 %i
  %a = load float, ptr %at
  %b = load float, ptr %q
  %product = fmul float %a, %b
  store float %product, ptr %r
  %sum1 = fadd float %sum, %product
  %p1 = getelementptr i32, ptr %p, i32 1
  %q1 = getelementptr float, ptr %q, i32 1
  %r1 = getelementptr float, ptr %r, i32 1
  %more = icmp slt ptr %p1, %end
  br i1 %more, label %loop, label %done
done:
  %total = phi float [ 0.0, %entry ], [ %sum1, %loop ]
  %result = fptosi float %total to i32
  ret i32 %result
}
`

// The index after the last one points far outside the program, so a load that ran ahead would crash.
func TestAPipelinedLoopReadsNothingPastItsEnd(t *testing.T) {
	if _, after := runUntil(t, "schedule", gather, false); strings.Count(after, "fmul.s") != 2 {
		t.Fatalf("the loop is not pipelined:\n%s", after)
	}
	var main strings.Builder
	for n := range 6 {
		fmt.Fprintf(&main, `
			%%next%[1]d = getelementptr i32, ptr @index, i32 %[1]d
			store i32 2000000000, ptr %%next%[1]d
			%%sum%[1]d = call i32 @f(i32 %[1]d)
			store i32 %[2]d, ptr %%next%[1]d
			%%place%[1]d = getelementptr float, ptr @products, i32 %[3]d
			%%stored%[1]d = load i32, ptr %%place%[1]d
			call void @putint(i32 %%sum%[1]d)
			call void @putch(i32 32)
			call void @putint(i32 %%stored%[1]d)
			call void @putch(i32 10)`, n, 3-n%4, max(n-1, 0))
	}
	matchInterpreter(t, parse(t, gather+"define i32 @main() {\nentry:"+main.String()+"\nret i32 0\n}\n"))
}
