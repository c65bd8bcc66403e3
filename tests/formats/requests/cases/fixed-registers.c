// targets: aarch64 riscv64
// check: ir -O2 -ffixed-x20 -ffixed-x7 && prints '*reserving*not supported*' compile || [[ $T == riscv64 ]]
// check: ir -O2 -ffixed-x20 -ffixed-x28 && build && prints 1650 run && lacks '\b(s4|t3|[wx]20|[wx]28)\b' <x.s
// check: ir -O2 && compile && has '\b(s4|t3|[wx]20|[wx]28)\b' <x.s
#include <stdio.h>
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29)
static volatile long source = 11;
#define READ(n) long v##n = source;
#define ADD(n) source = v##n, sum += source * 5;
__attribute__((noinline)) long eight(long a, long b, long c, long d, long e, long f, long g, long h) { return source = h; }
int main(void) {
  long sum = 0;
  EACH(READ)
  eight(1, 2, 3, 4, 5, 6, 7, v0);
  EACH(ADD)
  printf("%ld\n", sum);
}
