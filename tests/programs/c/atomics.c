// Every atomic operation at every width, and counters that threads share.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#define TEST(T)                                                                            \
  {                                                                                        \
    static T cells[3] = {1, 100, 3};                                                       \
    T* cell = &cells[1];                                                                   \
    printf("%ld", (long)__atomic_fetch_add(cell, 77, __ATOMIC_RELAXED));                   \
    printf(" %ld", (long)__atomic_sub_fetch(cell, 200, __ATOMIC_ACQUIRE));                 \
    printf(" %ld", (long)__atomic_fetch_nand(cell, 0x5A, __ATOMIC_RELEASE));               \
    printf(" %ld", (long)__atomic_fetch_max(cell, 5, __ATOMIC_ACQ_REL));                   \
    printf(" %ld", (long)__atomic_fetch_min(cell, (T) - 9, __ATOMIC_SEQ_CST));             \
    printf(" %ld", (long)__sync_fetch_and_xor(cell, 3));                                   \
    printf(" %ld", (long)__sync_fetch_and_or(cell, 16));                                   \
    printf(" %ld", (long)__sync_fetch_and_and(cell, 62));                                  \
    printf(" %ld", (long)__atomic_exchange_n(cell, (T) - 2, __ATOMIC_SEQ_CST));            \
    printf(" %d", __sync_bool_compare_and_swap(cell, 1, 2));                               \
    printf(" %d", __sync_bool_compare_and_swap(cell, (T) - 2, 4));                         \
    __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_ACQUIRE) + 1, __ATOMIC_SEQ_CST); \
    printf(" %ld %ld %ld\n", (long)cells[0], (long)cells[1], (long)cells[2]);              \
  }

static atomic_long counter;
static atomic_uchar smallCounter;
static _Atomic double total;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static long guarded;

static void* count(void* unused) {
  for (int i = 0; i < 20000; i++) {
    counter++;
    smallCounter += 3;
    total += 0.5;
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) sched_yield();
    guarded++;
    atomic_flag_clear_explicit(&lock, memory_order_release);
  }
  atomic_thread_fence(memory_order_seq_cst);
  atomic_signal_fence(memory_order_seq_cst);
  return unused;
}

int main(void) {
  TEST(signed char) TEST(unsigned short) TEST(int) TEST(unsigned) TEST(long) pthread_t threads[3];
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, count, NULL);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  printf("%ld %d %g %ld\n", counter, smallCounter, total, guarded);
}
