// targets: x86_64
// check: ir -O1 -mstackrealign && build -DCALLER $F && prints '0 0 28' run
// check: ir -O1 -mstack-alignment=8 && build -DCALLER $F && prints '0 0 28' run
// check: ir -O1 '-DATTRIBUTE=__attribute__((force_align_arg_pointer))' && build -DCALLER $F && prints '0 0 28' run
#include <stdio.h>
#ifdef CALLER
long misalignment(void) { return (long)__builtin_frame_address(0) % 16; }
void misaligned(void);
__asm__("misaligned: push $7; push $7; mov $1,%edi; mov $2,%esi; mov $3,%edx; mov $4,%ecx; mov $5,%r8d; mov $6,%r9d; call callee; add $16,%rsp; ret");
int main(void) { misaligned(); }
#else
long misalignment(void);
#ifdef ATTRIBUTE
ATTRIBUTE
#endif
void callee(long a, long b, long c, long d, long e, long f, long g) {
  _Alignas(16) char local[16];
  volatile long address = (long)local;
  printf("%ld %ld %ld\n", address % 16, misalignment(), a + b + c + d + e + f + g);
}
#endif
