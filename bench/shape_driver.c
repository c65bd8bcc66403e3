/* Prints what `scripts/shapes.py --answer` predicts. */
#include <inttypes.h>
#include <stdio.h>

int64_t shape(int64_t argument);

int main(void) {
  printf("%" PRId64 "\n", shape(5));
  return 0;
}
