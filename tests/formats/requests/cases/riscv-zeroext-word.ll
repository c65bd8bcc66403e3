; targets: riscv64
; check: echo 'long give(void), pass(void); long take(long x) { return x; } int main() { return give() != 0xffffffff || pass() != 0xfffffffe; }' >main.c && build main.c && run
; Unlike C's unsigned int, a zeroext i32 has zeros above it.
declare i64 @take(i32 zeroext)
define zeroext i32 @give() {
  ret i32 -1
}
define i64 @pass() {
  %result = call i64 @take(i32 zeroext -2)
  ret i64 %result
}
