// check: ir -O2 -fstack-protector && build && prints returned run 16 && prints '*stack smashing*' run 25
// check: raw -fstack-protector-strong && build && prints returned run 16 && prints '*stack smashing*' run 25
// check: ir -O2 -fstack-protector && compile && prints 'characters nested variable ' naming __stack_chk_fail characters few integers nested variable scalar nothing exempt
// check: ir -O2 -fstack-protector --param ssp-buffer-size=4 && compile && prints 'characters few nested variable ' naming __stack_chk_fail characters few integers nested variable scalar nothing exempt
// check: ir -O2 -fstack-protector-strong && compile && prints 'characters few integers nested variable scalar ' naming __stack_chk_fail characters few integers nested variable scalar nothing exempt
// check: ir -O2 -fstack-protector-all && compile && prints 'characters few integers nested variable scalar nothing ' naming __stack_chk_fail characters few integers nested variable scalar nothing exempt
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void fill(void *p, int n) { for (volatile int i = 0; i < n; i++) ((char *)p)[i] = 'A'; }
__attribute__((noinline)) void characters(int n) { char b[16]; fill(b, n); }
void few(int n) { char b[4]; fill(b, n); }
void integers(int n) { int b[16]; fill(b, n); }
void nested(int n) { struct { int i; char b[8]; } s; fill(&s, n); }
void variable(int n) { int b[n]; fill(b, n); }
void scalar(int n) { long x; fill(&x, n); }
int nothing(int n) { return n; }
__attribute__((no_stack_protector)) void exempt(int n) { char b[16]; fill(b, n); }
int main(int count, char **words) { characters(atoi(words[1])); puts("returned"); }
