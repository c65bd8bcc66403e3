// targets: aarch64
// check: raw && build && prints ok run
// check: ir -O2 && build && prints ok run
// check: ir -O0 && build && prints ok run
// check: ir -O2 && compile && llvm-as-19 x.ll && usm-ssa "$O" -c x.bc -o y.o && cmp x.o y.o
// check: ir -O2 && usm-ssa "$O" --passes select x.ll >x.usm && rm x.ll && F=x.usm build && prints ok run
// check: ir -O2 && prints ok usm-ssa "$O" --run x.ll
// check: clang-19 --target=aarch64-linux-gnu -O2 -c "$F" -o x.o && $CC x.o && prints ok run
// The constraints and modifiers of AArch64. The last line shows that clang agrees with the expected values.
#include <arm_neon.h>
#include <stdint.h>
#include <stdio.h>

static int failures;
#define CHECK(holds) ((holds) ? 0 : (failures++, printf("line %d\n", __LINE__)))
static volatile long opaque = 1;
#define HIDDEN(n) (opaque * (n))

__attribute__((target("crc"))) static uint32_t checksum(uint8_t byte) {
  uint32_t crc = 0;
  asm("crc32b %w0, %w0, %w1" : "+r"(crc) : "r"(byte));
  return crc;
}

static void integers(void) {
  uint64_t high = HIDDEN(1), low = HIDDEN(-1), out;
  asm("adds %1, %x4, %5\n\tadc %0, %x2, %x3" : "=r"(high), "=&r"(low) : "rZ"(high), "rZ"(0L), "%r"(low), "rI"(2L) : "cc");
  CHECK(high == 2 && low == 1);
  asm("add %0, %1, %2" : "=r"(out) : "r"(low), "rI"(0x12345L));
  CHECK(out == 0x12346);
  asm("and %0, %0, %1\n\torr %w0, %w0, %2\n\tsub %0, %0, %n3" : "+r"(out) : "L"(0xFFL), "K"(0x100), "J"(-4L));
  CHECK(out == 0x142);
  asm("mov %0, %1" : "=r"(out) : "N"(0x1234L << 32));
  CHECK(out == 0x1234L << 32);
  asm("adrp %0, %1\n\tadd %0, %0, :lo12:%1" : "=r"(out) : "S"(&failures));
  CHECK(out == (long)&failures);
  CHECK(checksum(HIDDEN(1)) == 0x77073096);

  long cell = HIDDEN(5), old;
  int failed, isLess, isEqual;
  asm volatile("1: ldxr %0, %2\n\tadd %0, %0, %3\n\tstxr %w1, %0, %2\n\tcbnz %w1, 1b"
               : "=&r"(old), "=&r"(failed), "+Q"(cell)
               : "r"(HIDDEN(2)));
  CHECK(cell == 7 && old == 7);
  asm("ldr %0, %a1" : "=r"(old) : "r"(&cell), "m"(cell));
  CHECK(old == 7);
  asm("cmp %2, %3" : "=@cclt"(isLess), "=@cceq"(isEqual) : "r"(HIDDEN(-1)), "r"(cell));
  CHECK(isLess == 1 && isEqual == 0);
}

__attribute__((noinline)) static long namedRegisters(long n) {
  register long x8 asm("x8") = n;
  register long x16 asm("x16") = 2;
  register long x30 asm("x30") = 3;
  asm("add x16, x16, x8\n\tadd x30, x30, x16" : "+r"(x16), "+r"(x30) : "r"(x8));
  return 10 * x16 + x30;
}

__attribute__((noinline)) static double clobbersSaved(long a, double b) {
  asm volatile("bl 1f\n1:\tmov x19, xzr; mov x20, xzr; mov x0, xzr; movi v8.2d, #0; movi v0.2d, #0"
               :
               :
               : "x0", "x19", "x20", "x30", "x16", "x18", "v0", "v8");
  return a * b;
}

static void floats(void) {
  double root, bits = HIDDEN(2);
  float single = HIDDEN(3);
  asm("fsqrt %d0, %d1" : "=w"(root) : "w"((double)HIDDEN(81)));
  asm("fmul %s0, %s0, %s0" : "+w"(single));
  asm("eor %0, %0, #1 << 63" : "+r"(bits));
  CHECK(root == 9 && single == 9 && bits == -2);
  CHECK(clobbersSaved(HIDDEN(2), root) + root + bits + opaque == 26);
  int16x8_t v = vdupq_n_s16(HIDDEN(3));
  uint64_t count;
  asm("mul %0.8h, %0.8h, %1.h[0]" : "+w"(v) : "x"(vdupq_n_s16(5)));
  asm("cnt %0.8b, %1.8b" : "=w"(count) : "w"(HIDDEN(0x0307)));
  CHECK(v[7] == 15 && count == 0x0203);
  long double quad = HIDDEN(6), copy;
  asm("str %q1, %0" : "=m"(copy) : "w"(quad));
  CHECK(copy == 6);
  _Float16 half = HIDDEN(5);
  asm("fcvt %s0, %h1" : "=w"(single) : "w"(half));
  CHECK(single == 5);
}

static long classify(long n) {
  long half;
  asm goto("asr %0, %1, #1; tbnz %1, #0, %l[odd]; tbnz %1, #63, %l[negative]" : "=&r"(half) : "r"(n) : : odd, negative);
  return half;
odd:
  return 1000 + half;
negative:
  return -1000 + half;
}

// Longer than a conditional branch reaches.
__attribute__((noinline)) static long skipsFar(long n) {
  if (n & 1) asm volatile("b 1f\n\t.space 1200000\n1:\tadd %0, %0, #10" : "+r"(n));
  return n + opaque;
}

int main(void) {
  integers();
  floats();
  CHECK(namedRegisters(HIDDEN(4)) == 69);
  CHECK(classify(HIDDEN(8)) == 4 && classify(HIDDEN(9)) == 1004 && classify(HIDDEN(-8)) == -1004);
  CHECK(skipsFar(HIDDEN(1)) == 12 && skipsFar(HIDDEN(2)) == 3);
  if (failures == 0) puts("ok");
}
