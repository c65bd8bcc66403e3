// check: raw -fno-omit-frame-pointer && build && prints '1 1 1 1' run
// check: raw && build && prints '1 1 1 1' run
// check: [[ $T != aarch64 ]] || { raw -mbranch-protection=standard && build && prints '1 1 1 1' run; }
// The unwinder knows each return address too. A function that is always inlined sees its caller's.
#include <execinfo.h>
#include <stdio.h>

static inline __attribute__((always_inline)) void *inlined(void) { return __builtin_return_address(0); }
static void *small(void) { return __builtin_return_address(0); }

static void inner(void *frame) {
  void *unwound[3];
  backtrace(unwound, 3);
  printf("%d %d %d %d\n", __builtin_return_address(0) == unwound[1] && inlined() == unwound[1],
         __builtin_return_address(1) == unwound[2], __builtin_frame_address(1) == frame, small() != unwound[1]);
}

void outer(void) { inner(__builtin_frame_address(0)); }

int main(void) {
  outer();
  return 0;
}
