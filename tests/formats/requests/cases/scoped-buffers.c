// check: ir -O2 && build && prints 'ok *' run && [[ $O == -O0 || $(run) == 'ok small' ]]
// check: raw -fstack-protector-strong && build && prints 'ok *' run && [[ $O == -O0 || $(run) == 'ok small' ]]
// Buffers of separate scopes share memory. Those that are live together, also round a loop, do not.
#include <stdio.h>
#include <string.h>
static char *lowest;
static int wrong;
__attribute__((noinline)) void fill(char *p, int size, int byte) { memset(p, byte, size), lowest = p; }
__attribute__((noinline)) void check(char *p, int size, int byte) { while (size--) wrong |= p[size] != byte; }
#define CASE(n) case n: { _Alignas(n % 3 ? 8 : 64) char b[4000 + n]; fill(b, sizeof b, n); check(b, sizeof b, n); wrong |= (long)b % (n % 3 ? 8 : 64) != 0; break; }
__attribute__((noinline)) void walk(int depth) {
  char outer[100];
  fill(outer, sizeof outer, 77);
  for (int i = 0; i < 3; i++) {
    char round[100];
    fill(round, sizeof round, 78);
    switch ((depth + i) & 7) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) }
    check(round, sizeof round, 78);
  }
  if (depth) walk(depth - 1);
  check(outer, sizeof outer, 77);
}
int main(void) {
  char top;
  walk(9);
  printf("%s %s\n", wrong ? "wrong" : "ok", &top - lowest < 10 * 5000 ? "small" : "large");
}
