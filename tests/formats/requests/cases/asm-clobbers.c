// targets: x86_64
// check: ir -O2 && build && exits 7 run && body empty | has 'push.*rbx' && body high | has 'push.*rbx'
void empty(void) { __asm__ volatile("" : : : "rbx"); }
void high(void) { __asm__ volatile("movb $1, %%bh" : : : "bh"); }
__attribute__((noinline)) int kept(int x) {
  __asm__ volatile("movb $-1, %%ah; movb $-1, %%ch; movb $-1, %%dh" : : : "ah", "ch", "dh");
  return x;
}
int main(int count, char** arguments) { return kept(count + 6); }
