; Arrays and structs as values.
%pair = type { i32, float }
%packed = type <{ i8, %pair, i16 }>
@table = global [3 x i32] [i32 1, i32 2, i32 3]
@odd = global %packed <{ i8 1, %pair { i32 70000, float 2.5 }, i16 -3 }>
declare void @putint(i32)
declare void @putch(i32)
declare void @putfloat(float)
declare void @putarray(i32, ptr)
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)

define void @show(i32 %x) {
  call void @putint(i32 %x)
  call void @putch(i32 32)
  ret void
}

define [3 x i32] @rotate([3 x i32] %a, i32 %times) {
  %done = icmp eq i32 %times, 0
  br i1 %done, label %stop, label %again
stop:
  ret [3 x i32] %a
again:
  %x = extractvalue [3 x i32] %a, 0
  %y = extractvalue [3 x i32] %a, 1
  %z = extractvalue [3 x i32] %a, 2
  %b = insertvalue [3 x i32] undef, i32 %y, 0
  %c = insertvalue [3 x i32] %b, i32 %z, 1
  %d = insertvalue [3 x i32] %c, i32 %x, 2
  %less = sub i32 %times, 1
  %r = tail call [3 x i32] @rotate([3 x i32] %d, i32 %less)
  ret [3 x i32] %r
}

define i32 @spoil(ptr byval([3 x i32]) align 4 %own) {
  store i32 99, ptr %own
  ret i32 0
}

define i32 @main() {
entry:
  %copy = alloca [3 x i32]
  %before = load [3 x i32], ptr @table
  store i32 7, ptr @table
  store volatile [3 x i32] %before, ptr %copy
  call i32 @spoil(ptr byval([3 x i32]) align 4 %copy)
  call void @putarray(i32 3, ptr %copy)
  %turned = call [3 x i32] @rotate([3 x i32] %before, i32 4)
  store [3 x i32] %turned, ptr %copy
  call void @putarray(i32 3, ptr %copy)
  store volatile [3 x i32] [i32 4, i32 0, i32 6], ptr %copy
  call void @putarray(i32 3, ptr %copy)
  %all = load %packed, ptr @odd
  %inner = extractvalue %packed %all, 1
  %changed = insertvalue %packed %all, i32 5, 1, 0
  %other = extractvalue %packed %changed, 1
  br label %loop
loop:
  %left = phi %pair [ %inner, %entry ], [ %right, %loop ]
  %right = phi %pair [ %other, %entry ], [ %left, %loop ]
  %last = phi %pair [ { i32 -1, float 0.0 }, %entry ], [ %fresh, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %fresh = insertvalue %pair zeroinitializer, i32 %i, 0
  %l = extractvalue %pair %left, 0
  call void @show(i32 %l)
  %old = extractvalue %pair %last, 0
  call void @show(i32 %old)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  %chosen = select i1 %more, %pair %fresh, %pair %right
  %frozen = freeze %pair %chosen
  %f = extractvalue %pair %frozen, 1
  call void @putfloat(float %f)
  %product = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %l, i32 %l)
  %overflowed = extractvalue { i32, i1 } %product, 1
  %code = zext i1 %overflowed to i32
  ret i32 %code
}
