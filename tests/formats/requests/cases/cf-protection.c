// targets: x86_64
// check: ir -O1 -fcf-protection=full && build && prints 27 run && elf -n | has 'IBT, SHSTK'
// check: ir -O1 -fcf-protection=full && compile && body choose | has endbr64 && body thrice | has endbr64 && body exempt | lacks endbr64
// check: ir -O1 -fcf-protection=branch && compile && body main | grep -A1 'call.*setjmp' | has endbr64
// check: ir -O1 -fcf-protection=branch && compile && { body choose | has notrack || (($(body choose | grep -c endbr64) > 6)); }
// check: ir -O1 -fcf-protection=return && compile && elf -n | has 'feature: SHSTK' && lacks endbr64 <x.s
#include <setjmp.h>
#include <stdio.h>
static volatile int sink;
static int thrice(int x) { return 3 * x; }
static int (*volatile function)(int) = thrice;
__attribute__((nocf_check)) int exempt(void) { return 1; }
__attribute__((noinline)) int choose(int x) {
  switch (x) {
    case 0: sink = 1; return 2;
    case 1: sink = 9; return function(sink);
    case 2: sink ^= 7; return 4;
    case 3: sink += 2; break;
    case 4: sink -= 1; return 8;
    case 5: sink *= 3; break;
    case 6: sink |= 64; return 1;
  }
  return 0;
}
int main(int count, char **words) {
  static jmp_buf place;
  if (!setjmp(place)) longjmp(place, 1);
  printf("%d\n", choose(count));
}
