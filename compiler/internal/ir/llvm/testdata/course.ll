; Typed pointers, and blocks labelled in every way that course front ends use.
; output: 7 3 0 9 42 2 5
%struct.pair = type { i8, %struct.inner, i32* }
%struct.inner = type { [2 x i32] }

@matrix = dso_local global [2 x [2 x i32]] [[2 x i32] [i32 1, i32 2], [2 x i32] [i32 3, i32 4]], align 16
@pair = global %struct.pair { i8 1, %struct.inner { [2 x i32] [i32 8, i32 9] }, i32* getelementptr inbounds ([2 x [2 x i32]], [2 x [2 x i32]]* @matrix, i64 0, i64 1, i64 0) }
@0 = common global i32 0

declare void @putint(...)
declare void @putch(i32) #1
declare void @llvm.memset.p0i8.i32(i8* nocapture, i8, i32, i32, i1)

define void @show(i32) {
  call void (i32, ...) bitcast (void (...)* @putint to void (i32, ...)*)(i32 %0)
  call void @putch(i32 32)
  ret void
}

define i32 @larger(i32, i32) {
  %3 = icmp sgt i32 %0, %1
  br i1 %3, label %4, label %5
  ret i32 %0
  ret i32 %1
  br label %5
}

define i32 @main() {
  br label %10

; <label>:20:                                     ; preds = %10
  call void @show(i32 %later)
  %cell = load i32*, i32** getelementptr (%struct.pair, %struct.pair* @pair, i32 0, i32 2)
  %three = load i32, i32* %cell
  call void @show(i32 %three)
  br i1 true, label %"the rest", label %"the rest"

;<label>:10
  %later = call i32 @larger(i32 7, i32 -7)
  br label %20

"the rest":
  %array = alloca [3 x i32]
  store [3 x i32] [i32 0, i32 42, i32 0], [3 x i32]* %array
  %first = bitcast [3 x i32]* %array to i32*
  %zero = load i32, i32* %first
  call void @show(i32 %zero)
  %field = getelementptr %struct.pair, %struct.pair* @pair, i32 0, i32 1, i32 0, i1 false
  %next = getelementptr i32, i32* %field, i8 1
  %nine = load i32, i32* %next
  call void @show(i32 %nine)
  %second = getelementptr [3 x i32], [3 x i32]* %array, i32 0, i32 1
  %answer = load i32, i32* %second
  call void @show(i32 %answer)
  %two = alloca i32, i32 2, align 4
  %bytes = bitcast i32* %two to i8*
  call void @llvm.memset.p0i8.i32(i8* %bytes, i8 2, i32 8, i32 4, i1 false)
  %byte = load i8, i8* %bytes
  %wide = zext i8 %byte to i32
  call void @show(i32 %wide)
  store i32 5, i32* @0
  %five = load i32, i32* @0
  call void @show(i32 %five)
  ret i32 0
}

attributes #1 = { nounwind "frame-pointer"="all" }
