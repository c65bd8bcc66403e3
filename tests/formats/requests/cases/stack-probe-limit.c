// targets: x86_64
// check: ir -O2 -DOURS && build -mno-red-zone $F && prints 'within bounds' run
// A signal may come at any instruction, so a probe must not take the stack pointer beyond what was asked for.
#ifdef OURS
void variable(long n) { __asm__ volatile("" : : "r"(__builtin_alloca(n)) : "memory"); }
void fixed(long n) { char frame[4200]; __asm__ volatile("" : : "r"(frame) : "memory"); }
#else
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
void variable(long), fixed(long);
static volatile unsigned long lowest;
static void step(int signal, siginfo_t *info, void *context) {
  unsigned long stack = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
  if (stack < lowest) lowest = stack;
}
static int fits(void (*function)(long), long size) {
  unsigned long top = lowest = (unsigned long)__builtin_frame_address(0);
  __asm__ volatile("pushfq; orq $0x100, (%%rsp); popfq" : : : "memory");
  function(size);
  __asm__ volatile("pushfq; andq $~0x100, (%%rsp); popfq" : : : "memory");
  return top - lowest >= size && top - lowest < size + 256;
}
int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, 0);
  puts(fits(variable, 16) && fits(variable, 9000) && fits(fixed, 4200) ? "within bounds" : "beyond");
}
#endif
