// Arithmetic, comparisons, conversions and classes of every float type.
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

// Which NaN an operation gives is not specified.
static void show(long double value) { value != value ? printf(" nan") : printf(" %La", value); }

#define TEST(NAME, T, SUFFIX, LEAST)                                                                   \
  static void NAME(void) {                                                                             \
    static volatile T values[] = {                                                                     \
        0, -0.0, 1, -2.5, 1e18, 0.1L, LEAST, -LEAST / 4, INFINITY, -INFINITY, NAN};                    \
    for (int i = 0; i < 11; i++) {                                                                     \
      const T a = values[i];                                                                           \
      printf("%d %d %d %d %d", fpclassify(a), !!isnan(a), !!isnormal(a), !!isfinite(a), !!signbit(a)); \
      printf(" %d %d", __builtin_isfpclass(a, 0x155), __builtin_isfpclass(a, 0x0F2));                  \
      show(-a), show(fabs##SUFFIX(a)), show(floor##SUFFIX(a)), show(round##SUFFIX(a));                 \
      show((float)a), show((double)a), show(__builtin_powi##SUFFIX(a, i % 3));                         \
      if (isfinite(a))                                                                                 \
        printf(" %ld %lu %ld", (long)a, (unsigned long)(fabs##SUFFIX(a) * 16),                         \
               (long)((__int128)(a * 99) >> 9));                                                       \
      for (int j = 0; j < 11; j++) {                                                                   \
        const T b = values[j];                                                                         \
        printf("\n %d%d%d%d%d%d", a<b, a <= b, a> b, a >= b, a == b, a != b);                          \
        printf("%d%d%d%d", !(a < b), !(a >= b), !!isunordered(a, b), !!islessgreater(a, b));           \
        show(a + b), show(a - b), show(a* b), show(a / b), show(copysign##SUFFIX(a, b));               \
        show(fma##SUFFIX(a, b, 1)), show(fmax##SUFFIX(a, b + 3));                                      \
      }                                                                                                \
      puts("");                                                                                        \
    }                                                                                                  \
    static volatile uint64_t integers[] = {0, 7, INT64_MAX, 1ULL << 63, UINT64_MAX};                   \
    for (int i = 0; i < 5; i++) {                                                                      \
      const uint64_t n = integers[i];                                                                  \
      show((T)n), show((T)(int64_t)n), show((T)(unsigned)n), show((T)(signed char)n);                  \
      show((T)((unsigned __int128)n << 40)), show((T)((__int128)(int64_t)n * 1000));                   \
    }                                                                                                  \
    volatile T complex z = values[2] + values[3] * I;                                                  \
    const T complex square = z * z;                                                                    \
    show(creal##SUFFIX(square)), show(cimag##SUFFIX(square / z));                                      \
    puts("");                                                                                          \
  }

TEST(floats, float, f, FLT_MIN)
TEST(doubles, double, , DBL_MIN)
TEST(longDoubles, long double, l, LDBL_MIN)

int main(void) {
  floats();
  doubles();
  longDoubles();
}
