; check: echo 'void f(_Bool, long); int wrong; void see(long z, long s) { wrong = (int)z != s || z >> 32; } int main() { f(0, 0x123456789abc); return wrong; }' >main.c && build main.c && run
; Both extensions see one value, although it comes from a slot that was never written.
declare void @see(i64, i64)
define void @f(i1 zeroext %c, ptr %p) {
  %slot = alloca i32
  br i1 %c, label %set, label %join
set:
  %read = load volatile i32, ptr %p
  store i32 %read, ptr %slot
  br label %join
join:
  %value = load i32, ptr %slot
  %frozen = freeze i32 %value
  %zeros = zext i32 %frozen to i64
  %sign = sext i32 %frozen to i64
  call void @see(i64 %zeros, i64 %sign)
  ret void
}
