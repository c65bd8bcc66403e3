// __builtin_longjmp comes back through several frames. clang has it only for this target.
// targets: x86_64
// check: ir && build && prints '1 2 3 done 42' run
// check: ir -O2 && build && prints '1 2 3 done 42' run
#include <stdio.h>

static void* buffer[5];

__attribute__((noinline)) static void descend(int depth) {
  if (depth == 0) __builtin_longjmp(buffer, 1);
  descend(depth - 1);
  puts("not reached");
}

int main(int count, char** arguments) {
  const int kept = 41 + count;
  volatile int round = 0;
  if (__builtin_setjmp(buffer)) printf("%d ", round);
  if (round < 3) descend(++round);
  printf("done %d\n", kept);
}
