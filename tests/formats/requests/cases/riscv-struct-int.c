// check: ir -O2 -DCALLEE && build $F -O2 && prints 5 run
// The psABI of riscv64 does not extend an int that travels beside a float.
#include <stdio.h>
struct s { float f; int i; };
#ifdef CALLEE
long widen(struct s v) { return v.i; }
#else
long widen(struct s);
volatile long source = 0x100000005;
int main(void) { printf("%lx\n", widen((struct s){1.0f, (int)source})); }
#endif
