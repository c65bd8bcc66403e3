// targets: aarch64 riscv64
// check: clang-19 --target="$T-linux-gnu" -w -O2 -c "$F" -o x.o && $CC x.o && run >expected && ir -O2 && build && run | cmp - expected
// Text that reads more of a register than its operand fills finds there what LLVM's load would leave.
#include <stdio.h>
#ifdef __aarch64__
#define MOVE "mov %x0, %x1"
#else
#define MOVE "mv %0, %1"
#endif
volatile unsigned word = 0x80000000U;
volatile unsigned short half = 0x8000;
int main(void) {
  unsigned long a, b;
  __asm__(MOVE : "=r"(a) : "r"(word));
  __asm__(MOVE : "=r"(b) : "r"(half));
  printf("%lx %lx\n", a, b);
}
