// Threads that run contention.usm race with threads that do the same with gcc's atomics. Narrow cells share
// their words, so an update that is wrong about its neighbours loses theirs.
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

enum { Rounds = 50001, Threads = 4, Letters = 20 };

_Alignas(4) _Atomic uint8_t counts8[4];
_Alignas(4) _Atomic uint16_t counts16[2];
_Alignas(4) _Atomic uint8_t tokens8[4];
_Atomic uint8_t flips8, lock;
_Atomic uint16_t bits16, highest16;
_Atomic uint32_t count32, tokens32, stamp;
_Atomic uint64_t count64, flips64;
_Atomic float total32;
_Atomic double total64;
_Atomic uint32_t wants[17];
uint64_t guarded, letter;

uint32_t our_round(uint32_t round, uint32_t token);
uint32_t our_claim(void);
uint32_t our_claim_with_fence(void);
uint64_t our_receipt(void);

// A compound assignment to an atomic float would call into libatomic for its exception flags.
#define ADD_FLOAT(type, cell, step)                                                \
  for (type old = cell; !atomic_compare_exchange_weak(&cell, &old, old + step);) { \
  }

static uint32_t their_round(uint32_t round, uint32_t token, uint16_t bit) {
  counts8[0] += 1;
  counts8[1] += 3;
  counts8[2] -= 1;
  counts16[0] += 5;
  counts16[1] += 1;
  count32 -= round;
  count64 += 0x100000001;
  flips8 ^= round;
  flips64 ^= -1;
  assert((atomic_fetch_or(&bits16, bit) & bit) == 0);
  assert((atomic_fetch_and(&bits16, ~bit) & bit) != 0);
  ADD_FLOAT(float, total32, 1)
  ADD_FLOAT(double, total64, -0.5)
  tokens8[2] += 1;
  token = atomic_exchange(&tokens32, atomic_exchange(&tokens8[3], token));
  while (atomic_exchange_explicit(&lock, 1, memory_order_acquire)) sched_yield();
  guarded++;
  atomic_store_explicit(&lock, 0, memory_order_release);
  return token;
}

static void* count(void* index) {
  uint32_t token = 1 << (uintptr_t)index;
  for (uint32_t round = 0; round < Rounds; round++)
    token = index == 0 ? our_round(round, token) : their_round(round, token, 1 << (uintptr_t)index);
  return (void*)(uintptr_t)token;
}

static void race_to_count(void) {
  pthread_t threads[Threads];
  for (uintptr_t i = 0; i < Threads; i++) pthread_create(&threads[i], NULL, count, (void*)i);
  uintptr_t tokens = 0;
  for (int i = 0; i < Threads; i++) {
    void* token;
    pthread_join(threads[i], &token);
    tokens += (uintptr_t)token;
  }
  const uint64_t all = Threads * Rounds, theirs = all - Rounds;
  assert(counts8[0] == (uint8_t)theirs && counts8[1] == (uint8_t)(3 * all) && counts8[2] == (uint8_t)-all);
  assert(counts8[3] == 0 && counts16[0] == (uint16_t)(5 * all) && counts16[1] == (uint16_t)all);
  assert(count32 == (uint32_t)-(all * (Rounds - 1) / 2) && count64 == all * 0x100000001);
  assert(flips8 == 0 && flips64 == 0 && bits16 == 0 && highest16 == Rounds - 1);
  assert(total32 == all && total64 == all * -0.5 && guarded == all);
  assert(tokens + tokens8[3] + tokens32 == (1 << Threads) - 1 && tokens8[2] == (uint8_t)theirs);
}

// qemu lets a load-acquire pass an earlier store-release, which the hardware does not. So there, both sides
// need a fence.
static int is_emulated;

// Dekker's rule: of two threads that each set a flag and then read the other's, at most one finds it clear.
static uint32_t their_claim(void) {
  wants[16] = 1;
  if (is_emulated) atomic_thread_fence(memory_order_seq_cst);
  return wants[0];
}

static _Atomic int inside, has_ended;

// Gives whether the other thread stood in the way.
static int try_to_enter(uint32_t (*claim)(void), _Atomic uint32_t* flag) {
  const int is_taken = claim();
  if (!is_taken) {
    assert(inside++ == 0);
    inside--;
  }
  atomic_store_explicit(flag, 0, memory_order_release);
  return is_taken;
}

static void* keep_claiming(void* unused) {
  while (!has_ended) try_to_enter(their_claim, &wants[16]);
  return unused;
}

// A change of outcome shows that both threads are running. With one core that is rare, so there is a limit.
static void race_to_claim(uint32_t (*ours)(void)) {
  pthread_t other;
  has_ended = 0;
  pthread_create(&other, NULL, keep_claiming, NULL);
  for (int round = 0, changes = 0, last = 0; round < 100 * Rounds && changes < Rounds; round++) {
    const int outcome = try_to_enter(ours, &wants[0]);
    changes += outcome != last;
    last = outcome;
  }
  has_ended = 1;
  pthread_join(other, NULL);
}

static void* send_letters(void* unused) {
  for (int i = 1; i <= Letters; i++) {
    while (atomic_load_explicit(&stamp, memory_order_acquire) == 0) sched_yield();
    letter += i;
    atomic_store_explicit(&stamp, 0, memory_order_release);
  }
  return unused;
}

int main(int argc, char** argv) {
  is_emulated = argc < 2 || strcmp(argv[1], "native") != 0;
  race_to_count();
  race_to_claim(our_claim_with_fence);
  if (!is_emulated) race_to_claim(our_claim);
  pthread_t sender;
  pthread_create(&sender, NULL, send_letters, NULL);
  for (uint64_t i = 1; i <= Letters; i++) assert(our_receipt() == i);
  pthread_join(sender, NULL);
}
