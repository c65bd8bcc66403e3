// check: raw && usm-ssa $O -c x.ll --function-sections --data-sections && for linker in bfd lld; do $CC x.o $(linking $linker) && prints '1 2 3 0 4' run && readelf -sW a.out | lacks unused || exit; done
// check: raw && usm-ssa $O -S x.ll -o x.s --function-sections --data-sections && $CC x.s $(linking bfd) && prints '1 2 3 0 4' run && readelf -sW a.out | lacks unused
// check: raw && usm-ssa $O -c x.ll --function-sections && elf -S >all && has ' .text.main ' <all && lacks ' .data\.' <all
// check: raw && usm-ssa $O -c x.ll --data-sections && elf -S >all && has ' .tdata.own ' <all && has ' .bss.zero ' <all && lacks ' .text\.' <all
#include <stdio.h>
int unusedVariable = 1, unusedZero, zero;
const int unusedConstant = 2;
_Thread_local int unusedOwn = 1, own = 4;
int unusedFunction(int x) {
  switch (x) {
    case 0: return puts("a"); case 1: return unusedVariable; case 2: return unusedZero; case 3: return unusedOwn;
    case 4: return getchar(); case 5: return zero++; case 6: return own--;
  }
  return 0;
}
// The names of their sections are near those that mean something else.
int writable __asm__("rel.ro") = 5;
const volatile char cst8[3] = {2};
volatile double half = 0.5;
int main(void) {
  *(volatile int*)&writable = 1;
  printf("%d %d %d %d %d\n", *(volatile int*)&writable, cst8[0], (int)(half * 6.25), zero, own);
}
