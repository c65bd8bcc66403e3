// check: ir -O2 && build && run && (($(body fetch | grep -cE 'prefetch|prfm|ori\s+(zero|x0)') == 3))
// Nothing is read, so any address will do.
__attribute__((noinline)) void fetch(const char *p) {
  __builtin_prefetch(p);
  __builtin_prefetch(p + 4096, 1);
  __builtin_prefetch(p + 3, 0, 0);
}
int main(void) { fetch(0); }
