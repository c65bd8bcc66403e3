// targets: aarch64
// check: raw && build -pthread && QEMU_CPU=cortex-a53 prints '0 0' run
// Without LSE, a pair of words is read indivisibly only if it is then stored, so a swap that fails may tear.
#include <pthread.h>
#include <stdio.h>

typedef unsigned __int128 Pair;
static _Atomic Pair shared = (Pair)1 << 64 | 1;
static _Atomic int isDone;

static void* write(void* unused) {
  for (unsigned long i = 1; !isDone; i++) shared = (Pair)i << 64 | i;
  return unused;
}

static int isTorn(Pair pair) { return (unsigned long)pair != (unsigned long)(pair >> 64); }

int main(void) {
  pthread_t writer;
  pthread_create(&writer, 0, write, 0);
  int tornLoads = 0, tornSwaps = 0;
  for (int i = 0; i < 1000000; i++) {
    tornLoads += isTorn(shared);
    Pair found = -1;
    __c11_atomic_compare_exchange_strong(&shared, &found, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    tornSwaps += isTorn(found);
  }
  isDone = 1;
  pthread_join(writer, 0);
  printf("%d %d\n", tornLoads, tornSwaps);
}
