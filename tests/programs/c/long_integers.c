// Integers of more than 128 bits: those that clang makes of ordinary C, and _BitInt where it allows them.
#include <stdint.h>
#include <stdio.h>

typedef unsigned __int128 u128;

static volatile uint64_t words[] = {0, 1, 64, 0x123456789ABCDEF1, INT64_MAX, 1ULL << 63, -1ULL};
enum { wordCount = sizeof words / sizeof *words };

static uint64_t hash;
static void mix(uint64_t value) {
  hash = (hash ^ value) * 0x100000001B3;
  hash ^= hash >> 29;
}

static uint64_t seed;
static uint64_t draw(void) {
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return words[(seed >> 33) % wordCount];
}

static struct __attribute__((packed)) {
  char before;
  long a : 61;
  unsigned long b : 62;
  long c : 63;
  unsigned d : 13;
  char after;
} fields = {1, -2, 3, -4, 5, 6};

static void bitFields(void) {
  mix(fields.before), mix(fields.a), mix(fields.b), mix(fields.c), mix(fields.d), mix(fields.after);
  fields.a = draw(), fields.b += draw(), fields.c ^= draw(), fields.d = draw() >> 3;
}

static void mixedSigns(void) {
  u128 a = draw();
  __int128 b = (u128)draw() << 64, result;
  a = a << 64 | draw(), b |= draw();
  mix(__builtin_add_overflow(a, b, &result)), mix(result), mix(result >> 64);
  mix(__builtin_sub_overflow(b, a, &result)), mix(result), mix(result >> 64);
}

#if __BITINT_MAXWIDTH__ > 128
#define ARITHMETIC(BITS)                                                                                \
  typedef unsigned _BitInt(BITS) U##BITS;                                                               \
  typedef _BitInt(BITS) S##BITS;                                                                        \
  __attribute__((noinline)) static void mix##BITS(U##BITS value) {                                      \
    for (int bit = 0; bit < BITS; bit += 64) mix(value >> bit);                                         \
  }                                                                                                     \
  static U##BITS draw##BITS(void) {                                                                     \
    U##BITS value = 0;                                                                                  \
    for (int bit = 0; bit < BITS; bit += 64) value = value << 64 | draw();                              \
    return value >> draw() % 3 * 60;                                                                    \
  }                                                                                                     \
  static void width##BITS(void) {                                                                       \
    static volatile S##BITS stored[] = {-340282366920938463463374607431768211455wb, 7};                 \
    void (*volatile show)(U##BITS) = mix##BITS;                                                         \
    const U##BITS a = draw##BITS(), b = draw##BITS();                                                   \
    const S##BITS c = a, d = b;                                                                         \
    const unsigned count = (seed >> 40) % BITS;                                                         \
    U##BITS result;                                                                                     \
    show(stored[0] + stored[1]), show(a + b), show(a - b), show(a* b), show(a & ~b), show(a ^ b);       \
    show(a << count), show(a >> count), show(c >> count), show(a << 70), show(c >> 128);                \
    show(a << 9 | b >> (BITS - 9)), show(a < b ? a : b), show(c < 0 ? -c : c), show((int)a);            \
    mix(a < b), mix(a >= b), mix(c < d), mix(c >= d), mix(a == b), mix##BITS(a), mix##BITS(b);          \
    if (b != 0) show(a / b), show(a % b);                                                               \
    if (d != 0 && d != -1) show(c / d), show(c % d);                                                    \
    mix(__builtin_popcountg(a)), mix(__builtin_clzg(a, BITS)), mix(__builtin_ctzg(a, BITS));            \
    mix(__builtin_add_overflow(a, b, &result)), mix(__builtin_mul_overflow(a, b, &result));             \
    show(result), show(__builtin_elementwise_bitreverse(a)), show(__builtin_elementwise_add_sat(c, d)); \
    switch (a) {                                                                                        \
      case 1: mix(5); break;                                                                            \
      case (U##BITS)1 << 128: mix(6); break;                                                            \
      case 0: mix(7); break;                                                                            \
    }                                                                                                   \
  }
ARITHMETIC(129)
ARITHMETIC(192) ARITHMETIC(256) ARITHMETIC(333)
#define TESTS width129, width192, width256, width333
#else
#define TESTS
#endif

    int main(void) {
  void (*volatile tests[])(void) = {bitFields, mixedSigns, TESTS};
  for (unsigned test = 0; test < sizeof tests / sizeof *tests; test++) {
    hash = 0;
    for (int i = 0; i < 2000; i++) tests[test]();
    printf("%u %016lx\n", test, hash);
  }
}
