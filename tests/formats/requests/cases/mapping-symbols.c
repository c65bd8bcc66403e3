// targets: aarch64
// check: ir && compile && elf -s | has '\$x$' && aarch64-linux-gnu-objdump -d x.o | lacks 'udf|undefined|\.inst'
// Without them, a linker skips the repair of Cortex-A53 erratum 843419, or applies it to data.
volatile int sink;
double choose(int x) {
  switch (x) {
    case 0: sink = 1; break;
    case 1: sink += 2; break;
    case 2: sink ^= 7; break;
    case 3: sink = 9; break;
    case 4: sink -= 1; break;
    case 5: sink *= 3; break;
  }
  return 0.1234567;
}
int after(void) { return 42; }
