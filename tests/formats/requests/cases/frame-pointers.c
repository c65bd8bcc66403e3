// check: ir -O1 -fno-omit-frame-pointer && build -DWALKER -funwind-tables -fno-omit-frame-pointer $F && prints '4 of 4' run
// check: ir -O1 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer && compile && body leaf | has 'rbp|x29|s0'
// check: ir -O1 -fno-omit-frame-pointer -momit-leaf-frame-pointer && compile && body leaf | lacks 'rbp|x29|s0'
// A profiler's walk of the frame records has to find what the unwinder finds.
int walk(void *p);
#ifdef WALKER
#include <execinfo.h>
#include <stdio.h>
int walk(void *p) {
  void *unwound[8], **frame = __builtin_frame_address(0);
  int count = backtrace(unwound, 5) - 1, same = 0;
  for (int i = 1; i <= count; i++) {
#ifdef __riscv
    frame -= 2;
#endif
    same += frame[1] == unwound[i];
    if (i < count) frame = frame[0];
  }
  return printf("%d of %d\n", same, count);
}
#else
static volatile long v = 3;
int leaf(int x) { return x + 1; }
__attribute__((noinline)) long crowded(void) {
  long a = v, b = v, c = v, d = v, e = v, f = v, g = v, h = v, i = v, j = v, k = v, l = v, m = v;
  walk(0);
  v = a, v = b, v = c, v = d, v = e, v = f, v = g, v = h, v = i, v = j, v = k, v = l, v = m;
  return a;
}
__attribute__((noinline)) long large(int n) {
  volatile char area[40000];
  if (n == 0) return 0;
  area[n] = 1;
  return crowded() + area[n];
}
__attribute__((noinline)) long variable(int n) {
  _Alignas(64) volatile char aligned[64], area[n];
  area[0] = aligned[0] = 1;
  return large(n) + area[0];
}
int main(int count, char **words) { return variable(count) != 5; }
#endif
