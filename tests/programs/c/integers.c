// Integers of odd and of double width, and the builtins that become intrinsics.
#include <stdint.h>
#include <stdio.h>

typedef unsigned __int128 u128;
typedef __int128 i128;

static volatile uint64_t words[] = {
    0, 1, 2, 63, 64, 127, 0x80000000, 0xFFFFFFFF, 0x123456789ABCDEF1, INT64_MAX, 1ULL << 63, -2ULL, -1ULL};
enum { wordCount = sizeof words / sizeof *words };

static uint64_t hash;
static void mix(u128 value) {
  hash = (hash ^ (uint64_t)value) * 0x100000001B3 + (uint64_t)(value >> 64);
  hash ^= hash >> 29;
}

// Elsewhere clang's own code for a checked signed product of two words needs a routine that libgcc lacks.
#ifdef __x86_64__
#define CAN_MULTIPLY(T) 1
#else
#define CAN_MULTIPLY(T) (sizeof(T) <= 8 || (T) - 1 > 0)
#endif

#define CHECKED(T, a, b)                                             \
  {                                                                  \
    T result;                                                        \
    mix(__builtin_add_overflow(a, b, &result));                      \
    mix(result);                                                     \
    mix(__builtin_sub_overflow(a, b, &result));                      \
    mix(result);                                                     \
    if (CAN_MULTIPLY(T)) mix(__builtin_mul_overflow(a, b, &result)); \
    mix(result);                                                     \
  }

#define ARITHMETIC(NAME, S, U, BITS)                                                         \
  static void NAME(u128 x, u128 y) {                                                         \
    const U a = x, b = y;                                                                    \
    const S c = x, d = y;                                                                    \
    const unsigned count = (unsigned)y % BITS;                                               \
    mix((U)(a + b)), mix((U)(a - b)), mix((U)(a * b)), mix(a& b), mix(a | b), mix(a ^ b);    \
    mix((U)(a << count)), mix(a >> count), mix(c >> count);                                  \
    mix((U)(a << 7)), mix(c >> 7), mix((U)(a << (BITS - 3))), mix(c >> (BITS - 3));          \
    mix(a < b), mix(a >= b), mix(c < d), mix(c <= d), mix(c > d), mix(a == b);               \
    mix(a < b ? a : b), mix(c > d ? c : d), mix((c > d) - (c < d));                          \
    mix(a > b ? (U)(a - b) : 0), mix((U)(a + b) < a ? (U) - 1 : (U)(a + b));                 \
    mix((U)(a << count | a >> (BITS - count) % BITS));                                       \
    if (b != 0) mix(a / b), mix(a % b);                                                      \
    if (d != 0 && d != -1) mix(c / d), mix(c % d);                                           \
    mix(__builtin_popcountg(a)), mix(__builtin_clzg(a, BITS)), mix(__builtin_ctzg(a, BITS)); \
    CHECKED(U, a, b) CHECKED(S, c, d)                                                        \
  }

ARITHMETIC(width24, _BitInt(24), unsigned _BitInt(24), 24)
ARITHMETIC(width32, int32_t, uint32_t, 32)
ARITHMETIC(width53, _BitInt(53), unsigned _BitInt(53), 53)
ARITHMETIC(width64, int64_t, uint64_t, 64)
ARITHMETIC(width65, _BitInt(65), unsigned _BitInt(65), 65)
ARITHMETIC(width100, _BitInt(100), unsigned _BitInt(100), 100)
ARITHMETIC(width128, i128, u128, 128)

static void builtins(u128 x, u128 y) {
  mix(__builtin_bswap16(x)), mix(__builtin_bswap32(x)), mix(__builtin_bswap64(x));
  mix(__builtin_bitreverse8(x)), mix(__builtin_bitreverse32(x)), mix(__builtin_bitreverse64(x));
  mix(__builtin_rotateleft8(x, y)), mix(__builtin_rotateright16(x, y)), mix(__builtin_rotateright64(x, 13));
  mix(__builtin_elementwise_add_sat((int)x, (int)y)), mix(__builtin_elementwise_sub_sat((long)x, (long)y));
  mix(__builtin_ffsl(x)), mix(__builtin_parity(x)), mix(__builtin_clrsbl(x)), mix(__builtin_abs((short)x));
  CHECKED(int64_t, (uint64_t)x, (int64_t)y) CHECKED(int8_t, (int8_t)x, (int8_t)y) switch (x) {
    case 1: mix(5); break;
    case (u128)1 << 64: mix(y); break;
    case (u128)-1: mix(~y); break;
  }
}

static struct __attribute__((packed)) {
  char before;
  int a : 5;
  unsigned b : 19;
  char between;
  long c : 41;
  unsigned d : 7;
  char after;
} fields = {1, -2, 3, 4, -5, 6, 7};

static void bitFields(u128 x, u128 y) {
  mix(fields.before), mix(fields.a), mix(fields.b), mix(fields.between);
  mix(fields.c), mix(fields.d), mix(fields.after);
  fields.a = x, fields.b = y, fields.c = x >> 3, fields.d = y >> 1;
}

int main(void) {
  void (*volatile tests[])(u128, u128) = {width24,  width32,  width53,  width64,  width65,
                                          width100, width128, builtins, bitFields};
  for (unsigned test = 0; test < sizeof tests / sizeof *tests; test++) {
    hash = 0;
    for (int i = 0; i < wordCount * wordCount; i++) {
      for (int j = 0; j < wordCount * wordCount; j += 2) {
        tests[test]((u128)words[i / wordCount] << 64 | words[i % wordCount],
                    (u128)words[j / wordCount] << 64 | words[j % wordCount]);
      }
    }
    printf("%u %016lx\n", test, hash);
  }
}
