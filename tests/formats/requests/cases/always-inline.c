// check: raw && build && prints '9 120 42' run
// A body that is only available_externally may be the only one there is.
#include <stdio.h>
#include <stdlib.h>
inline __attribute__((always_inline)) int square(int x) { return x * x; }
inline __attribute__((always_inline)) int product(int n) {
  int total = 1;
  for (; n > 1; n--) total *= square(n) / n;
  return total;
}
// Its address is still the library's function, which does not add one.
extern inline __attribute__((always_inline, gnu_inline)) long a64l(const char *text) { return 1; }
long (*volatile library)(const char *) = a64l;
int main(int count, char **words) { printf("%d %d %ld\n", square(count + 2), product(count + 4), a64l("") + library("d")); }
