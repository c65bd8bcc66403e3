// _Float16 and __bf16, against rounding that is done in long double. Clang's own build is no oracle: it
// rounds some of these twice, and needs routines that libgcc 12 lacks.
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  int digits, leastExponent, greatestExponent;
} Format;

static long double rounded(Format format, long double x) {
  if (x == 0 || !isfinite(x)) return x;
  const int exponent = ilogbl(x) < format.leastExponent ? format.leastExponent : ilogbl(x);
  const int unit = exponent - (format.digits - 1);
  const long double result = ldexpl(rintl(ldexpl(x, -unit)), unit);
  return result != 0 && ilogbl(result) > format.greatestExponent ? x * INFINITY : result;
}

static long double decoded(Format format, uint16_t bits) {
  const int one = 1 << (format.digits - 1), biased = (bits & 0x7FFF) / one, fraction = bits % one;
  const int unit = biased - format.greatestExponent - (format.digits - 1);
  const long double size = biased == 0                             ? ldexpl(fraction, unit + 1)
                           : biased <= 2 * format.greatestExponent ? ldexpl(one + fraction, unit)
                           : fraction == 0                         ? INFINITY
                                                                   : NAN;
  return bits >> 15 ? -size : size;
}

static int checks, wrong;

static void check(int line, long double found, long double wanted) {
  checks++;
  if (isnan(wanted) ? isnan(found) : found == wanted && !signbit(found) == !signbit(wanted)) return;
  if (wrong++ < 20) printf("line %d: %La, not %La\n", line, found, wanted);
}

static uint64_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state ^ state >> 32;
}

static uint16_t pattern(void) {
  static const uint16_t special[] = {0,      1,      0x3FF,  0x400,  0x7F,   0x80,
                                     0x7BFF, 0x7C00, 0x7E00, 0x7F7F, 0x7F80, 0x7FC0};
  const uint64_t choice = next();
  return choice % 4 == 0 ? special[choice / 8 % 12] | (choice & 4) << 13 : (uint16_t)(choice >> 8);
}

#define VECTOR(T) T __attribute__((vector_size(4 * sizeof(T))))
// By its bits, so that no check relies on the widening that another one tests.
#define VALUE(x)                  \
  ({                              \
    const __typeof__(x) it = (x); \
    uint16_t bits;                \
    memcpy(&bits, &it, 2);        \
    decoded(format, bits);        \
  })
#define SAME(x, exact) check(__LINE__, VALUE(x), rounded(format, exact))
// The scalar operation, and then that on vectors.
#define BOTH(scalar, vector, exact) SAME(scalar, exact), SAME((vector)[lane], exact)
#define FROM(T, From, value)                                              \
  do {                                                                    \
    volatile From source = (value);                                       \
    VECTOR(From) sources = {0};                                           \
    sources[lane] = source;                                               \
    BOTH((T)source, __builtin_convertvector(sources, VECTOR(T)), source); \
  } while (0)

#define TEST(NAME, T, ...)                                                                                 \
  __attribute__((noinline)) T NAME##Last(T a, T b, T c, T d, T e, T f, T g, T h, T i, T j) {               \
    return a < b ? i : j;                                                                                  \
  }                                                                                                        \
  static void NAME(void) {                                                                                 \
    const Format format = {__VA_ARGS__};                                                                   \
    for (int round = 0; round < 250; round++) {                                                            \
      const int lane = round % 4;                                                                          \
      uint16_t patterns[8];                                                                                \
      for (int i = 0; i < 8; i++) patterns[i] = pattern();                                                 \
      VECTOR(T) u, v;                                                                                      \
      memcpy(&u, patterns, 8), memcpy(&v, patterns + 4, 8);                                                \
      const T a = u[lane], b = v[lane];                                                                    \
      const long double x = VALUE(a), y = VALUE(b);                                                        \
      check(__LINE__, (float)a, x), check(__LINE__, (double)a, x), check(__LINE__, a, x);                  \
      check(__LINE__, __builtin_convertvector(u, VECTOR(double))[lane], x);                                \
      BOTH((T)(a + b), u + v, x + y), BOTH((T)(a - b), u - v, x - y), BOTH((T)(a * b), u* v, x* y);        \
      BOTH((T)(a / b), u / v, x / y), BOTH((T) - a, -u, -x);                                               \
      SAME(__builtin_elementwise_sqrt(u)[lane], sqrtl(x));                                                 \
      SAME(__builtin_elementwise_floor(u)[lane], floorl(x));                                               \
      SAME(__builtin_elementwise_abs(u)[lane], fabsl(x));                                                  \
      SAME(NAME##Last(a, b, a, a, a, a, a, a, b, a), x < y ? y : x);                                       \
      check(__LINE__, (a < b) + 2 * (a == b) - 4 * (u >= v)[lane], (x < y) + 2 * (x == y) + 4 * (x >= y)); \
      check(__LINE__, __builtin_isnormal(a), isfinite(x) && fabsl(x) >= ldexpl(1, format.leastExponent));  \
      if (fabsl(x) < 0x1p62) check(__LINE__, (int64_t)a, (int64_t)x);                                      \
      _Atomic T cell = a;                                                                                  \
      SAME(__c11_atomic_fetch_add(&cell, b, memory_order_seq_cst), x), SAME((T)cell, x + y);               \
                                                                                                           \
      /* A tie, and what only just misses it. */                                                           \
      const long double tie = (x + decoded(format, patterns[lane] + 1)) / 2;                               \
      for (int side = -1; side <= 1; side++) {                                                             \
        FROM(T, float, tie * (1 + side * 0x1p-22L));                                                       \
        FROM(T, double, tie * (1 + side * 0x1p-51L));                                                      \
        FROM(T, long double, tie * (1 + side * 0x1p-62L));                                                 \
        if (fabsl(tie) < 0x1p31) FROM(T, int32_t, (int32_t)tie + side);                                    \
        if (fabsl(tie) < 0x1p63) FROM(T, int64_t, (int64_t)tie + side);                                    \
        if (fabsl(tie) < 0x1p64) FROM(T, uint64_t, (uint64_t)fabsl(tie) + side);                           \
        /* The product is a tie, so the least addend decides. */                                           \
        const int odd = 1 << (format.digits - 1) | 2 * (round % 16) | 1;                                   \
        const T least = (T)(side * decoded(format, 1));                                                    \
        const VECTOR(T) fused =                                                                            \
            __builtin_elementwise_fma((VECTOR(T)){(T)odd}, (VECTOR(T)){(T) - 3}, (VECTOR(T)){least});      \
        SAME(fused[0], -3 * odd + side * 0.25L);                                                           \
      }                                                                                                    \
    }                                                                                                      \
  }

TEST(halves, _Float16, 11, -14, 15)
TEST(bfloats, __bf16, 8, -126, 127)

int main(void) {
  halves();
  bfloats();
  printf("%s, %d wrong\n", checks > 10000 ? "checked" : "too few checks", wrong);
}
