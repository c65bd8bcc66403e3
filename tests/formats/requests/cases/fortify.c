// check: raw -D_FORTIFY_SOURCE=2 && build && prints fine run 0 8 && for way in 1 2 3 4 5 6 11 12; do prints fine run $way 8 && prints '*buffer overflow detected*' run $way 9 || exit; done
// check: raw -D_FORTIFY_SOURCE=3 && build && for way in 7 8 9 13 14; do prints fine run $way 8 && prints '*buffer overflow detected*' run $way 9 || exit; done
// check: raw -D_FORTIFY_SOURCE=3 && build && prints fine run 10 64
// check: raw -D_FORTIFY_SOURCE=2 && compile && body cannotFail | lacks _chk
#include <stdint.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char global[8], large[64];
static char text[64];
static volatile size_t eight = 8, four = 4;
static void keep(void *p) { __asm__ volatile("" : : "r"(p) : "memory"); }
static inline __attribute__((always_inline)) void fill(char *p, size_t n) { memset(p, 1, n); }
void cannotFail(char *unknown, size_t n) {
  memcpy(unknown, text, n);
  memmove(large, text, 64);
}
__attribute__((noinline)) void withSetjmp(size_t n) {
  static jmp_buf place;
  if (!setjmp(place)) memcpy(global, text, n);
}
static inline __attribute__((always_inline)) void withAlloca(char *p, size_t n) {
  char copy[n];
  keep(copy);
  memcpy(p, copy, n);
}
int main(int count, char **words) {
  size_t n = atoi(words[2]);
  char local[12], variable[eight];
  char *heap = malloc(8), *sized = calloc(four, 2);
  memset(text, 'x', n - 1);
  keep(text);
  switch (atoi(words[1])) {
    case 1: memcpy(global, text, n); break;
    case 2: fill(local + 4, n); break;
    case 3: strcpy(heap, text); break;
    case 4: sprintf(global, "%s", text); break;
    case 5: memmove(count > 5 ? local + 8 : global, text, n); break;
    case 6: strncpy(global, text, n); break;
    case 7: memcpy(variable, text, n); break;
    case 8: memset(sized, 0, n); break;
    case 9: memset(local + four, 0, n); break;
    // An address that has been an integer may be another object's.
    case 10: eight = (uintptr_t)large - (uintptr_t)global, memset((char *)((uintptr_t)global + eight), 0, n); break;
    case 11: withSetjmp(n); break;
    case 12: withAlloca(global, n); break;
    case 13: memcpy(count < 5 ? global : large, text, n); break;
    case 14: { char *either = count < 5 ? malloc(eight) : calloc(99, 1); memcpy(either, text, n), keep(either); } break;
  }
  keep(local), keep(variable), keep(heap), keep(sized);
  puts("fine");
}
