/* What both JITs build, and the loop that times them. It prints a checksum, the microseconds of CPU time for
 * each function, and the peak memory in KiB after a hundredth of the functions and after all.
 *
 * long f(long x, long n) {
 *   do x = STEP_COUNT operations on x, n and the seed; while (--n != 0);
 *   return x;
 * }
 * With the two jumps, the subtraction, the comparison and the return, that is 50 instructions. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { STEP_COUNT = 45 };
enum Operation { ADD, MUL, XOR, SUB, AND, OR };
typedef int64_t (*Function)(int64_t, int64_t);

/* Values 0 to 2 are the seed, n and x. Step i makes value i + 3, from the one before it and this one. */
static int second_operand(int step) { return step * 7 % (step + 2); }
static enum Operation operation_of(int step) { return step < 3 ? ADD : (enum Operation)(step % 11 % 6); }

static void start(void);
static Function compile(int64_t seed);
static void discard(void);

static long peak_kibibytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char** argv) {
  const long count = argc > 1 ? atol(argv[1]) : 1000;
  start();
  compile(0);
  discard();
  uint64_t checksum = 0;
  long early_peak = 0;
  const clock_t begin = clock();
  for (long i = 0; i < count; i++) {
    checksum = checksum * 31 + (uint64_t)compile(i + 1)(i, 3);
    discard();
    if (i == count / 100) early_peak = peak_kibibytes();
  }
  const double microseconds = (double)(clock() - begin) * 1e6 / CLOCKS_PER_SEC / (double)count;
  printf("%llu %f %ld %ld\n", (unsigned long long)checksum, microseconds, early_peak, peak_kibibytes());
  return 0;
}
