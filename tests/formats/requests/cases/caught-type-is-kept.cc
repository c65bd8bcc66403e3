// Only a landing pad names the type, and only a landing pad calls the destructor. Neither is unused.
// check: raw && build -lstdc++ && exits 3 run && $CC x.s -lstdc++ && exits 3 run
#include <stdlib.h>
struct NeverThrown {};
struct Guard {
  __attribute__((noinline)) ~Guard() { exit(3); }
};
void (*volatile fail)() = [] { throw 1; };
int main() {
  try {
    Guard guard;
    fail();
    abort();
  } catch (NeverThrown&) {
    return 1;
  } catch (...) {
    return 2;
  }
}
