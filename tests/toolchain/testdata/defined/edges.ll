; Each value here is poison or undef to LLVM, and a plain number in the IR.
@copy = global i32 0
declare void @putint(i32)
declare void @putch(i32)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @show(i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %end, label %print
print:
  call void @putint(i32 %x)
  br label %end
end:
  call void @putch(i32 44)
  ret void
}

define internal void @convert(float %x) {
  %signed = fptosi float %x to i32
  call void @show(i32 %signed)
  %unsigned = fptoui float %x to i32
  call void @show(i32 %unsigned)
  %byte = fptosi float %x to i8
  %extended = sext i8 %byte to i32
  call void @show(i32 %extended)
  %double = fpext float %x to double
  %long = fptosi double %double to i64
  %shifted = ashr i64 %long, 32
  %high = trunc i64 %shifted to i32
  call void @show(i32 %high)
  ret void
}

define internal void @integers(i32 %x, i32 %y) {
  %quotient = sdiv i32 %x, %y
  call void @show(i32 %quotient)
  %rest = srem i32 %x, %y
  call void @show(i32 %rest)
  %left = shl i32 %x, %y
  call void @show(i32 %left)
  %right = lshr i32 %x, %y
  call void @show(i32 %right)
  %signed = ashr i32 %x, %y
  call void @show(i32 %signed)
  %sum = add nsw i32 %x, %y
  call void @show(i32 %sum)
  ret void
}

; Both ways print the same.
define internal void @branch(i32 %any) {
  %large = icmp sgt i32 %any, 5
  br i1 %large, label %one, label %other
one:
  call void @putch(i32 33)
  ret void
other:
  call void @putch(i32 33)
  %kept = load volatile i32, ptr @copy
  ret void
}

define i32 @main() {
  %scalar = alloca i32
  %array = alloca [4 x i32]
  call void @convert(float 0x421BF08EC0000000)
  call void @convert(float 0xFFF0000000000000)
  call void @convert(float 0x7FF8000000000000)
  call void @convert(float -300.5)
  call void @integers(i32 -2147483648, i32 -1)
  call void @integers(i32 -77, i32 -1)
  call void @integers(i32 -77, i32 33)
  call void @branch(i32 undef)
  %unset = load i32, ptr %scalar
  call void @branch(i32 %unset)
  store i32 1, ptr %array
  %last = getelementptr i32, ptr %array, i32 3
  %element = load i32, ptr %last
  call void @branch(i32 %element)
  call void @llvm.memcpy.p0.p0.i64(ptr @copy, ptr %last, i64 4, i1 false)
  %copied = load i32, ptr @copy
  call void @branch(i32 %copied)
  call void @show(i32 9)
  ret i32 0
}
