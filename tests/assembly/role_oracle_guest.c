// The part of role_oracle.cpp that runs on the target. It reads what is claimed of each instruction from
// standard input, and prints the index and the fault of each whose claims are wrong.
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FirstFloat = 32, Registers = 66, MemoryBytes = 512, Most = 16, Pools = 4, PoolWords = 4096 };
enum { Computed, Address, Moved, LowToHigh };
enum { Copy, Add, Subtract, And, ShiftLeft, Insert16, Compare, Load, Store };

typedef struct {
  _Alignas(32) uint64_t registers[Registers][2];
  uint8_t memory[MemoryBytes];
} State;
typedef struct {
  int64_t reg, reads, writes, use;
} Mention;
typedef struct {
  int64_t kind, size, result, left, right, constant, shift, isInexact, extendsSign;
} Step;

extern void* cases[];
void runCase(State* state, void* code);

static struct {
  int64_t cases, trials, registers, vectorBytes, flags, allFlags;
} job;
static struct {
  int64_t mentions, steps;
} count;
static Mention mentions[Most];
static Step steps[Most];
static uint64_t pools[Pools][PoolWords];
static State present;  // the bits that the trampoline loads
static _Alignas(1024) State live;
static long current;
static sigjmp_buf nextCase;

static uint64_t randomBits(void) {
  static uint64_t seed = 88172645463325252U;
  seed ^= seed << 13;
  seed ^= seed >> 7;
  return seed ^= seed << 17;
}

static void report(const char* what, long number) {
  printf("%ld %s %ld\n", current, what, number);
  siglongjmp(nextCase, 1);
}

static void onSignal(int number) { report("raises signal", number); }

static void readWhole(void* to, size_t size, size_t items) {
  if (items > Most || fread(to, size, items, stdin) != items) exit(2);
}

// The bits of one half of a register that a mask of bytes selects.
static uint64_t bitsOf(uint64_t bytes, int half) {
  uint64_t bits = 0;
  for (int i = 0; i < 8; i++) bits |= (bytes >> (8 * half + i) & 1) * ((uint64_t)0xFF << 8 * i);
  return bits;
}

static void prepare(void) {
  // Any bits, then floats of moderate size, then small values: NaNs and saturation would hide a dependence.
  for (int i = 0; i < PoolWords; i++) {
    pools[0][i] = randomBits();
    pools[1][i] = (randomBits() & 0x80FF80FF80FF80FF) | 0x4000400040004000;
    pools[2][i] = randomBits() & randomBits() & (i % 3 == 0 ? 0x0303030303030303 : 0x0001000700010007);
    pools[3][i] = pools[1][i] | 0xFFFFFFFF00000000;  // the only single-precision numbers that RISC-V sees
  }
  for (int reg = 0; reg < 64; reg++) {
    if ((job.registers >> reg & 1) == 0) continue;
    present.registers[reg][0] = UINT64_MAX;
    present.registers[reg][1] = reg >= FirstFloat && job.vectorBytes > 8 ? UINT64_MAX : 0;
  }
  if (job.flags < Registers) present.registers[job.flags][0] = bitsOf(job.allFlags, 0) & 0x0101010101010101;

  static char stack[1 << 18];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  const int signals[] = {SIGILL, SIGSEGV, SIGBUS, SIGTRAP};
  const struct sigaction action = {.sa_handler = onSignal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  for (int i = 0; i < 4; i++) sigaction(signals[i], &action, NULL);
}

static void randomise(State* state, int trial) {
  const uint64_t* words = pools[trial % Pools] + randomBits() % (PoolWords - sizeof(State) / 8);
  for (int reg = 0; reg < Registers; reg++, words += 2) {
    state->registers[reg][0] = words[0] & present.registers[reg][0];
    state->registers[reg][1] = words[1] & present.registers[reg][1];
  }
  memcpy(state->memory, words, MemoryBytes);
  if (job.flags < Registers) state->registers[job.flags][0] = randomBits() & present.registers[job.flags][0];
}

static void setAddresses(State* state) {
  for (const Mention* mention = mentions; mention < mentions + count.mentions; mention++) {
    if (mention->use != Address) continue;
    state->registers[mention->reg][0] &= ~bitsOf(mention->reads, 0) | 7;
  }
  for (const Step* step = steps; step < steps + count.steps; step++) {
    if (step->kind < Load || step->left < 0) continue;
    state->registers[step->left][0] = (uintptr_t)(live.memory + MemoryBytes / 2);
  }
}

static void run(const State* before, State* after) {
  live = *before;
  runCase(&live, cases[current]);
  *after = live;
}

static void copyBytes(State* to, const State* from, int reg, uint64_t bytes) {
  for (int half = 0; half < 2; half++) {
    to->registers[reg][half] ^= (to->registers[reg][half] ^ from->registers[reg][half]) & bitsOf(bytes, half);
  }
}

// Requires that two outcomes agree in those of `bytes` that are written.
static void compareResults(const State* one, const State* other, uint64_t bytes, const char* fault) {
  for (const Mention* mention = mentions; mention < mentions + count.mentions; mention++) {
    for (int half = 0; half < 2 && mention->writes != 0; half++) {
      const uint64_t difference = one->registers[mention->reg][half] ^ other->registers[mention->reg][half];
      if (difference & bitsOf(mention->writes & bytes, half)) report(fault, mention->reg);
    }
  }
}

static void checkWrites(const State* before, const State* after) {
  static State expected;
  expected = *before;
  for (int i = 0; i < count.mentions; i++) copyBytes(&expected, after, mentions[i].reg, mentions[i].writes);
  if (memcmp(expected.registers, after->registers, sizeof expected.registers) == 0) return;
  int reg = 0;
  while (memcmp(expected.registers[reg], after->registers[reg], 16) == 0) reg++;
  report("changes more of register", reg);
}

static void checkReads(const State* before, const State* after, int trial) {
  static State other;
  randomise(&other, trial < Pools ? trial : 0);
  memcpy(other.memory, before->memory, MemoryBytes);
  for (int i = 0; i < count.mentions; i++) copyBytes(&other, before, mentions[i].reg, mentions[i].reads);
  run(&other, &other);
  compareResults(after, &other, 0xFFFF, "reads more to compute register");
  if (memcmp(after->memory, other.memory, MemoryBytes) != 0) report("reads more to store, in trial", trial);
}

static void checkLowToHigh(const State* before, const State* after) {
  static State other;
  uint64_t low = 0;
  for (int i = 0; i < count.mentions; i++) low |= mentions[i].use == LowToHigh ? mentions[i].reads : 0;
  if (low == 0) return;
  const uint64_t kept = (2U << randomBits() % (low > 0xFF ? 15 : low > 0xF ? 7 : 3)) - 1;
  randomise(&other, 0);
  memcpy(other.memory, before->memory, MemoryBytes);
  for (int i = 0; i < count.mentions; i++) {
    copyBytes(&other, before, mentions[i].reg, mentions[i].use == LowToHigh ? kept : mentions[i].reads);
  }
  run(&other, &other);
  compareResults(after, &other, kept, "moves high bytes down into register");
}

static uint64_t valueOf(const Step* step, uint64_t left, uint64_t right) {
  switch (step->kind) {
    case Add: return left + right + step->constant;
    case Subtract: return left - right;
    case And: return left & step->constant;
    case ShiftLeft: return left << step->constant;
    default: return (left & ~((uint64_t)0xFFFF << step->shift)) | (uint64_t)step->constant << step->shift;
  }
}

static void checkSteps(const State* before, const State* after) {
  static const uint64_t zero[2];
  uint8_t memory[MemoryBytes];
  memcpy(memory, before->memory, MemoryBytes);
  for (const Step* step = steps; step < steps + count.steps; step++) {
    if (step->isInexact && step->kind == Store) memcpy(memory, after->memory, MemoryBytes);
    if (step->isInexact || step->kind == Compare) continue;
    const uint64_t left = step->left < 0 ? 0 : before->registers[step->left][0];
    const uint64_t value = valueOf(step, left, step->right < 0 ? 0 : before->registers[step->right][0]);
    const void* expected = step->kind != Copy ? &value
                           : step->left < 0   ? zero
                                              : before->registers[step->left];
    if (step->kind >= Load) {
      const uint64_t at = left + step->constant - (uintptr_t)live.memory;
      if (at > (uint64_t)(MemoryBytes - step->size)) report("leaves the memory in step", step - steps);
      expected = before->memory + at;
      const void* stored =
          step->right < 0 ? (const void*)(after->memory + at) : before->registers[step->right];
      if (step->kind == Store) memcpy(memory + at, stored, step->size);
    }
    if (step->result >= 0 && memcmp(after->registers[step->result], expected, step->size) != 0) {
      report("has another result than step", step - steps);
    }
    if (step->extendsSign) {
      const int64_t result = after->registers[step->result][0];
      if (result != (int32_t)result) report("does not extend the sign in step", step - steps);
    }
  }
  if (memcmp(memory, after->memory, MemoryBytes) != 0)
    report("stores otherwise than its steps:", count.steps);
}

int main(void) {
  static State before, after;
  readWhole(&job, sizeof job, 1);
  prepare();
  for (current = 0; current < job.cases; current++) {
    readWhole(&count, sizeof count, 1);
    readWhole(mentions, sizeof *mentions, count.mentions);
    readWhole(steps, sizeof *steps, count.steps);
    if (sigsetjmp(nextCase, 0) != 0) continue;
    for (int trial = 0; trial < job.trials; trial++) {
      randomise(&before, trial);
      setAddresses(&before);
      run(&before, &after);
      checkWrites(&before, &after);
      checkSteps(&before, &after);
      checkReads(&before, &after, trial);
      checkLowToHigh(&before, &after);
    }
  }
  return 0;
}
