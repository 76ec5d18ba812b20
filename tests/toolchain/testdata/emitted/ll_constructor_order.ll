; Constructors and destructors run by priority, and main does not find its globals as they started.
@state = internal global i32 1
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @third, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @second, ptr null },
  { i32, ptr, ptr } { i32 0, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @last, ptr null }]
@llvm.used = appending global [1 x ptr] [ptr @state], section "llvm.metadata"
declare void @putint(i32)

define internal void @append(i32 %digit) {
  %old = load i32, ptr @state
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr @state
  ret void
}

define internal void @first() section ".text.startup" { call void @append(i32 2) ret void }
define internal void @second() { call void @append(i32 3) ret void }
define internal void @third() { call void @append(i32 4) ret void }

define internal void @last() {
  %state = load i32, ptr @state
  call void @putint(i32 %state)
  ret void
}

define i32 @main() {
  call void @append(i32 5)
  ret i32 0
}
