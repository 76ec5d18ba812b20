; Slots of variable size and of large alignment, and integers of odd widths in memory.
@bytes = global [8 x i8] c"\01\02\83\04\05\06\07\08", align 8
@narrow = global i20 -5
declare void @putint(i32)
declare void @putch(i32)
declare void @putarray(i32, ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.memset.p0i8.i32(ptr, i8, i32, i1)
declare void @llvm.memcpy.p0i32.p0i32.i64(ptr, ptr, i64, i1)
declare void @llvm.trap()

define void @misalignment(ptr %p, i64 %mask) {
  %address = ptrtoint ptr %p to i64
  %low = and i64 %address, %mask
  %shown = trunc i64 %low to i32
  call void @putint(i32 %shown)
  ret void
}

define i32 @nest(i32 %n) {
  %own = alloca i32, i32 %n
  store i32 %n, ptr %own
  %deeper = icmp sgt i32 %n, 1
  br i1 %deeper, label %down, label %up
down:
  %less = sub i32 %n, 1
  call i32 @nest(i32 %less)
  br label %up
up:
  %kept = load i32, ptr %own
  ret i32 %kept
}

define i32 @main() {
entry:
  %pad = alloca i64
  %a = alloca [3 x i32], align 16
  %b = alloca i8, align 256
  call void @misalignment(ptr %pad, i64 7)
  call void @misalignment(ptr %a, i64 15)
  call void @misalignment(ptr %b, i64 255)
  br label %loop
loop: ; takes far more than a stack holds, unless it is given back
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %saved = call ptr @llvm.stacksave.p0()
  %count = add i32 %i, 100000
  %row = alloca i32, i32 %count, align 64
  call void @llvm.memset.p0i8.i32(ptr align 16 %row, i8 1, i32 12, i1 true)
  call void @llvm.memcpy.p0i32.p0i32.i64(ptr align 16 %a, ptr %row, i64 12, i1 true)
  %depth = call i32 @nest(i32 300)
  call void @llvm.stackrestore.p0(ptr %saved)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2000
  br i1 %more, label %loop, label %end
end:
  call void @misalignment(ptr %row, i64 63)
  call void @putarray(i32 3, ptr %a)
  %three = load i24, ptr @bytes
  %signed = sext i24 %three to i32
  call void @putint(i32 %signed)
  store i40 -2, ptr @bytes
  call void @putarray(i32 2, ptr @bytes)
  %twenty = load i20, ptr @narrow
  %shown = zext i20 %twenty to i32
  call void @putint(i32 %shown)
  %wrong = icmp ne i32 %depth, 300
  br i1 %wrong, label %trap, label %return
trap:
  call void @llvm.trap()
  unreachable
return:
  ret i32 0
}
