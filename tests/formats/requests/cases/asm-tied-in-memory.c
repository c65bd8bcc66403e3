// check: raw && build && prints '1 2 3 7' run
// check: ir -O2 && build && prints '1 2 3 7' run
// Benchmarks keep a value alive this way. For a struct, clang ties an input that it passes by address.
#include <stdio.h>
struct Triple {
  long a, b, c;
};
int main(void) {
  struct Triple triple = {1, 2, 3};
  long number = 7;
  __asm__ volatile("" : "+r,m"(triple), "+r,m"(number) : : "memory");
  __asm__ volatile("nop" : "+r,m"(triple), "+r,m"(number) : : "memory");
  printf("%ld %ld %ld %ld\n", triple.a, triple.b, triple.c, number);
}
