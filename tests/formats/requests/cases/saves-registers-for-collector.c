// check: raw && build "$(gcc_part -c -o main.o && echo main.o)" && prints 1 run
// A value that a caller keeps only in a register has to be on the stack after __builtin_unwind_init.
#include <stdio.h>

int spillAndScan(unsigned long* top);
int scan(unsigned long* top);

#ifdef THEIRS
#if defined __x86_64__
register unsigned long kept __asm__("r14");
#elif defined __aarch64__
register unsigned long kept __asm__("x27");
#else
register unsigned long kept __asm__("s9");
#endif
static volatile unsigned long inverse = 0x123456789abcdef;

int scan(unsigned long* top) {
  for (unsigned long* word = __builtin_frame_address(0); word < top; word++) {
    if (~*word == inverse) return 1;
  }
  return 0;
}

int main(void) {
  const unsigned long original = kept;
  kept = ~inverse;
  printf("%d", spillAndScan(__builtin_frame_address(0)));
  kept = original;
}
#else
int spillAndScan(unsigned long* top) {
  __builtin_unwind_init();
  volatile int found = scan(top);
  return found;
}
#endif
