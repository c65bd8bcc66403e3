; check: build && run | awk '{ exit $1 != $2 }'
; Poison may freeze to any value, but to one.
@format = private constant [9 x i8] c"%d %lld\0A\00"
@most = global i32 2147483647
declare i32 @printf(ptr, ...)
define internal i32 @increment(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}
define i32 @main() {
  %most = load volatile i32, ptr @most
  %poison = call i32 @increment(i32 %most)
  %frozen = freeze i32 %poison
  %wide = sext i32 %frozen to i64
  call i32 (ptr, ...) @printf(ptr @format, i32 %frozen, i64 %wide)
  ret i32 0
}
