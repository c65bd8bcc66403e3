/* Runs the trials of a generated program, and prints a line for each fault. */
#include "runtime.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* guard.TARGET.s knows this layout. A guard stands in for `callee`: it leaves the arguments and the stack
   as they are, and calls it with `patterns` in the callee-saved registers. */
enum { registerLimit = 32 };
struct GuardState {
  void (*callee)(void);
  uint64_t returnAddress, stackBefore, stackAfter;
  uint64_t saved[registerLimit], patterns[registerLimit], found[registerLimit];
} outerState, innerState;

extern const uint64_t guardedRegisterCount;
extern void (*const trials[])(void);
void outerGuard(void);

static int currentSignature;
static const char* direction;
static int faultCount;

static void report(const char* what, long which, uint64_t got, uint64_t wanted) {
  printf("signature %d, %s: %s %ld is %#lx, not %#lx\n", currentSignature, direction, what, which, got,
         wanted);
  fflush(stdout);
  faultCount++;
}

void expect(int position, uint64_t got, uint64_t wanted) {
  if (got != wanted) report("value", position, got, wanted);
}

void expectBytes(int position, const void* got, const void* wanted, size_t size) {
  const uint8_t *a = got, *b = wanted;
  size_t i = 0;
  while (i < size && a[i] == b[i]) i++;
  if (i < size) report("a byte of value", position, a[i], b[i]);
}

void fill(void* place, size_t size, uint64_t seed) {
  for (size_t i = 0; i < size; i++) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    ((uint8_t*)place)[i] = seed >> 56;
  }
}

void scribble(void* place, size_t size) { memset(place, 0xA5, size); }
uint64_t opaque(uint64_t value) { return value; }

union Bits {
  uint64_t word;
  uint32_t half;
  float single;
  double twice;
};
float floatOf(uint64_t bits) { return (union Bits){.word = bits}.single; }
double doubleOf(uint64_t bits) { return (union Bits){.word = bits}.twice; }
uint64_t floatBits(float value) { return (union Bits){.single = value}.half; }
uint64_t doubleBits(double value) { return (union Bits){.twice = value}.word; }

static void arm(struct GuardState* state, void (*callee)(void)) {
  *state = (struct GuardState){callee};
  fill(state->patterns, sizeof state->patterns, (uintptr_t)state + currentSignature);
}

/* A guard that never ran has found nothing, so that is a fault too. */
static void inspect(const struct GuardState* state) {
  if (state->stackBefore % 16 != 0) report("the stack pointer modulo", 16, state->stackBefore % 16, 0);
  if (state->stackAfter != state->stackBefore)
    report("the stack pointer after call", 1, state->stackAfter, state->stackBefore);
  for (uint64_t i = 0; i < guardedRegisterCount; i++) {
    if (state->found[i] != state->patterns[i])
      report("callee-saved register", i, state->found[i], state->patterns[i]);
  }
}

void beginCallOfOurs(int signature, void (*callee)(void)) {
  currentSignature = signature;
  direction = "gcc calls ours";
  arm(&outerState, callee);
}

void endCallOfOurs(void) { inspect(&outerState); }

void runCallOfTheirs(void (*caller)(void)) {
  direction = "ours calls gcc";
  arm(&outerState, caller);
  arm(&innerState, NULL);
  outerGuard();
  inspect(&outerState);
  inspect(&innerState);
}

static void reportCrash(int number) {
  report("the signal of crash", 1, number, 0);
  _Exit(1);
}

int main(void) {
  signal(SIGSEGV, reportCrash);
  signal(SIGBUS, reportCrash);
  int count = 0;
  while (trials[count] != NULL) trials[count++]();
  printf("%d signatures, %d faults\n", count, faultCount);
  return 0;
}
