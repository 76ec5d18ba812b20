@zero = internal global [100 x i32] zeroinitializer, align 4
@scalar = global i32 -5, align 4
@gaps = internal constant [5 x float] [float 0.0, float 1.5, float 0.0, float -0.0, float 0.0], align 4
@text = internal constant [5 x i8] c"a\22\5C\0A\00", align 1
@sparse = internal global <{ [1000000 x i32], i32, [99000000 x i32] }> <{ [1000000 x i32] zeroinitializer, i32 7, [99000000 x i32] zeroinitializer }>, align 8
@mixed = weak global <{ i8, [7 x i8], [3 x ptr], double, i16 }> <{ i8 1, [7 x i8] zeroinitializer, [3 x ptr] [ptr @zero, ptr getelementptr (i8, ptr @zero, i64 -8), ptr inttoptr (i64 16 to ptr)], double 1.0e+300, i16 -2 }>, align 16
@"odd name" = external global [3 x i8], align 1

declare void @putf(ptr, ...)
declare i1 @test(i8, i16)

define internal i64 @integers(i32 "extent"="10" %0, i64 %1) !pos !{!"a.sy", i32 1, i32 5} {
b0:
  %2 = add i32 %0, -1, !pos !{i32 2, i32 3}
  %3 = sub i32 %2, undef, !pos !{!"a.h", i32 9, i32 1}
  %4 = mul i32 %3, %3
  %5 = sdiv i32 %4, %0
  %6 = srem i32 %5, %0
  %7 = udiv i32 %6, %0
  %8 = urem i32 %7, %0
  %9 = and i32 %8, 255
  %10 = or i32 %9, 1
  %11 = xor i32 %10, -1
  %12 = shl i32 %11, 1
  %13 = lshr i32 %12, 2
  %14 = ashr i32 %13, 3
  %15 = call i32 @llvm.smin.i32(i32 %14, i32 0)
  %16 = call i32 @llvm.smax.i32(i32 %15, i32 0)
  %17 = call i32 @llvm.umin.i32(i32 %16, i32 0)
  %18 = call i32 @llvm.umax.i32(i32 %17, i32 0)
  %19 = call i32 @llvm.abs.i32(i32 %18, i1 false)
  %20 = sext i32 %19 to i64
  %21 = call i64 @.smulhi(i64 %20, i64 %1)
  %22 = call i64 @.umulhi(i64 %21, i64 -9223372036854775808)
  %23 = trunc i64 %22 to i8
  %24 = call i1 @test(i8 %23, i16 -1)
  %25 = zext i1 %24 to i64
  ret i64 %25
}

define float @floats(float %0, i32 %1) !pos !{} {
b0:
  %2 = fadd float %0, 0.10000000149011612
  %3 = fsub float %2, 0x7FF0000000000000
  %4 = fmul float %3, 0xFFF4000020000000
  %5 = fdiv float %4, 1.401298464324817e-45
  %6 = fneg float %5
  %7 = call float @llvm.fabs.f32(float %6)
  %8 = fpext float %7 to double
  call void (ptr, ...) @putf(ptr @text, double %8, i32 %1)
  %9 = fptosi double %8 to i32
  %10 = fptoui double %8 to i64
  %11 = sitofp i32 %9 to double
  %12 = uitofp i64 %10 to float
  %13 = fptrunc double %11 to float
  %14 = bitcast i32 %1 to float
  %15 = fcmp une float %12, %13
  %16 = select i1 %15, float %14, float -0.0
  ret float %16
}

define weak void @memory(ptr %0, i32 %1) !pos !{} {
b0:
  %2 = alloca [10 x i32], align 8
  %3 = alloca [3 x i8], align 8
  call void @llvm.memset.p0.i64(ptr align 8 %2, i8 0, i64 40, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 4 %2, i64 40, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %3, ptr %0, i64 3, i1 false)
  br label %b1
b1:
  %4 = phi i32 [ 0, %b0 ], [ %6, %b2 ]
  %5 = getelementptr i32, ptr %2, i32 %4, !extent !{i64 10}
  %6 = load i32, ptr %5, !typed !{}, !extent !{i64 10}
  %7 = icmp ult i32 %6, %1
  br i1 %7, label %b2, label %b4, !likely !{}
b2:
  %8 = getelementptr [7 x i8], ptr @"odd name", i64 0
  %9 = ptrtoint ptr %8 to i64
  %10 = inttoptr i64 %9 to ptr
  store volatile ptr null, ptr %10
  store i32 %6, ptr @scalar, !typed !{}
  %11 = load volatile i1, ptr %0
  br i1 %11, label %b3, label %b1, !unlikely !{}
b3:
  unreachable
b4:
  ret void
}

define i32 @assembly(i32 %0, ptr %1) !pos !{} {
b0:
  call void asm sideeffect "fence", "~{memory}"()
  %2 = call i32 asm "addw $0, $1, ${2:z}", "=r,r,rJ"(i32 %0, i32 0)
  %3 = call { i32, float } asm "sw $3, $2\0Amv $0, $3", "=&r,=f,=*m,r"(ptr elementtype(i32) %1, i32 %2)
  %4 = extractvalue { i32, float } %3, 0
  ret i32 %4
}
