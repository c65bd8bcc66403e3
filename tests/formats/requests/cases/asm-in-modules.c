// check: raw && build && prints '42 7 9 3 6 2' run
// check: ir -O0 -fstack-protector-all && build && prints '42 7 9 3 6 2' run
// check: raw -g && prints '42 7 9 3 6 2' usm-ssa "$O" --run x.ll
// check: raw && compile && elf -s | has ' old@V1$' && usm-ssa "$O" -j4 -c x.ll -o y.o && cmp x.o y.o
// check: raw && compile && llvm-as-19 x.ll && usm-ssa "$O" -c x.bc -o y.o && cmp x.o y.o
// check: raw && compile && $CC x.s && prints '42 7 9 3 6 2' run
// check: raw && usm-ssa --no-ssa x.ll >x.usm && usm-ssa "$O" -c x.usm -o x.o && $CC x.o && prints '42 7 9 3 6 2' run
// check: raw -DWRONG && prints 'x.ll:*: error: the assembler says: *frobnicate*call void asm*' compile
// check: raw -DWRONG_MODULE && prints 'x.ll:*: error: the assembler says: *module asm "twiddle"*' compile
// Module assembly that defines and uses symbols, naked functions, and text that must not be copied or lost.
#include <stdio.h>

#if __x86_64__
#define RETURN_FIRST "movq %rdi, %rax; ret"
#define JUMP "jmp "
#define INCREMENT "incq %0"
#elif __aarch64__
#define RETURN_FIRST "ret"
#define JUMP "b "
#define INCREMENT "add %0, %0, #1"
#else
#define RETURN_FIRST "ret"
#define JUMP "tail "
#define INCREMENT "addi %0, %0, 1"
#endif

__attribute__((used)) static long twice(long n) { return 2 * n; }
long forward(long n);
extern const int seven;
asm(".text\n.balign 4\n.type forward, %function\nforward: " JUMP "twice // a comment\n"
    "/* another,\n of two lines */\n"
    ".section .rodata\n.balign 4\n.hidden seven\n.globl seven\nseven: .long 7");
#ifdef WRONG_MODULE
asm("twiddle");
#endif

int current(void) { return 1; }
asm(".symver current, old@V1");

// Neither its parameters nor its result can be seen in its body.
typedef long Step(long);
__attribute__((naked)) static Step* same(Step* step) { asm(RETURN_FIRST); }
static long thrice(long n) { return 3 * n; }

// A second copy of this label would be an error.
static long once(long n) {
  asm volatile("only_here: " INCREMENT : "+r"(n));
  return n;
}

int main(int count, char** words) {
  long steps = 0, twoCopies = 0;
  for (int i = 0; i < 2; i++) asm volatile("in_loop: " INCREMENT : "+r"(twoCopies));
  for (int i = 0; i < 3; i++) asm volatile(".Lcopy%=: " INCREMENT : "+r"(steps));
#ifdef WRONG
  asm volatile("nop\n\tfrobnicate");
#endif
  printf("%ld %d %ld %ld %ld %ld\n", forward(21), seven, same(thrice)(3), steps, once(count) + once(3), twoCopies);
}
