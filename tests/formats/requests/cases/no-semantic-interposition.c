// Clang then marks exported definitions dso_local, and a linker still refuses their direct addresses.
// check: gcc_part -c -o main.o && raw -fPIC -fno-semantic-interposition && compile && for linker in bfd lld; do $CC -shared x.o $(linking $linker) -o libx.so && $CC main.o libx.so -Wl,-rpath,$PWD && exits 1 run || exit; done
int next(int x);
int (*addressOfNext(void))(int);
#ifdef THEIRS
int main(void) { return addressOfNext() == next; }
#else
int next(int x) { return x + 1; }
int (*addressOfNext(void))(int) { return next; }
#endif
