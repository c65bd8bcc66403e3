// check: raw && build -latomic -pthread && prints '40000 40000 80000 2e+04 -7 5 1 0 3' run
// check: ir -O2 && build -latomic -pthread && prints '40000 40000 80000 2e+04 -7 5 1 0 3' run
// Objects of 16 bytes, which some CPUs cannot swap, and misaligned ones. One thread calls libatomic itself.
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

bool librarySwap(unsigned long size, void* object, void* expected, void* desired, int, int) __asm__(
    "__atomic_compare_exchange");

enum { rounds = 20000 };
static unsigned __int128 pair;
static const unsigned __int128 fixed = 3;
static _Alignas(64) struct __attribute__((packed)) {
  char before[61];
  long straddling;
  float sum;
  short least;
} odd;

static void* count(void* unused) {
  for (int i = 0; i < rounds; i++) {
    __atomic_fetch_add(&pair, (unsigned __int128)1 << 64 | 1, __ATOMIC_RELAXED);
    for (long old = 0, new = 2; !librarySwap(8, &odd.straddling, &old, &new, 5, 5);) new = old + 2;
  }
  return unused;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, count, 0);
  for (int i = 0; i < rounds; i++) {
    unsigned __int128 old = __atomic_load_n(&pair, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&pair, &old, old + ((unsigned __int128)1 << 64 | 1), 1, 5, 5)) continue;
    __atomic_fetch_add(&odd.straddling, 2, __ATOMIC_RELAXED);
    __atomic_fetch_add(&odd.sum, 1, __ATOMIC_RELAXED);
  }
  pthread_join(other, 0);
  __atomic_store_n(&odd.least, 4, __ATOMIC_RELEASE);
  __atomic_fetch_min(&odd.least, -7, __ATOMIC_RELAXED);
  float sum;
  __atomic_load(&odd.sum, &sum, __ATOMIC_RELAXED);
  printf("%ld %ld %ld %.0e %d ", (long)(pair >> 64), (long)pair, __atomic_load_n(&odd.straddling, 5), sum,
         __atomic_exchange_n(&odd.least, 5, 5));
  short guess = 6;
  const bool first = __atomic_compare_exchange_n(&odd.least, &guess, 9, 0, 5, 5);
  printf("%d ", guess);
  const bool second = __atomic_compare_exchange_n(&odd.least, &guess, 9, 0, 5, 5);
  __atomic_store_n(&pair, fixed, __ATOMIC_RELAXED);
  printf("%d %d %d", second, first, (int)pair);
}
