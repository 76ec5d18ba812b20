; Vectors as values, as memory, and in arithmetic.
@packed = global <{ <3 x i32>, i32 }> <{ <3 x i32> <i32 1, i32 2, i32 3>, i32 44 }>
@rows = global [2 x <3 x i32>] [<3 x i32> splat (i32 5), <3 x i32> <i32 6, i32 undef, i32 8>]
@long = global <5000 x float> zeroinitializer, align 16
declare void @putarray(i32, ptr)
declare void @putfarray(i32, ptr)
declare i32 @getint()
declare <4 x i32> @llvm.smax.v4i32(<4 x i32>, <4 x i32>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>)

define void @show(<4 x i32> %v) {
  %slot = alloca <4 x i32>
  store <4 x i32> %v, ptr %slot
  call void @putarray(i32 4, ptr %slot)
  ret void
}

define i32 @main() {
  %index = call i32 @getint()
  %flat = alloca [4 x i32], align 16
  store [4 x i32] [i32 9, i32 9, i32 9, i32 9], ptr %flat
  %three = load <3 x i32>, ptr @packed
  store <3 x i32> %three, ptr %flat
  call void @putarray(i32 4, ptr %flat)
  call void @putarray(i32 1, ptr getelementptr ([2 x <3 x i32>], ptr @rows, i32 0, i32 1, i32 2))
  call void @putarray(i32 3, ptr @rows)
  %a = load <4 x i32>, ptr %flat
  %b = insertelement <4 x i32> %a, i32 -20, i32 %index
  %c = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 6, i32 0, i32 3, i32 5>
  %d = mul nsw <4 x i32> %c, <i32 1, i32 2, i32 3, i32 4>
  call void @show(<4 x i32> %d)
  %less = icmp slt <4 x i32> %d, %a
  %e = select <4 x i1> %less, <4 x i32> splat (i32 7), <4 x i32> %d
  %mask = sext <4 x i1> %less to <4 x i32>
  %m = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %mask, <4 x i32> %d)
  call void @show(<4 x i32> %m)
  %real = sitofp <4 x i32> %e to <4 x float>
  %total = call float @llvm.vector.reduce.fadd.v4f32(float 0.5, <4 x float> %real)
  %end = getelementptr <5000 x float>, ptr @long, i32 0, i32 4999
  store float %total, ptr %end
  call void @putfarray(i32 1, ptr %end)
  %wide = bitcast <4 x i32> %e to <2 x i64>
  %half = extractelement <2 x i64> %wide, i8 1
  %two = bitcast i64 %half to <2 x i32>
  %spread = shufflevector <2 x i32> %two, <2 x i32> poison, <4 x i32> zeroinitializer
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %spread)
  ret i32 %sum
}
