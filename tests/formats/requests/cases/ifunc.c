// check: raw && sed -i 's/@own = dso_local/@own = internal/' x.ll && for linker in bfd lld; do build $(linking $linker) && prints '3 6 4 8 1' run || exit; done && elf -s | has 'IFUNC +LOCAL.*own'
// check: raw && sed -i 's/@own = dso_local/@own = internal/' x.ll && compile && $CC x.s && prints '3 6 4 8 1' run && $CC x.o -static && prints '3 6 4 8 1' run
// check: raw -fPIC && build -shared -o x.so && $CC ./x.so && prints '3 6 4 8 1' run
// check: raw && prints '3 6 4 8 1' usm-ssa $O --run x.ll
#include <stdio.h>
static int next(int x) { return x + 1; }
static int twice(int x) { return 2 * x; }
static int (*chooseNext(void))(int) { return next; }
static int (*chooseTwice(void))(int) { return twice; }
int shared(int) __attribute__((ifunc("chooseNext")));
static int own(int) __attribute__((ifunc("chooseTwice")));
int (*volatile stored)(int) = shared;
int main(void) {
  int (*volatile taken)(int) = own;
  printf("%d %d %d %d %d\n", shared(2), own(3), stored(3), taken(4), stored == shared);
}
