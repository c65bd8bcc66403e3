// targets: x86_64
// check: raw && build && prints ok run
// check: ir -O2 && build && prints ok run
// check: ir -O0 && build && prints ok run
// check: ir -O2 -masm=intel -DINTEL && build && prints ok run
// check: ir -O2 && compile && llvm-as-19 x.ll && usm-ssa "$O" -c x.bc -o y.o && cmp x.o y.o
// check: ir -O2 && usm-ssa "$O" --passes select x.ll >x.usm && rm x.ll && F=x.usm build && prints ok run
// check: ir -O2 && prints ok usm-ssa "$O" --run x.ll
// check: clang-19 -O2 "$F" && prints ok run
// The constraints and modifiers of x86. The last line shows that clang agrees with the expected values.
#include <cpuid.h>
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(holds) ((holds) ? 0 : (failures++, printf("line %d\n", __LINE__)))
static volatile long opaque = 1;
#define HIDDEN(n) (opaque * (n))

static void dialects(void) {
  long a = HIDDEN(40), cell = HIDDEN(7), out;
  asm("{addq %1, %0|add %0, %1}" : "+r"(a) : "i"(2));
  CHECK(a == 42);
  asm("{movq %1, %0|mov %0, %1}" : "=r"(out) : "m"(cell));
  CHECK(out == 7);
  static long table[] = {5, 6, 7};
  asm("{movq %1, %0|mov %0, %1}" : "=r"(out) : "m"(table[2]));
  CHECK(out == 7);
  unsigned top, b, c, d;
  __cpuid(0, top, b, c, d);
  CHECK(top >= 1 && top == __get_cpuid_max(0, 0) && b != 0);
}

#ifndef INTEL
static void fixedRegisters(void) {
  uint64_t high, low, quotient, rest;
  asm("mulq %3" : "=a"(low), "=d"(high) : "%0"(HIDDEN(-1)), "rm"(HIDDEN(16)));
  CHECK(high == 15 && low == -16);
  asm("divq %4" : "=a"(quotient), "=d"(rest) : "0"(low + 3), "1"(high), "rm"(HIDDEN(16)));
  CHECK(quotient == -1 && rest == 3);
  asm("addq %5,%q1\n\tadcq %3,%q0" : "=r"(high), "=&r"(low) : "0"(high), "rme"(1L), "%1"(low), "rme"(1L << 40));
  CHECK(high == 17 && low == (1L << 40) - 16);

  char to[8] = "", *end = to;
  const char* from = "copied";
  size_t count = 7;
  asm volatile("rep movsb" : "+D"(end), "+S"(from), "+c"(count) : : "memory");
  CHECK(strcmp(to, "copied") == 0 && end == to + 7 && count == 0);

  register long r10 asm("r10") = HIDDEN(3);
  register long r8 asm("r8") = 4;
  long sum;
  asm("leaq (%%r10,%%r8), %0" : "=b"(sum) : "r"(r10), "r"(r8));
  CHECK(sum == 7);
}

static void modifiers(void) {
  uint16_t pair = HIDDEN(0x1234);
  asm("xchgb %b0, %h0" : "+Q"(pair));
  CHECK(pair == 0x3412);
  long wide = HIDDEN(-1), out, cells[2] = {HIDDEN(1), HIDDEN(2)};
  asm("movl %k0, %k0\n\tnotw %w0" : "+R"(wide));
  CHECK(wide == 0xFFFF0000);
  asm("leaq %c1(%2), %0\n\taddq $%n1, %0\n\taddq %H3, %0" : "=&r"(out) : "i"(9), "r"(HIDDEN(5)), "m"(cells));
  CHECK(out == 7);
  asm("movq %a1, %0" : "=r"(out) : "r"(cells), "m"(cells));
  CHECK(out == 1);
  asm("leaq %c1(%%rip), %0" : "=r"(out) : "i"(&failures + 1));
  CHECK(out == (long)(&failures + 1));
  asm("rolq %1, %0" : "+r"(wide) : "cJ"((char)4));
  asm("rolq %1, %0" : "+r"(wide) : "cJ"((char)HIDDEN(4)));
  CHECK(wide == 0xFFFF000000);
  asm("movq %1, %0" : "=r,m"(out) : "m,r"(cells[1]));
  CHECK(out == 2);
  asm("incq %0" : "+g"(out));
  CHECK(out == 3);
}

static void flags(void) {
  long cell = HIDDEN(5), expected = 5;
  _Bool swapped;
  int below, sign;
  asm volatile("lock cmpxchgq %3, %1" : "=@ccz"(swapped), "+m"(cell), "+a"(expected) : "r"(9L));
  CHECK(swapped && cell == 9);
  asm("cmpq %3, %2" : "=@ccb"(below), "=@ccns"(sign) : "r"(HIDDEN(1)), "r"(HIDDEN(-1)));
  CHECK(below == 1 && sign == 1);
  // A carry that stays in the flags must not cross a statement.
  unsigned long sum;
  const _Bool carry = __builtin_uaddl_overflow(HIDDEN(-1), HIDDEN(2), &sum);
  asm volatile("clc");
  if (!carry) CHECK(0);
  CHECK(sum == 1);
}

__attribute__((target("avx2"))) static int wideVectors(void) {
  __m256i v = _mm256_set1_epi32(HIDDEN(3));
  __m128i upper;
  asm("vpaddd %1, %1, %1\n\tvextracti128 $1, %t1, %x0" : "=x"(upper), "+x"(v));
  return _mm_cvtsi128_si32(upper) + _mm256_extract_epi32(v, 7);
}

static void floats(void) {
  double root, bits = HIDDEN(2);
  asm("sqrtsd %1, %0" : "=x"(root) : "xm"((double)HIDDEN(81)));
  CHECK(root == 9);
  asm("btcq $63, %0" : "+r"(bits));
  CHECK(bits == -2);
  int doubled = HIDDEN(21);
  asm("paddd %0, %0" : "+x"(doubled));
  CHECK(doubled == 42);
  __m128 v = _mm_set_ps(4, 3, 2, HIDDEN(1));
  asm("shufps %1, %0, %0" : "+Yz"(v) : "n"(0x1B));
  CHECK(v[0] == 4 && v[3] == 1);
  __float128 quad = HIDDEN(6), copy;
  asm("movaps %1, %0" : "=x"(copy) : "x"(quad));
  CHECK(copy == 6);
  if (__builtin_cpu_supports("avx2")) CHECK(wideVectors() == 12);

  // More rounds than the x87 stack has registers, to show that nothing is left on it.
  for (int i = 0; i < 10; i++) {
    long double x = HIDDEN(16), scaled, sine, cosine;
    long rounded;
    asm("fsqrt" : "+t"(x));
    asm("fscale" : "=t"(scaled) : "0"(x), "u"(3.0L));
    asm("fistpll %0" : "=m"(rounded) : "t"(scaled) : "st");
    asm("fsincos" : "=t"(cosine), "=u"(sine) : "0"(0.0L));
    asm("fadd %2, %0" : "=&t"(root) : "0"(1.5), "f"(2.0F));
    CHECK(x == 4 && rounded == 32 && cosine == 1 && sine == 0 && root == 3.5);
  }
}

__attribute__((noinline)) static long clobbersSaved(long a, long b) {
  asm volatile("xorl %%ebx, %%ebx; movq %%rbx, %%r12; movq %%rbx, %%r13; movq %%rbx, %%r14; movq %%rbx, %%r15\n\t"
               "movq %%rbx, %%rdi; movq %%rbx, %%rsi; xorps %%xmm0, %%xmm0"
               :
               :
               : "rbx", "r12", "r13", "r14", "r15", "rdi", "rsi", "xmm0", "cc");
  return a * b;
}

static void pressure(void) {
  long v[20], sum;
  for (int i = 0; i < 20; i++) v[i] = HIDDEN(1L << i);
  const long a = HIDDEN(2), b = HIDDEN(3), c = HIDDEN(5), d = HIDDEN(7), e = HIDDEN(11);
  CHECK(clobbersSaved(a, b) + a + b + c + d + e == 34);
#define FOUR(n) "g"(v[n] + 0), "g"(v[n + 1]), "g"(v[n + 2]), "g"(v[n + 3])
  asm("xorl %k0, %k0\n\t.irp x,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20\n\t"
      "addq \\x, %0\n\t.endr"
      : "=&r"(sum)
      : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16));
  CHECK(sum == (1 << 20) - 1);
}

static long classify(long n) {
  long half;
  asm goto("movq %1, %0; sarq %0; jc %l[odd]; js %l[negative]" : "=r"(half) : "r"(n) : "cc" : odd, negative);
  return half;
odd:
  return 1000 + half;
negative:
  return -1000 + half;
}

static inline long countDown(long n) {
  long steps = 0;
  asm(".Lagain%=: incq %0; decq %1; jnz .Lagain%=" : "+r"(steps), "+r"(n));
  return steps;
}

static void control(void) {
  CHECK(classify(HIDDEN(8)) == 4 && classify(HIDDEN(9)) == 1004 && classify(HIDDEN(-8)) == -1004);
  CHECK(countDown(HIDDEN(3)) + countDown(HIDDEN(4)) == 7);
}
#endif

int main(void) {
  dialects();
#ifndef INTEL
  fixedRegisters();
  modifiers();
  flags();
  floats();
  pressure();
  control();
#endif
  if (failures == 0) puts("ok");
}
