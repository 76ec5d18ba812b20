package llvm

import (
	"fmt"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Helpers are functions in the text that stand for an operation which only one
// of the two IRs has. No SysY or C name begins with their prefix.
const (
	helperPrefix  = "."
	remainderName = helperPrefix + "frem"
)

// mulHiHelper defines OpSMulHi or OpUMulHi for LLVM. Parse reads a call of it as the operation.
func mulHiHelper(op ir.Op) string {
	extend := ir.OpSExt
	if op == ir.OpUMulHi {
		extend = ir.OpZExt
	}
	return fmt.Sprintf(`define private i64 @%[1]s%[2]v(i64 %%x, i64 %%y) alwaysinline #0 {
  %%a = %[3]v i64 %%x to i128
  %%b = %[3]v i64 %%y to i128
  %%product = mul i128 %%a, %%b
  %%high = lshr i128 %%product, 64
  %%result = trunc i128 %%high to i64
  ret i64 %%result
}`, helperPrefix, op, extend)
}

// remainderHelper is frem by long division, in which every step is exact. It
// joins the module that needs it, which then links without a math library.
const remainderHelper = `define internal double @` + remainderName + `(double %x, double %y) !pos !{} {
entry:
  %dividend = call double @llvm.fabs.f64(double %x)
  %divisor = call double @llvm.fabs.f64(double %y)
  %finite = fcmp olt double %dividend, 0x7FF0000000000000
  %nonzero = fcmp ogt double %divisor, 0.0
  %defined = and i1 %finite, %nonzero
  br i1 %defined, label %grow, label %nan
grow:
  %top = phi double [ %divisor, %entry ], [ %twice, %grow ]
  %twice = fadd double %top, %top
  %fits = fcmp ole double %twice, %dividend
  br i1 %fits, label %grow, label %reduce
reduce:
  %step = phi double [ %top, %grow ], [ %half, %reduce ]
  %rest = phi double [ %dividend, %grow ], [ %next, %reduce ]
  %less = fsub double %rest, %step
  %goes = fcmp oge double %rest, %step
  %next = select i1 %goes, double %less, double %rest
  %half = fmul double %step, 0.5
  %last = fcmp oeq double %step, %divisor
  br i1 %last, label %done, label %reduce
done:
  %bits = bitcast double %x to i64
  %negative = icmp slt i64 %bits, 0
  %negated = fneg double %next
  %result = select i1 %negative, double %negated, double %next
  ret double %result
nan:
  ret double 0x7FF8000000000000
}`
