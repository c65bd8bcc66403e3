// check: ir -O2 -fstack-protector-strong && build && run
// A scalar stays below the buffers, also where it could take the place of one that is dead.
__attribute__((noinline)) char *addressOf(void *p) { __asm__ volatile("" : "+r"(p) : : "memory"); return p; }
int main(void) {
  char live[32];
  char *buffer = addressOf(live);
  { char dead[200]; addressOf(dead); }
  { long scalar = 0; return addressOf(&scalar) > buffer; }
}
