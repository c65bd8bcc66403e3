// check: ir -O1 -fno-builtin && build && prints '7 7 0 3 0' run && body memset | lacks 'call|\bbl\b|jal'
// check: ir -O1 -fno-builtin && compile && body copy | lacks 'call|\bbl\b|jal'
// llvm.memset.inline must not call memset, which is this function.
#include <stddef.h>
#include <stdio.h>
void *memset(void *to, int byte, size_t n) {
  char *p = to;
  for (; n >= 131; n -= 131, p += 131) __builtin_memset_inline(p, byte, 131);
  while (n--) *(volatile char *)p++ = byte;
  return to;
}
__attribute__((noinline)) void copy(char *to, const char *from) { __builtin_memcpy_inline(to, from, 1003); }
char area[1100], other[1100];
volatile size_t n = 262;
int main(void) {
  memset(area, 7, n);
  area[1002] = area[1003] = 3;
  copy(other, area);
  printf("%d %d %d %d %d\n", other[0], other[261], other[262], other[1002], other[1003]);
}
