// check: ir -O2 && build && for way in 1 2 3 4; do prints 'stopped at the guard' run $way || exit; done && prints 'returned' run 0
// No flag asks for probes, and no frame may jump the guard.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
enum { K = 1024 };
static char *memory;  // a neighbour, a guard of one page, a stack
static volatile size_t size = 256 * K;
__attribute__((noinline)) void touch(char *p) { memset(p, 'X', 64); __asm__ volatile("" : : "r"(p) : "memory"); }
static void fitting(void) { char frame[40 * K], more[size / 64]; touch(frame), touch(more); }
static void large(void) { char frame[256 * K]; touch(frame); }
static void variable(void) { char frame[size]; touch(frame); }
static void aligned(void) { _Alignas(128 * K) char frame[128 * K]; touch(frame); }
static void piecemeal(void) {
  char *last = 0;
  for (int i = 0; i < 100; i++) __asm__ volatile("" : : "r"(last = __builtin_alloca(size / 128)));
  touch(last);
}
static void stopped(int signal) {
  const char *verdict = memchr(memory, 'X', 380 * K) ? "neighbour overwritten\n" : "stopped at the guard\n";
  _exit(write(1, verdict, strlen(verdict)) < 0);
}
int main(int count, char **words) {
  static ucontext_t back, to;
  static char spare[64 * K];
  static void (*ways[])(void) = {fitting, large, variable, aligned, piecemeal};
  memory = mmap(0, 448 * K, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + 380 * K, 4 * K, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = stopped, .sa_flags = SA_ONSTACK}, 0);
  getcontext(&to);
  to.uc_stack.ss_sp = memory + 384 * K, to.uc_stack.ss_size = 64 * K, to.uc_link = &back;
  makecontext(&to, ways[atoi(words[1])], 0);
  swapcontext(&back, &to);
  puts("returned");
}
