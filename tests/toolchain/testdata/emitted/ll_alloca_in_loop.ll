; Each run of an alloca gives new memory. The declaration of putf lists the arguments of its one call.
@format = constant [6 x i8] c"%d %f\00"
declare void @putf(ptr, i32, double)
declare void @llvm.memset.p0.int(ptr, i8, i32, i1)

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %earlier = phi ptr [ null, %entry ], [ %own, %loop ]
  %own = alloca i32
  call void @llvm.memset.p0.int(ptr %own, i8 0, i32 4, i1 false)
  store i32 %i, ptr %own
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  %kept = load i32, ptr %earlier
  call void @putf(ptr @format, i32 %kept, double 1.5)
  ret i32 0
}
