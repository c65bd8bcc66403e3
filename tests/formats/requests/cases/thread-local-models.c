// check: ir -O2 -fPIC -DLIBRARY && build -shared -o x.so && $CC $F -lpthread && prints '3 3 5' run ./x.so
// check: ir -O2 -fPIC -DLIBRARY && compile && $CC x.s -shared -o x.so && $CC $F -lpthread && prints '3 3 5' run ./x.so
// check: ir -O2 -fPIC -DLIBRARY -ftls-model=initial-exec && compile && elf -r | has 'GOTTPOFF|TLSIE|TLS_GOT'
// check: ir -O2 -fPIE -DLIBRARY && compile && elf -r | has 'TPOFF32|TLSLE|TPREL' && elf -r | lacks 'GOTTPOFF|TLSIE|TLS_GOT|TLSGD|TLS_GD|TLSDESC'
// This much data does not fit the room that initial-exec has in a library that dlopen loads.
#ifdef LIBRARY
_Thread_local char buffer[65536];
static _Thread_local int count = 1;
int bump(double a, long b) { return ++count + (buffer[b] += (int)a); }
#else
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
static int (*bump)(double, long);
static void *inThread(void *result) { *(int *)result = bump(1, 60000); return 0; }
int main(int count, char **words) {
  void *library = dlopen(words[1], RTLD_NOW);
  if (!library) return puts(dlerror());
  bump = dlsym(library, "bump");
  int first = bump(1, 60000), other;
  pthread_t thread;
  pthread_create(&thread, 0, inThread, &other);
  pthread_join(thread, 0);
  printf("%d %d %d\n", first, other, bump(1, 60000));
}
#endif
