// Under -ffp-model=strict, each operation gives the result and raises the exceptions that it does in clang's
// own code, in every rounding mode. With -frounding-math, the results are still the same. On 128 bits,
// llc's isless raises an exception that C forbids, which the first check corrects.
// check: for v in 19 22; do for level in -O0 -O2; do clang-$v --target=$T-linux-gnu -w -ffp-model=strict -fno-math-errno $level -S -emit-llvm "$F" -o x.ll && build && run >ours && llc-$v -O0 -relocation-model=pic -filetype=obj x.ll -o y.o && $CC y.o -lm && diff <(run | sed '/isless/s/[0-9]*$/0/') ours || exit 1; done; done
// check: ir -frounding-math -fno-math-errno -DIGNORE -O2 && build && run >ours && llc-19 -O0 -relocation-model=pic -filetype=obj x.ll -o y.o && $CC y.o -lm && run | diff - ours
// check: clang-22 --target=$T-linux-gnu -w -ffp-model=strict -c -emit-llvm "$F" -o y.bc && llvm-dis-22 y.bc -o x.ll && compile && usm-ssa $O -c y.bc -o y.o && cmp x.o y.o
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

static int raised(void) {
#ifdef IGNORE
  return 0;
#else
  return fetestexcept(FE_ALL_EXCEPT);
#endif
}

#define SHOW(expression)                                                                    \
  do {                                                                                      \
    feclearexcept(FE_ALL_EXCEPT);                                                           \
    __auto_type result = expression;                                                        \
    const int flags = raised();                                                             \
    const long double exact = result == result ? (long double)result : (long double)NAN;    \
    printf("%d %s %La %La: %La %x\n", __LINE__, #expression, (long double)a, (long double)b, exact, flags); \
  } while (0)

#define OPERATIONS(name, T, suffix)                                                               \
  __attribute__((noinline)) static void name(T a, T b) {                                          \
    SHOW(a + b);                                                                                  \
    SHOW(a - b);                                                                                  \
    SHOW(a * b);                                                                                  \
    SHOW(a / b);                                                                                  \
    SHOW(a < b);                                                                                  \
    SHOW(a >= b);                                                                                 \
    SHOW(a == b);                                                                                 \
    SHOW(a != b);                                                                                 \
    SHOW(isless(a, b));                                                                           \
    SHOW(islessgreater(a, b));                                                                    \
    SHOW(isunordered(a, b));                                                                      \
    SHOW(fma##suffix(a, b, a));                                                                   \
    SHOW(fmod##suffix(a, b));                                                                     \
    if (a != b) SHOW(fmin##suffix(a, b));                                                         \
    if (a != b) return;                                                                           \
    SHOW(sqrt##suffix(a));                                                                        \
    SHOW(rint##suffix(a));                                                                        \
    SHOW(nearbyint##suffix(a));                                                                   \
    SHOW(floor##suffix(a));                                                                       \
    SHOW(exp##suffix(a));                                                                         \
    SHOW((float)a);                                                                               \
    SHOW((double)a);                                                                              \
    if (fabs##suffix(a) < 1e9) SHOW((int)a);                                                      \
    if (fabs##suffix(a) < 1e18) SHOW((long)a);                                                    \
    if (fabs##suffix(a) < 1e18) SHOW(lrint##suffix(a));                                           \
    if (a > -1 && a < 0x1p64) SHOW((unsigned long)a);                                             \
  }                                                                                               \
  static void name##OfInteger(unsigned long a) {                                                  \
    const int b = 0;                                                                              \
    SHOW((T)a);                                                                                   \
    SHOW((T)(long)a);                                                                             \
    SHOW((T)(int)a);                                                                              \
    SHOW((T)(unsigned)a);                                                                         \
  }

OPERATIONS(onFloats, float, f)
OPERATIONS(onDoubles, double, )
OPERATIONS(onLongDoubles, long double, l)

typedef float Triple __attribute__((ext_vector_type(3)));

// What an optimiser would like to fold, remove, share, hoist or speculate.
__attribute__((noinline)) static void temptations(double a, double b, int never) {
  SHOW(1.0 / 3.0);
  SHOW((a / 0.0, 1));
  SHOW((a < NAN, 1));
  SHOW(((int)(a / 7), 1));
  SHOW(never ? a / 0.0 : b);
  for (int i = 0; i < 2; i++) SHOW(a / b);
  for (int i = 0; i < 2; i++) SHOW((long)0.5 + (NAN < 1.0));
  SHOW(((Triple){1, 2, 3} / (Triple){a, a, a}).z);
}

int main(int count, char** arguments) {
  static const int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  static const double values[] = {0, -0.5, 3, 2.5, 0x1p63, 0x1.8p63, 0x1.fffffep127, 0x1p-149, INFINITY, NAN};
  static const unsigned long integers[] = {0, 3, 0x1000001, 1UL << 63, (1UL << 63) + 1, -1UL, -2048UL};
  for (int mode = 0; mode < 4; mode++) {
    fesetround(modes[mode]);
    for (int i = 0; i < 100; i++) {
      onFloats(values[i / 10], values[i % 10]);
      onDoubles(values[i / 10], values[i % 10]);
      onLongDoubles(values[i / 10], values[i % 10]);
    }
    for (int i = 0; i < 7; i++) {
      onFloatsOfInteger(integers[i]);
      onDoublesOfInteger(integers[i]);
      onLongDoublesOfInteger(integers[i]);
    }
    temptations(count, 3, count - 1);
  }
}
