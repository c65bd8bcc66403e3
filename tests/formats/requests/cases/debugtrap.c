// check: ir -O2 && build && prints 'continued 1' run
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
static volatile int stops;
// Only x86_64 reports the address after the instruction.
static void resume(int signal, siginfo_t *info, void *context) {
  mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
  stops++;
#ifdef __aarch64__
  state->pc += 4;
#elif defined __riscv
  state->__gregs[0] += (*(unsigned char *)state->__gregs[0] & 3) == 3 ? 4 : 2;
#endif
}
int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = resume, .sa_flags = SA_SIGINFO}, 0);
  __builtin_debugtrap();
  printf("continued %d\n", stops);
}
