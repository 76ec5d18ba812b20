; The getchar of -std=buaa, which reads CRLF as one newline. It joins a program as getint.ll does.

@stdin = external global ptr

declare i32 @fgetc(ptr)
declare i32 @ungetc(i32, ptr)

define weak i32 @getchar() {
  %stream = load ptr, ptr @stdin
  %byte = call i32 @fgetc(ptr %stream)
  %is_return = icmp eq i32 %byte, 13
  br i1 %is_return, label %look_ahead, label %plain
look_ahead:
  %next = call i32 @fgetc(ptr %stream)
  %is_newline = icmp eq i32 %next, 10
  br i1 %is_newline, label %newline, label %put_back
put_back:
  call i32 @ungetc(i32 %next, ptr %stream)
  br label %plain
plain:
  ret i32 %byte
newline:
  ret i32 10
}
