// Each way in which an ABI passes a value: early, after the registers have run out, and to a variadic
// function.
#include <arpa/inet.h>
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define TEST(NAME, MEMBERS, FIRST, LAST)                                                                     \
  typedef struct MEMBERS NAME;                                                                               \
  __attribute__((noinline)) NAME early##NAME(char n, NAME a, NAME b) {                                       \
    a.FIRST += b.LAST + n;                                                                                   \
    a.LAST *= 2;                                                                                             \
    return a;                                                                                                \
  }                                                                                                          \
  __attribute__((noinline)) NAME late##NAME(long i1, long i2, long i3, long i4, long i5, double d1,          \
                                            double d2, double d3, double d4, double d5, double d6,           \
                                            double d7, NAME a, short s, NAME b, float f, NAME c) {           \
    c.FIRST += a.LAST + b.FIRST + i1 + i5 + d1 + d7 + s + f;                                                 \
    return c;                                                                                                \
  }                                                                                                          \
  static void variadic##NAME(int count, ...) {                                                               \
    va_list list, copy;                                                                                      \
    va_start(list, count);                                                                                   \
    va_copy(copy, list);                                                                                     \
    while (count-- > 0) {                                                                                    \
      const NAME value = va_arg(copy, NAME);                                                                 \
      printf(" %g %g %d", (double)value.FIRST, (double)value.LAST, va_arg(copy, int));                       \
    }                                                                                                        \
    va_end(copy);                                                                                            \
    va_end(list);                                                                                            \
  }                                                                                                          \
  static void test##NAME(void) {                                                                             \
    NAME a = {0};                                                                                            \
    a.FIRST = one;                                                                                           \
    a.LAST += 2;                                                                                             \
    const NAME b = early##NAME(3, a, a), c = late##NAME(1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6, 7, a, -8, b, 9, b); \
    printf(#NAME);                                                                                           \
    variadic##NAME(5, a, 1, b, 2, c, 3, b, 4, a, 5);                                                         \
    puts("");                                                                                                \
  }

#define SHAPES(X)                              \
  X(Bytes, { char a[3]; }, a[0], a[2])         \
  X(Ints, { int a[3]; }, a[0], a[2])           \
  X(Longs, { long a[2]; }, a[0], a[1])         \
  X(Float, { float a; }, a, a)                 \
  X(TwoFloats, { float a[2]; }, a[0], a[1])    \
  X(ThreeFloats, { float a[3]; }, a[0], a[2])  \
  X(FourFloats, { float a[4]; }, a[0], a[3])   \
  X(FourDoubles, { double a[4]; }, a[0], a[3]) \
  X(                                           \
      Mixed,                                   \
      {                                        \
        char a;                                \
        double b;                              \
      },                                       \
      a, b)                                    \
  X(                                           \
      FloatInt,                                \
      {                                        \
        float a;                               \
        int b;                                 \
      },                                       \
      a, b)                                    \
  X(                                           \
      FloatDouble,                             \
      {                                        \
        float a;                               \
        double b;                              \
      },                                       \
      a, b)                                    \
  X(Large, { long a[21]; }, a[0], a[20])       \
  X(                                           \
      Aligned,                                 \
      {                                        \
        _Alignas(32) long a;                   \
        int b;                                 \
      },                                       \
      a, b)                                    \
  X(Wide, { __int128 a; }, a, a)               \
  X(LongDouble, { long double a; }, a, a)      \
  X(LongDoubles, { long double a[2]; }, a[0], a[1])

static volatile int one = 1;
SHAPES(TEST)

int main(void) {
#define RUN(NAME, ...) test##NAME();
  SHAPES(RUN)
  // The C library has been built by another compiler.
  const div_t small = div(47 * one, 5);
  const ldiv_t large = ldiv(-47L * one, 5);
  printf("%d %d %ld %ld\n", small.quot, small.rem, large.quot, large.rem);
  const float complex f = csqrtf(-4.0f * one);
  const double complex d = csqrt(-9.0 * one);
  const long double complex l = csqrtl(-16.0L * one);
  printf("%g %g %g %g %Lg %Lg\n", crealf(f), cimagf(f), creal(d), cimag(d), creall(l), cimagl(l));
  printf("%s %Lg\n", inet_ntoa((struct in_addr){0x04030201}), strtold("1.25", NULL));
}
