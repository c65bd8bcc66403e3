// What C reaches of the machine: empty assembly, rounding, fused arithmetic, small vectors and 16-byte
// atomics.
#include <fenv.h>
#include <stdio.h>

static volatile int three = 3;

static void emptyAssembly(void) {
  int a = three, b = a + 1, c = a + 2, d = a + 3, e;
  long address;
  __asm__ volatile("" : : "r"(a), "m"(b), "i"(7));
  __asm__("" : "+r"(a), "+g"(b), "+m"(c), "+&r"(d));
  __asm__("" : "=g"(e), "=r"(address) : "0"(a + d), "1"(&c) : "memory");
  __asm__("" : "=r"(a), "=r"(b) : "1"(a), "0"(b));
  __asm__ volatile("" : "+r,m"(d));
  printf("%d %d %d %d %d\n", a, b, *(int*)address, d, e);
}

static void rounding(void) {
  static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (int i = 0; i < 4; i++) {
    fesetround(modes[i]);
    printf("%d\n", __builtin_flt_rounds());
  }
}

static void fused(void) {
#pragma clang fp contract(on)
  const double x = 1.0 / three;
  const float y = 1.0f / three;
  printf("%a %a %a\n", x * three - 1, y * three - 1, __builtin_fma(x, three, -1));
}

#define VECTOR(NAME, T)                                                           \
  typedef T NAME##Vector __attribute__((vector_size(8)));                         \
  static NAME##Vector NAME##Sum(NAME##Vector a, NAME##Vector b) { return a + b; } \
  static void NAME(void) {                                                        \
    NAME##Vector (*volatile sum)(NAME##Vector, NAME##Vector) = NAME##Sum;         \
    const NAME##Vector v = sum((NAME##Vector){three, -9}, (NAME##Vector){5, 2});  \
    printf("%d %d\n", (int)v[0], (int)v[1]);                                      \
  }
VECTOR(bytes, signed char)
VECTOR(shorts, short) VECTOR(ints, int)

    static void pairs(void) {
#ifdef __aarch64__
  static __int128 cell;
  __atomic_store_n(&cell, (__int128)three << 64 | -1UL, __ATOMIC_RELEASE);
  __int128 expected = __atomic_fetch_add(&cell, 2, __ATOMIC_SEQ_CST);
  for (int i = 0; i < 2; i++)
    printf("%d ", __atomic_compare_exchange_n(&cell, &expected, expected * 5, 0, __ATOMIC_SEQ_CST,
                                              __ATOMIC_SEQ_CST));
  __atomic_fetch_nand(&cell, expected, __ATOMIC_RELAXED);
  const __int128 last = __atomic_load_n(&cell, __ATOMIC_ACQUIRE);
  printf("%lx %lx\n", (long)(last >> 64), (long)last);
#endif
}

int main(void) {
  char code[64] = {0};
  __builtin___clear_cache(code, code + sizeof code);
  emptyAssembly(), rounding(), fused(), bytes(), shorts(), ints(), pairs();
}
