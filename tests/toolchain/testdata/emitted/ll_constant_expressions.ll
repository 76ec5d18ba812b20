; Constant expressions with typed pointers, as LLVM 14 has them.
@a = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@sum = global i32 add (i32 mul (i32 6, i32 7), i32 zext (i1 icmp slt (i32 1, i32 2) to i32))
@real = global float fadd (float sitofp (i32 3 to float), float fptrunc (double 0.1 to float))
@third = global i32* inttoptr (i64 add (i64 ptrtoint ([4 x i32]* @a to i64), i64 8) to i32*)
@span = global i64 sub (i64 ptrtoint (i32* getelementptr ([4 x i32], [4 x i32]* @a, i32 0, i32 3) to i64), i64 ptrtoint ([4 x i32]* @a to i64))
@size = global i32 ptrtoint ({ i8, i32 }* getelementptr ({ i8, i32 }, { i8, i32 }* null, i32 1) to i32)
@aligned = global i8 0, align 4096
declare extern_weak i32 @absent()
declare void @putint(i32)
declare void @putfloat(float)
declare void @putarray(i32, i32*)

define i32 @main() {
entry:
  call void @putarray(i32 1, i32* @sum)
  call void @putarray(i32 1, i32* @size)
  call void @putarray(i32 1, i32* bitcast (i64* @span to i32*))
  %p = load i32*, i32** @third
  call void @putarray(i32 1, i32* %p)
  %f = load float, float* @real
  call void @putfloat(float %f)
  call void bitcast (void (i32)* @putint to void (i64)*)(i64 select (i1 fcmp olt (float 1.0, float 2.0), i64 5, i64 6))
  br i1 icmp ne (i32 ()* @absent, i32 ()* null), label %present, label %end
present:
  %x = call i32 @absent()
  br label %end
end:
  %r = phi i32 [ %x, %present ], [ or (i32 and (i32 ptrtoint (i8* @aligned to i32), i32 4095), i32 3), %entry ]
  ret i32 %r
}
