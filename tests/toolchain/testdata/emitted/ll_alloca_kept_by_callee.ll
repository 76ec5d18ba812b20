; Each run of an alloca gives new memory, however its address comes to be kept.
@first = global ptr null
declare void @putint(i32)

define void @remember(ptr %p) {
  %p.addr = alloca ptr
  store ptr %p, ptr %p.addr
  %q = load ptr, ptr %p.addr
  %known = load ptr, ptr @first
  %none = icmp eq ptr %known, null
  %chosen = select i1 %none, ptr %q, ptr %known
  store ptr %chosen, ptr @first
  ret void
}

define void @forward(ptr %p) {
  call void @remember(ptr %p)
  ret void
}

define ptr @same(ptr %p) {
  ret ptr %p
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %earlier = phi ptr [ null, %entry ], [ %returned, %loop ]
  %earlierBits = phi i64 [ 0, %entry ], [ %bits, %loop ]
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  store i32 %i, ptr %a
  store i32 %i, ptr %b
  store i32 %i, ptr %c
  call void @forward(ptr %a)
  %returned = call ptr @same(ptr %b)
  %bits = ptrtoint ptr %c to i64
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 5
  br i1 %more, label %loop, label %end
end:
  %pa = load ptr, ptr @first
  %x = load i32, ptr %pa
  call void @putint(i32 %x)
  %y = load i32, ptr %earlier
  call void @putint(i32 %y)
  %pc = inttoptr i64 %earlierBits to ptr
  %z = load i32, ptr %pc
  call void @putint(i32 %z)
  ret i32 0
}
