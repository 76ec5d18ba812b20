; Line breaks and spaces mean nothing to LLVM.
source_filename="a" $pick=comdat
any @"a b"=global[2x[2x i32]][[2x i32][i32-1,i32 u0xFF],[2x i32][i32 s0xF0,i32 36893488147419103233]]align 16
@late = global %pair zeroinitializer
  , ; a comment
  align 8
@f=global float+1.5e+0 @g = global double 0x4000000000000000 @h = global float 1.
@section = thread_local global i32 4, section ".mine", align 4
%pair = type { i32, %inner } %inner = type <{ i8, i32 }>
declare void@putint(i32)
  nounwind
  #0
declare void @putch(i32) declare void @putfloat(float) declare ptr @llvm.threadlocal.address.p0(ptr)
define void @show(i32) section ".text.show" align 16 {call void@putint(i32%0)call void@putch(i32 32)ret void}
define i32 @pick(i32 %"0", i32) comdat { %2=sub i32%"0",%00 ret i32%2 }
define
i32
@main
(
)
{
  %a = load i32, ptr addrspace(0) @"a b" , ; a comment
    !note !0
  call void @show(i32 %a)
    nounwind
    "key"="value"
  %b=load i32,i32*getelementptr([4x i32],[4x i32]*bitcast([2x[2x i32]]*@"a b"to[4x i32]*),i32 0,i32 1)call void@show(i32%b)
  %c = load i32, ptr getelementptr (i32, ptr @"a\20b", i32 2) call void @show(i32 %c) %d = load i32, ptr getelementptr (i32, ptr @"a b", i32 3)
  call void @show(i32 %d) load float, ptr @f call void @putfloat(float %1) alloca i32 br label %3
; <label>:1
  call i32 @pick(i32 9, i32 2) call void @show(i32 %4) br label %"5"
"5": br label %5
5: br label %-1
-1: br label %"1st.block"
1st.block:
  %p = call ptr @llvm.threadlocal.address.p0(ptr @section) %e = load i32, ptr %p
  ret i32 %e
}
attributes #0={nounwind"a"="b"memory(readwrite,argmem:none)}!0=!{!"}",i32-1}
