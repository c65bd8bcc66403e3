// targets: aarch64
// check: ir -O1 -mbranch-protection=standard && build -nostdlib -static -Wl,-z,force-bti,--fatal-warnings && exits 57 run
// check: ir -O1 -mbranch-protection=standard && compile && elf -n | has 'BTI, PAC' && body _start | has 'paciasp|hint\s+#?25'
// check: ir -O1 -mbranch-protection=pac-ret+leaf+b-key && build -nostdlib -static && exits 57 run && body twice | has 'pacibsp|hint\s+#?27'
// check: ir -O1 -mbranch-protection=pac-ret && compile && elf -n | lacks BTI && body twice | lacks 'paci|hint|bti'
// With no C library, every object has the note, so the emulator checks each indirect branch.
static volatile int sink, choice = 3;
__attribute__((noinline)) int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }
static int (*volatile functions[])(int) = {twice, thrice};
__attribute__((noinline)) int choose(int x) {
  switch (x) {
    case 0: sink = 1; return twice(sink);
    case 1: sink += 2; break;
    case 2: sink ^= 7; return 4;
    case 3: sink = 9; return functions[1](sink);
    case 4: sink -= 1; return 8;
    case 5: sink *= 3; break;
    case 6: sink |= 64; return 1;
  }
  return 0;
}
// mov x8, #93; svc #0, after a landing pad.
__attribute__((section(".text.leave"))) static const unsigned leave[] = {0xd503245f, 0xd2800ba8, 0xd4000001};
void _start(void) { ((void (*volatile)(int))leave)(choose(choice) + functions[0](15)); }
