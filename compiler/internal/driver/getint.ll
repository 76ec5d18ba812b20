; The getint of -std=buaa. It is a part of the program and calls only the C library,
; so that it works with any runtime. A program's own definition wins.

@stdin = external global ptr
@getint.format = private constant [3 x i8] c"%d\00"

declare i32 @scanf(ptr, ...)
declare i32 @fgetc(ptr)
declare i32 @ungetc(i32, ptr)

define weak i32 @getint() {
  %number = alloca i32
  store i32 0, ptr %number
  call i32 (ptr, ...) @scanf(ptr @getint.format, ptr %number)
  call i1 @getint.line_end()
  %result = load i32, ptr %number
  ret i32 %result
}

; Takes the rest of the line if that is blank, and otherwise nothing. It returns whether it took it.
define private i1 @getint.line_end() {
  %stream = load ptr, ptr @stdin
  %byte = call i32 @fgetc(ptr %stream)
  switch i32 %byte, label %put_back [ i32 10, label %taken  i32 9, label %blank  i32 13, label %blank  i32 32, label %blank ]
blank:
  %ends = call i1 @getint.line_end()
  br i1 %ends, label %taken, label %put_back
put_back:
  call i32 @ungetc(i32 %byte, ptr %stream)
  ret i1 false
taken:
  ret i1 true
}
