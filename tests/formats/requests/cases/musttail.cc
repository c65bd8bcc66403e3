// check: ir -O1 && build -lstdc++ && prints '500000500000 7 1 2 3 4 5 6 7 8 2.5 caught 3' run
// check: ir && build -lstdc++ && prints '500000500000 7 1 2 3 4 5 6 7 8 2.5 caught 3' run
// check: clang-19 --target=$T-linux-gnu -O1 -c -emit-llvm $F -o x.bc && usm-ssa $O --verify -c x.bc -o x.o && $CC x.o -lstdc++ && prints '500000500000 *' run
// An interpreter's dispatch, the thunk of a variadic function, and an exception that passes a tail call.
#include <stdarg.h>
#include <stdio.h>

struct Sums {
  long parts[4];
};
using Step = Sums (*)(long, long);
extern Step volatile steps[2];
static Sums stop(long, long sum) { return {{0, 0, 0, sum}}; }
static Sums add(long n, long sum) { [[clang::musttail]] return steps[n > 1](n - 1, sum + n); }
Step volatile steps[2] = {stop, add};

struct First {
  virtual void other() {}
  int number = 7;
};
struct Second {
  virtual void print(const char* format, ...) = 0;
};
struct Both : First, Second {
  void print(const char* format, ...) override;
};
void Both::print(const char* format, ...) {
  va_list list;
  va_start(list, format);
  printf("%d ", number);
  vprintf(format, list);
  va_end(list);
}

[[gnu::noinline]] int thrower(int x) { throw x; }
int passer(int x) { [[clang::musttail]] return thrower(x + 1); }

int main() {
  printf("%ld ", add(1000000, 0).parts[3]);
  Both both;
  Second* volatile second = &both;
  second->print("%d %d %d %d %d %d %d %d %.1f ", 1, 2, 3, 4, 5, 6, 7, 8, 2.5);
  try {
    passer(2);
  } catch (int x) {
    printf("caught %d\n", x);
  }
}
