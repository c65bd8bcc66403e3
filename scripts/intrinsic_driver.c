// usage: driver THEIRS.so OURS.so < CASES
//
// Calls the function of each case in both libraries on the same boundary values, and prints a line for the
// case: its name, and then "same", "unusable: WHY" if theirs cannot run, or "wrong: WHY".
//
// A case is a line with the function's name, the count of the result's bytes that are defined, the kind of
// float whose NaNs all count as equal in the result (or -), and a letter for each argument:
//   b h s d   integer lanes of 8 to 64 bits     H S D   float lanes of 16 to 64 bits
//   x         integer lanes of any width        i j     small indices of 32 and 64 bits
//   p u       an aligned or unaligned pointer   c       a value for the floating-point control register
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SlotBytes = 64, MostArguments = 32, MemoryBytes = 512, PoolSize = 512, Trials = 256, Seconds = 20 };

typedef void Wrapper(unsigned char* in, unsigned char* out);
typedef struct {
  _Alignas(64) unsigned char result[SlotBytes];
  unsigned char memory[MemoryBytes];
  unsigned control;
} Outcome;

static _Alignas(64) unsigned char arguments[MostArguments][SlotBytes], memory[MemoryBytes];
static unsigned char pools[128][PoolSize][SlotBytes];
static uint64_t state;
static sigjmp_buf recovery;

static uint64_t draw(void) {  // SplitMix64
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static uint64_t boundaryInteger(unsigned bits) {
  const uint64_t sign = (uint64_t)1 << (bits - 1), power = (uint64_t)1 << draw() % bits;
  switch (draw() % 10) {
    case 0: return draw() % 3 - 1;
    case 1: return sign;
    case 2: return sign - 1;
    case 3: return power + draw() % 3 - 1;
    case 4: return -power + draw() % 3 - 1;
    case 5: return draw() % (bits + 3);  // counts of shifts, and indices
    case 6: return -(draw() % (bits + 3));
    case 7: return draw() % 68;
    default: return draw();
  }
}

static unsigned fractionBitsOf(unsigned bits) { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }

static uint64_t boundaryFloat(unsigned bits) {
  static const int exponents[] = {-25, -24, -15, -14, -2, -1, 0,  0,  1,  2,  7,
                                  15,  16,  22,  23,  30, 31, 32, 52, 62, 63, 64};
  const unsigned fractionBits = fractionBitsOf(bits);
  const uint64_t one = (uint64_t)1 << fractionBits, highest = ((uint64_t)1 << (bits - 1 - fractionBits)) - 1;
  const uint64_t near = highest / 2 + exponents[draw() % (sizeof exponents / sizeof *exponents)];
  const uint64_t biased[] = {0,    highest, highest - 1, draw(), near,
                             near, near,    near,        near,   highest / 2 + draw() % 4};
  const uint64_t fractions[] = {0, 0, 1, one - 1, one / 2, one / 4, draw(), draw()};
  return draw() << (bits - 1) | (biased[draw() % 10] & highest) << fractionBits | fractions[draw() % 8] % one;
}

static unsigned bitsOf(char kind) {
  if (kind == 'x') return 8u << draw() % 4;
  return kind == 'b' ? 8 : strchr("hH", kind) ? 16 : strchr("sSic", kind) ? 32 : 64;
}

static uint64_t boundaryLane(char kind, unsigned bits) {
  if (kind == 'p' || kind == 'u') return (uintptr_t)memory + MemoryBytes / 2 + (kind == 'u' ? 8 : 0);
  if (kind == 'i' || kind == 'j') return draw() % 49 - 24;
  if (kind == 'c') return draw() & 0xffff;
  return strchr("HSD", kind) ? boundaryFloat(bits) : boundaryInteger(bits);
}

static void fillPools(void) {
  for (const char* kind = "bhsdHSDxijpuc"; *kind; ++kind)
    for (int entry = 0; entry < PoolSize; ++entry) {
      const unsigned bits = bitsOf(*kind);
      uint64_t lane = 0;
      for (unsigned at = 0; at < SlotBytes; at += bits / 8) {
        if (at == 0 || entry % 8 != 0) lane = boundaryLane(*kind, bits);
        memcpy(&pools[(int)*kind][entry][at], &lane, bits / 8);
      }
    }
}

// Gives the register that controls floating point, without its flags, and puts it back to its default.
static unsigned resetControl(void) {
#ifdef __x86_64__
  const unsigned control = __builtin_ia32_stmxcsr() & ~0x3fu;
  __builtin_ia32_ldmxcsr(0x1f80);
  __builtin_ia32_emms();
  return control;
#else
  return 0;
#endif
}

static void run(Wrapper* wrapper, const unsigned char* initialMemory, Outcome* outcome) {
  memset(outcome->result, 0xa5, SlotBytes);
  if (initialMemory) memcpy(memory, initialMemory, MemoryBytes);
  resetControl();
  wrapper(arguments[0], outcome->result);
  outcome->control = resetControl();
  if (initialMemory) memcpy(outcome->memory, memory, MemoryBytes);
}

static int isNan(const unsigned char* lane, unsigned bits) {
  uint64_t value = 0;
  memcpy(&value, lane, bits / 8);
  const uint64_t magnitude = ((uint64_t)1 << (bits - 1)) - 1;
  return (value & magnitude) > magnitude >> fractionBitsOf(bits) << fractionBitsOf(bits);
}

static int agree(const unsigned char* theirs, const unsigned char* ours, unsigned bytes, char floats) {
  if (memcmp(theirs, ours, bytes) == 0) return 1;
  if (floats == '-') return 0;
  const unsigned bits = bitsOf(floats);
  for (unsigned at = 0; at < bytes; at += bits / 8)
    if (memcmp(theirs + at, ours + at, bits / 8) != 0 &&
        !(isNan(theirs + at, bits) && isNan(ours + at, bits)))
      return 0;
  return 1;
}

// As one number, so the first lane is last.
static void show(const char* label, const unsigned char* bytes, unsigned count) {
  printf(" %s ", label);
  while (count-- > 0) printf(count % 4 == 0 && count > 0 ? "%02x_" : "%02x", bytes[count]);
}

static void compare(Wrapper* theirs, Wrapper* ours, unsigned bytes, char floats, const char* kinds) {
  static volatile int isOurTurn;
  const int caught = sigsetjmp(recovery, 1);
  if (caught != 0) {
    resetControl();
    printf("%s: %s", isOurTurn ? "wrong" : "unusable", strsignal(caught));
    return;
  }
  alarm(Seconds);
  state = 1;
  for (int trial = 0; trial < Trials; ++trial) {
    for (int index = 0; kinds[index]; ++index) {
      memcpy(arguments[index], pools[(int)kinds[index]][draw() % PoolSize], SlotBytes);
      if (index > 0 && kinds[index] == kinds[index - 1] && trial % 8 == 7)
        memcpy(arguments[index], arguments[index - 1], trial % 16 == 7 ? SlotBytes : 8);
    }
    const unsigned char* initialMemory = strpbrk(kinds, "pu") ? pools['x'][draw() % (PoolSize / 2)] : NULL;
    static Outcome expected, got;
    isOurTurn = 0;
    run(theirs, initialMemory, &expected);
    isOurTurn = 1;
    run(ours, initialMemory, &got);
    if (!agree(expected.result, got.result, bytes, floats)) {
      unsigned shown = bytes;
      while (shown > 1 && expected.result[shown - 1] == 0xa5 && got.result[shown - 1] == 0xa5) --shown;
      printf("wrong:");
      show("gives", got.result, shown);
      show("instead of", expected.result, shown);
      for (int index = 0; kinds[index]; ++index)
        show(index ? "and" : "for", arguments[index], shown > 16 ? 32 : 16);
      return;
    }
    if (expected.control != got.control ||
        (initialMemory && memcmp(expected.memory, got.memory, MemoryBytes) != 0)) {
      printf("wrong: %s differs", expected.control != got.control ? "the control register" : "memory");
      return;
    }
  }
  printf("same");
}

static void recover(int number) { siglongjmp(recovery, number); }

int main(int count, char** words) {
  void* theirs = count == 3 ? dlopen(words[1], RTLD_LAZY) : NULL;
  void* ours = theirs ? dlopen(words[2], RTLD_LAZY) : NULL;
  if (!ours) {
    fprintf(stderr, "%s\n", count == 3 ? dlerror() : "usage: driver THEIRS.so OURS.so < CASES");
    return 2;
  }
  static char signalStack[1 << 17];
  sigaltstack(&(stack_t){.ss_sp = signalStack, .ss_size = sizeof signalStack}, NULL);
  const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGALRM};
  for (unsigned index = 0; index < sizeof signals / sizeof *signals; ++index)
    sigaction(signals[index], &(struct sigaction){.sa_handler = recover, .sa_flags = SA_ONSTACK}, NULL);
  fillPools();
  char line[256], name[128], floats;
  while (fgets(line, sizeof line, stdin)) {
    char kinds[MostArguments + 1] = "";
    unsigned bytes;
    if (sscanf(line, "%127s %u %c %32s", name, &bytes, &floats, kinds) < 3) return 2;
    printf("%s ", name);
    compare((Wrapper*)dlsym(theirs, name), (Wrapper*)dlsym(ours, name), bytes, floats, kinds);
    printf("\n");
    fflush(stdout);
  }
  return 0;
}
