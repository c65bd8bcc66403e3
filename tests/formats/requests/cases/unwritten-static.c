// check: [[ $O == -O0 ]] || { raw && build && run; }
// With LLVM this links, because a static variable that is never written keeps its first value.
void undefined(void);
static int off, changed;
static volatile int watched = 1;

__attribute__((noinline)) static void change(void) { changed = 2; }

int main(void) {
  if (off) undefined();
  change();
  return changed + watched != 3;
}
