// check: raw -fno-builtin-tan && build && run && gcc_part -o theirs -fno-builtin -lm && $RUN ./theirs >expected && run | cmp - expected
// check: [[ $O == -O0 ]] || { raw -fno-builtin-tan && compile && [[ $(elf --symbols | awk '$7 == "UND" && $8 !~ /printf|errno|^$/ { print $8 }' | sort | xargs) == 'log tan' ]]; }
// Calls of the C library with constant arguments give what the library would. One that sets errno stays.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

volatile double three = 3;

int main(void) {
  const char *word = "word", *high = "\xE9";
  double two = 2;
  printf("%a %a %a %a %a\n", log2(two), pow(two, 0.5), sqrtf(two), exp(1), atan2(1, two));
  printf("%a %a %a %a\n", pow(three, two), cosf(1), fmod(-4, two), tan(1));
  printf("%zu %d %d %d\n", strlen(word + 1), strcmp(word, "word"), strcmp(word, "words") < 0, strcmp(high, word) > 0);
  errno = 0;
  volatile double lowest = log(two - 2);
  printf("%a %d\n", lowest, errno == ERANGE);
}
