// check: raw -g && (ulimit -v 2000000 && usm-ssa "$O" -j1 -g -c x.ll -o x.o) && $CC x.o && run
// Inlining makes 2^40 copies of a parameter. No code is left of them, and so no note may be.
#define LEVEL(name, below) static int name(int value) { return below(below(value)); }
#define TEN(p, below) LEVEL(p##0, below) LEVEL(p##1, p##0) LEVEL(p##2, p##1) LEVEL(p##3, p##2) LEVEL(p##4, p##3) \
  LEVEL(p##5, p##4) LEVEL(p##6, p##5) LEVEL(p##7, p##6) LEVEL(p##8, p##7) LEVEL(p##9, p##8)
static int same(int value) { return value; }
TEN(a, same) TEN(b, a9) TEN(c, b9) TEN(d, c9)
int main(int count, char **arguments) { return count > 1 ? d9(count) : 0; }
