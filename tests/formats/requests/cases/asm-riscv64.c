// targets: riscv64
// check: raw && build && prints ok run
// check: ir -O2 && build && prints ok run
// check: ir -O0 && build && prints ok run
// check: ir -O2 && compile && llvm-as-19 x.ll && usm-ssa "$O" -c x.bc -o y.o && cmp x.o y.o
// check: ir -O2 && usm-ssa "$O" --passes select x.ll >x.usm && rm x.ll && F=x.usm build && prints ok run
// check: ir -O2 && prints ok usm-ssa "$O" --run x.ll
// check: clang-19 --target=riscv64-linux-gnu -O2 -c "$F" -o x.o && $CC x.o && prints ok run
// The constraints and modifiers of RISC-V. The last line shows that clang agrees with the expected values.
#include <stdint.h>
#include <stdio.h>

static int failures;
#define CHECK(holds) ((holds) ? 0 : (failures++, printf("line %d\n", __LINE__)))
static volatile long opaque = 1;
#define HIDDEN(n) (opaque * (n))

__attribute__((target("arch=+zbb"))) static long ones(long n) {
  asm("cpop %0, %0" : "+r"(n));
  return n;
}

static void integers(void) {
  long out, cell = HIDDEN(5);
  asm("add%i2 %0, %1, %2" : "=r"(out) : "r"(cell), "rI"(7));
  asm("add%i2 %0, %1, %2" : "=r"(out) : "r"(out), "rI"(70000));
  CHECK(out == 70012);
  asm("slli %0, %0, %1" : "+r"(out) : "K"(1));
  CHECK(out == 140024);
  asm volatile("amoadd.d %0, %2, %1" : "=r"(out), "+A"(cell) : "r"(HIDDEN(2)));
  CHECK(out == 5 && cell == 7);
  asm("sd %z1, %0" : "=m"(cell) : "rJ"(0L));
  CHECK(cell == 0);
  asm("lla %0, %1" : "=r"(out) : "S"(&failures));
  CHECK(out == (long)&failures);
  CHECK(ones(HIDDEN(0xF0F)) == 8);

  // A word is sign-extended in its register, but a result need not be.
  int word = (int)HIDDEN(-3), narrow;
  asm("mv %0, %1" : "=r"(out) : "r"(word));
  asm("mv %0, %1" : "=r"(narrow) : "r"(HIDDEN(0x1FFFFFFFE)));
  CHECK(out == -3 && narrow == -2 && (long)narrow * opaque == -2);
}

__attribute__((noinline)) static long namedRegisters(long n) {
  register long a7 asm("a7") = n;
  register long t6 asm("t6") = 2;
  asm("add t6, t6, a7" : "+r"(t6) : "r"(a7));
  return t6;
}

__attribute__((noinline)) static double clobbersSaved(long a, double b) {
  asm volatile("jal 1f\n1:\tli s1, 0; li s2, 0; li a0, 0; fmv.d.x fs0, zero; fmv.d.x fa0, zero"
               :
               :
               : "ra", "s1", "s2", "a0", "t6", "fs0", "fa0");
  return a * b;
}

static void floats(void) {
  double root, bits = HIDDEN(2);
  float single = HIDDEN(3);
  unsigned mode;
  asm("fsqrt.d %0, %1" : "=f"(root) : "f"((double)HIDDEN(81)));
  asm("fmul.s %0, %0, %0" : "+f"(single));
  asm("xor %0, %0, %1" : "+r"(bits) : "r"(1UL << 63));
  asm volatile("frrm %0" : "=r"(mode));
  CHECK(root == 9 && single == 9 && bits == -2 && mode == 0);
  CHECK(clobbersSaved(HIDDEN(2), root) + root + bits + opaque == 26);
}

static long classify(long n) {
  long half;
  asm goto("srai %0, %1, 1; andi t0, %1, 1; bnez t0, %l[odd]; bltz %1, %l[negative]"
           : "=&r"(half)
           : "r"(n)
           : "t0"
           : odd, negative);
  return half;
odd:
  return 1000 + half;
negative:
  return -1000 + half;
}

// Longer than a `jal` reaches.
__attribute__((noinline)) static long skipsFar(long n) {
  if (n & 1) asm volatile("jump 1f, t0\n\t.space 1200000\n1:\taddi %0, %0, 10" : "+r"(n) : : "t0");
  return n + opaque;
}

int main(void) {
  integers();
  floats();
  CHECK(namedRegisters(HIDDEN(4)) == 6);
  CHECK(classify(HIDDEN(8)) == 4 && classify(HIDDEN(9)) == 1004 && classify(HIDDEN(-8)) == -1004);
  CHECK(skipsFar(HIDDEN(1)) == 12 && skipsFar(HIDDEN(2)) == 3);
  if (failures == 0) puts("ok");
}
