; Calls that disagree with their callees, in ways that the registers hide.
declare void @putint(i32)
declare i32 @putch(i32)
declare i32 @getint(...)
declare void @_sysy_starttime(i32)
declare void @_sysy_stoptime()
declare i32 @printf(ptr)
@format = constant [8 x i8] c" %d %d \00"

define signext i24 @odd(i24 signext %x, i5 zeroext %y) {
  %wide = zext i5 %y to i24
  %sum = add i24 %x, %wide
  ret i24 %sum
}

define i32 @first(i32 %x, i32 %unused) {
  ret i32 %x
}

define i32 @main() {
  call void @_sysy_starttime()
  %n = call i32 @getint()
  %ignored = call i32 @putint(i32 %n)
  call void @putch(i8 44)
  call void @putint(i64 4294967301)
  %a = call i32 @first(i32 3)
  %b = call i32 @first(i32 4, i32 0, float 1.0)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  %c = call i24 @odd(i24 8388607, i5 31)
  %d = sext i24 %c to i32
  call void @putint(i32 %d)
  call void @_sysy_stoptime(i32 1)
  %low = call i8 @first(i32 513, i32 0)
  %code = zext i8 %low to i32
  ret i32 %code
}
