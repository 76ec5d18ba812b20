; A callee that an instruction casts, and the mask by which vectorized code asks whether any lane is true.
declare i32 @getint()
declare void @putint(i32)

define i32 @main() {
  %callee = bitcast i32 ()* @getint to i32 (...)*
  %n = call i32 (...) %callee()
  %lanes = insertelement <4 x i32> <i32 1, i32 2, i32 0, i32 1>, i32 %n, i32 2
  %equal = icmp eq <4 x i32> %lanes, <i32 1, i32 1, i32 1, i32 1>
  %mask = bitcast <4 x i1> %equal to i4
  %signed = sext i4 %mask to i32
  call void @putint(i32 %signed)
  %unsigned = zext i4 %mask to i32
  ret i32 %unsigned
}
