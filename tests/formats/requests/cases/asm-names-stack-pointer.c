// check: raw && build && prints '1 1 1' run
// check: ir -O2 && build && prints '1 1 1' run
// check: raw -DSWITCHES && prints '*would change a register*' compile
// check: ir -O2 -DRESTORES && prints '*would change a register*' compile
#include <stdio.h>

#if defined __x86_64__
#define SP "rsp"
#define COPY "mov %1, %0"
#elif defined __aarch64__
#define SP "sp"
#define COPY "mov %0, %1"
#else
#define SP "sp"
#define COPY "mv %0, %1"
#endif

register unsigned long stackPointer __asm__(SP);

static int isNear(unsigned long address, void* local) { return (unsigned long)local - address < 4096; }

int main(int count, char** words) {
  unsigned long first, second;
  __asm__ volatile(COPY : "=r"(first), "+r"(stackPointer) : "r"(words[count - 1]));
  __asm__ volatile(COPY : "=r"(second) : "r"(stackPointer));
#ifdef SWITCHES
  register void* other __asm__(SP) = words;
  __asm__ volatile("nop" : : "r"(other));
#endif
#ifdef RESTORES
  stackPointer = ({ unsigned long saved = stackPointer; __asm__ volatile("nop"); saved; });
#endif
  printf("%d %d %d", isNear(first, &first), isNear(second, &second), first == stackPointer);
}
