// Vector extensions, and loops that clang vectorises.
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define VECTOR(T, N) T __attribute__((ext_vector_type(N)))
typedef VECTOR(int32_t, 4) Ints;
typedef VECTOR(uint8_t, 16) Bytes;
typedef VECTOR(int16_t, 4) Shorts;
typedef VECTOR(float, 3) Point;
typedef VECTOR(double, 8) Doubles;
typedef VECTOR(bool, 16) Flags;
typedef VECTOR(__int128, 2) Longs;

static void dump(const void* data, size_t size) {
  for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char*)data)[i]);
  putchar('\n');
}
#define SHOW(...)                            \
  do {                                       \
    const __auto_type shown = (__VA_ARGS__); \
    dump(&shown, sizeof shown);              \
  } while (0)

Ints table[] = {{1, -2, 3, INT32_MIN}, {7, 7, 7, 7}, {0}};
Shorts recast = (Shorts)(VECTOR(int64_t, 1)){0x1122334455667788};
Flags flags = {1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1};
struct {
  char before;
  Point point;
  Longs longs;
} mixed = {1, {1.5F, -2, 3}, {-1, (__int128)5 << 70}};

__attribute__((noinline)) Ints blend(Ints a, Ints b, int lane) {
  a[lane] = b[3 - lane];
  return ((a < b) & a) | (~(a < b) & b.wzyx);
}

__attribute__((noinline)) Doubles scale(Doubles numbers, Shorts factors, Point point) {
  numbers.lo *= __builtin_convertvector(factors, VECTOR(double, 4));
  return numbers + point.z;
}

__attribute__((noinline)) Ints sum(int count, ...) {
  va_list list;
  va_start(list, count);
  Ints total = 0;
  while (count-- > 0) total += va_arg(list, Ints);
  va_end(list);
  return total;
}

static void extensions(void) {
  const Ints a = table[0], b = table[1];
  SHOW(blend(a, b, 1) / b + (a >> 3) % b);
  SHOW(scale((Doubles){1, 2, 3, 4, 5, 6, 7, 8}, recast, mixed.point));
  SHOW(sum(10, a, b, b, b, b, b, b, b, b, table[2]));
  SHOW(__builtin_elementwise_add_sat((Bytes)a, (Bytes)b));
  SHOW(__builtin_shufflevector((Bytes)a, (Bytes)b, 16, 0, 15, 4, 4, 31, 8, 1));
  SHOW(__builtin_reduce_xor(a) + __builtin_reduce_max(recast));
  SHOW(flags & ~__builtin_convertvector((Bytes)a, Flags));
  SHOW(mixed.longs * mixed.longs.yx >> 3);
  volatile Ints seen = a;
  SHOW(seen ^ b);
}

enum { Most = 71 };
static uint8_t bytes[Most + 1];
static int32_t ints[Most + 1];
static float floats[Most + 1];
static const int32_t* pointers[Most];

__attribute__((noinline)) void average(uint8_t* to, const uint8_t* from, int count) {
  for (int i = 0; i < count; i++) to[i] = (to[i] + from[i] + 1) >> 1;
}

__attribute__((noinline)) void clampInto(uint8_t* to, const int32_t* from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i] < 0 ? 0 : from[i] > 255 ? 255 : from[i];
}

// The order of this sum must be kept.
__attribute__((noinline)) float total(const float* from, int count) {
  float result = 0;
  for (int i = 0; i < count; i++) result += fabsf(from[i]);
  return result;
}

__attribute__((noinline)) int64_t survey(int count) {
  int64_t product = 0;
  bool isFound = false;
  for (int i = 0; i < count; i++) product += (int64_t)ints[i] * bytes[count - i];
  for (int i = 0; i < count; i++) isFound |= bytes[i] == 255;
  for (int i = 0; i < count; i++) pointers[i] = ints + 2 * (i / 2);
  for (int i = 0; i < count; i++) {
    if (ints[i] > 100) floats[i] = (float)*pointers[i] / 3;
  }
  return product + isFound;
}

static void loops(int count) {
  for (int i = 0; i <= Most; i++) {
    bytes[i] = (uint8_t)(i * i * 7);
    ints[i] = i * 37 % 501 - 120;
    floats[i] = i % 5 == 0 ? 1e7F : -0.3F * (float)i;
  }
  average(bytes + 1, bytes, count);
  average(bytes, bytes + 1, count);
  dump(bytes, sizeof bytes);
  clampInto(bytes, ints, count);
  SHOW(survey(count));
  SHOW(total(floats, count));
}

int main(void) {
  extensions();
  static const int counts[] = {0, 1, 16, 37, Most};
  for (int i = 0; i < 5; i++) loops(counts[i]);
}
