package llvm

import "github.com/rules-sysy/rules_sysy/compiler/internal/ir"

// Helpers are functions in the text that stand for an operation which only one
// of the two IRs has. No SysY or C name begins with their prefix.
const (
	helperPrefix   = "."
	remainderName  = helperPrefix + "frem"
	growStackName  = helperPrefix + "alloca"
	stackDepthName = helperPrefix + "stack.depth"
)

// helperOp returns the operation of that name if the printer has a helper for it. Parse reads a call of one as the operation.
func helperOp(name string) ir.Op {
	for _, op := range [...]ir.Op{ir.OpSMulHi, ir.OpUMulHi, ir.OpSDiv, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpFPToSI, ir.OpFPToUI} {
		if name == op.String() {
			return op
		}
	}
	return ir.OpInvalid
}

// helpers are those that Parse adds to a module which mentions them. Each may mention later ones.
var helpers = [...]struct{ name, text string }{
	{remainderName, remainderHelper},
	{growStackName, growStackHelper},
	{stackDepthName, "@" + stackDepthName + " = internal global i64 0"},
}

// growStackHelper is an alloca of variable size. It traps when the 256 MiB of its stack are used up.
const growStackHelper = `@.stack = internal global [268435456 x i8] zeroinitializer, align 16
define internal ptr @` + growStackName + `(i64 %count, i64 %size, i64 %align) !pos !{} {
entry:
  %depth = load i64, ptr @` + stackDepthName + `
  %top = getelementptr i8, ptr @.stack, i64 %depth
  %address = ptrtoint ptr %top to i64
  %negated = sub i64 0, %address
  %mask = sub i64 %align, 1
  %padding = and i64 %negated, %mask
  %start = add i64 %depth, %padding
  %items = call i64 @llvm.umin.i64(i64 %count, i64 268435457)
  %item = call i64 @llvm.umin.i64(i64 %size, i64 268435457)
  %bytes = mul i64 %items, %item
  %end = add i64 %start, %bytes
  %fits = icmp ule i64 %end, 268435456
  br i1 %fits, label %take, label %overflow
take:
  store i64 %end, ptr @` + stackDepthName + `
  %result = getelementptr i8, ptr @.stack, i64 %start
  ret ptr %result
overflow:
  call void @llvm.trap()
  unreachable
}`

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
