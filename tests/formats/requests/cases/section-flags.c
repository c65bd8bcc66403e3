// check: ir -O1 -fPIE && build -pie -Wl,-z,text && prints 'b 8' run
// check: ir -O1 -fPIE && compile && $CC x.s -pie -Wl,-z,text -Wa,--no-warn && prints 'b 8' run
// A constant that holds addresses is written by the dynamic linker, whatever its section is called.
#include <stdio.h>
__attribute__((section(".rodata.names"))) const char *const names[] = {"a", "b"};
__attribute__((section("table"))) const int first = 3;
__attribute__((section("state"))) int counter = 4;
__attribute__((section("code"), noinline)) int next(void) { return ++counter; }
int main(int count, char **words) { printf("%s %d\n", names[count], next() + *(volatile int *)&first); }
