; check: build && exits 7 run
; Only the call says that it returns twice. The slot has to hold what was stored after the first return.
@place = global [128 x i64] zeroinitializer, align 16
@saver = global ptr @_setjmp
declare void @longjmp(ptr, i32)
declare i32 @_setjmp(ptr)
define i32 @main() {
  %count = alloca i32
  store i32 1, ptr %count
  %save = load volatile ptr, ptr @saver
  %again = call i32 %save(ptr @place) returns_twice
  %isFirst = icmp eq i32 %again, 0
  br i1 %isFirst, label %first, label %second
first:
  store i32 7, ptr %count
  call void @longjmp(ptr @place, i32 1)
  unreachable
second:
  %result = load i32, ptr %count
  ret i32 %result
}
