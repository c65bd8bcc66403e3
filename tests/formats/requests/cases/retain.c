// check: ir -O2 && build -Wl,--gc-sections,-z,start-stop-gc && prints '1 entries' run && grep -q KEEP-NAMED a.out && grep -q KEEP-PLAIN a.out
// check: ir -O2 && compile && $CC x.s -Wl,--gc-sections && readelf -Ws a.out | has keptFunction && lacks DROP-THIS <a.out
#include <stdio.h>
__attribute__((used, retain, section("plugins"))) static const int one = 1;
__attribute__((used, retain, section(".version_info"))) static const char named[] = "KEEP-NAMED";
__attribute__((used, retain)) static const char plain[] = "KEEP-PLAIN";
__attribute__((used, retain)) static void keptFunction(void) {}
__attribute__((used, section("unwanted"))) static const char dropped[] = "DROP-THIS";
extern const int __start_plugins[] __attribute__((weak)), __stop_plugins[] __attribute__((weak));
int main(void) { printf("%d entries\n", (int)(__stop_plugins - __start_plugins)); }
