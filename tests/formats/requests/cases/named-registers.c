// check: raw $([[ $T == x86_64 ]] || echo -ffixed-x20) && build && prints '1 1 77' run
// check: clang-19 --target="$T-linux-gnu" $([[ $T == x86_64 ]] || echo -ffixed-x20) -O2 -c -emit-llvm "$F" -o x.bc && prints '1 1 77' usm-ssa "$O" --run x.bc
// Global variables that are registers.
#include <stdio.h>

#if __x86_64__
register unsigned long stack asm("rsp");
static unsigned long kept;
#else
register unsigned long stack asm("sp");
register unsigned long kept asm("x20");
#endif

__attribute__((noinline)) static void set(unsigned long n) { kept = n; }

int main(void) {
  volatile char local = 0;
  const unsigned long before = kept;
  set(77);
  const unsigned long after = kept;
  set(before);
  printf("%d %d %lu\n", stack <= (unsigned long)&local, (unsigned long)&local - stack < 256, after);
}
