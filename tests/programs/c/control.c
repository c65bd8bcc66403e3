// Computed jumps, switches that become tables, dynamic and over-aligned stack memory, and setjmp.
#include <alloca.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static volatile int three = 3;

static int interpret(const char* code) {
  static void* const handlers[] = {&&stop, &&increment, &&twice};
  static const int distances[] = {0, &&increment - &&stop, &&twice - &&stop};
  int value = 0;
  void* volatile first = &&start;
  goto* first;
start:
  goto* handlers[*code++ - '0'];
increment:
  value++;
  goto*(&&stop + distances[*code++ - '0']);
twice:
  value *= 2;
  goto start;
stop:
  return value;
}

__attribute__((noinline)) const char* nameOf(int n) {
  switch (n) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    default: return "many";
  }
}

// Without giving the arrays back, this would need far more stack than there is.
static long sumArrays(int length) {
  long sum = 0;
  for (int round = 0; round < 2000; round++) {
    volatile char bytes[length * 10000];
    bytes[round] = round;
    sum += bytes[round];
  }
  return sum;
}

static void useStack(void) {
  _Alignas(256) char aligned[40];
  char* volatile address = aligned;
  char* pieces[3];
  for (int i = 0; i < three; i++) snprintf(pieces[i] = alloca(16), 16, "piece %d", i);
  memset(aligned, 'a' + three, 39);
  aligned[39] = 0;
  memcpy(aligned + 1, pieces[1], 7);
  memmove(aligned + 3, aligned, 13);
  printf("%d %s %s %s\n", (int)((uintptr_t)address % 256), aligned, pieces[0], pieces[2]);
}

static jmp_buf resume;
__attribute__((noinline)) static void leave(int code) { longjmp(resume, code); }

int main(void) {
  printf("%d %ld\n", interpret("11212210"), sumArrays(three));
  for (int i = 0; i < 2 * three; i++) puts(nameOf(i));
  useStack();
  volatile int rounds = 0;
  const int kept = three * 7;
  if (setjmp(resume) < 3) leave(++rounds);
  printf("%d %d\n", rounds, kept);
  __asm__ volatile("" ::: "memory");
  if (__builtin_expect(three != 3, 0)) __builtin_trap();
}
