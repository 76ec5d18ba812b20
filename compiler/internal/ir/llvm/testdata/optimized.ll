; What clang emits once it has optimized.
; output: 10 10 20 30 30 -2147450880 1 -1 33554433 3 200 0 -1 1074003968 -1077936128 0 878082066 2018915346 4
source_filename = "optimized.c"
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"

$twice = comdat any

@words = internal unnamed_addr global [3 x i32] [i32 1, i32 2, i32 3], align 4, !dbg !0

declare void @putint(i32 noundef signext) local_unnamed_addr #0
declare !dbg !0 void @putch(i32 noundef signext)

define internal fastcc void @show(i32 noundef signext range(i32 -5, 5) %x) unnamed_addr #0 !dbg !0 {
    #dbg_value(i32 %x, !0, !DIExpression(), !0)
  tail call void @putint(i32 noundef signext %x) #0, !dbg !0
  tail call void @putch(i32 32)
  ret void
}

define linkonce_odr zeroext i8 @twice(i8 zeroext %x) comdat {
  %y = shl nuw i8 %x, 1
  ret i8 %y
}

define void @choose(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 0, label %low
    i32 1, label %low
    i32 3, label %join
    i32 2, label %middle
  ], !prof !0
low:
  %ten = phi i32 [ 10, %entry ], [ 10, %entry ]
  switch i32 %x, label %join []
middle:
  br label %join
join:
  %r = phi i32 [ 30, %entry ], [ %ten, %low ], [ 30, %entry ], [ 20, %middle ]
  call fastcc void @show(i32 %r)
  ret void
}

define i32 @main() {
  call void @choose(i32 0)
  call void @choose(i32 1)
  call void @choose(i32 2)
  call void @choose(i32 3)
  call void @choose(i32 4)

  ; The closed form of a sum, in 33 bits.
  %n = zext nneg i32 65536 to i33
  %m = zext i32 -2147418111 to i33
  %product = mul i33 %n, %m
  %half = lshr i33 %product, 1
  %sum = trunc i33 %half to i32
  call fastcc void @show(i32 %sum)
  %narrow = trunc i32 13 to i3
  %quotient = udiv i3 %narrow, 3
  %one = zext i3 %quotient to i32
  call fastcc void @show(i32 %one)
  %signed = sdiv exact i3 %narrow, 3
  %minus = sext i3 %signed to i32
  call fastcc void @show(i32 %minus)

  ; Two words at once, with the alignment of one.
  %middle = getelementptr inbounds i8, ptr @words, i64 1
  store i64 12884901890, ptr getelementptr inbounds (i8, ptr @words, i64 4), align 4, !tbaa !0
  %unaligned = load i32, ptr %middle, align 1
  %marked = or disjoint i32 %unaligned, 1
  call fastcc void @show(i32 %marked)
  %both = load i64, ptr getelementptr inbounds (i8, ptr @words, i64 4), align 4
  %upper = lshr i64 %both, 32
  %three = trunc nuw i64 %upper to i32
  call fastcc void @show(i32 %three)

  %byte = call zeroext i8 @twice(i8 zeroext 100)
  %frozen = freeze i8 %byte
  %wide = zext i8 %frozen to i32
  call fastcc void @show(i32 %wide)
  %floor = call i32 @llvm.usub.sat.i32(i32 3, i32 5)
  call fastcc void @show(i32 %floor)
  %ceiling = call i32 @llvm.uadd.sat.i32(i32 -3, i32 5)
  call fastcc void @show(i32 %ceiling)

  %slot = alloca float, align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %slot) #0
  %fused = call nsz float @llvm.fmuladd.f32(float 1.250000e+00, float 0x3FF4000000000000, float 5.000000e-01)
  %fusedBits = bitcast float %fused to i32
  call fastcc void @show(i32 %fusedBits)
  %rest = frem float -7.5, 2.0
  %restBits = bitcast float %rest to i32
  call fastcc void @show(i32 %restBits)
  %none = frem double 0x7FE0000000000000, 0.25
  %noneInt = fptosi double %none to i32
  call fastcc void @show(i32 %noneInt)

  %left = call i32 @llvm.fshl.i32(i32 305419896, i32 305419896, i32 40)
  call fastcc void @show(i32 %left)
  %right = call i32 @llvm.fshr.i32(i32 305419896, i32 2018915346, i32 0)
  call fastcc void @show(i32 %right)
  %likely = call i32 @llvm.expect.i32(i32 4, i32 1)
  call fastcc void @show(i32 %likely)
  ret i32 0
}

attributes #0 = { nounwind memory(argmem: readwrite) uwtable "target-cpu"="generic-rv64" }

!llvm.ident = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, flags: "a ) b", spFlags: DISPFlagDefinition | DISPFlagOptimized)
