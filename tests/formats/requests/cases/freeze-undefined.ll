; check: echo 'void f(_Bool, long); int wrong; void see(long z, long s, _Bool less) { wrong = (int)z != s || z >> 32 || less != (s < 0x60000000); } int main() { f(0, 0x123456789abc); return wrong; }' >main.c && build main.c && run
; The extensions and the comparison see one value, although it comes from a slot that was never written.
declare void @see(i64, i64, i1 zeroext)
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
  %less = icmp slt i32 %frozen, 1610612736
  call void @see(i64 %zeros, i64 %sign, i1 zeroext %less)
  ret void
}
