// Two reads of the cycle counter stay apart, and it advances between them.
// check: ir -O2 && build && prints 1 run
#include <stdio.h>
#include <unistd.h>

int main(void) {
  const unsigned long before = __builtin_readcyclecounter();
  usleep(1000);
  printf("%d\n", __builtin_readcyclecounter() > before);
}
