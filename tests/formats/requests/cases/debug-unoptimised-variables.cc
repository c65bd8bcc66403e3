// check: [[ $O == -O2 ]] || { ir -g -std=c++20 -Xclang -disable-llvm-passes && usm-ssa -g --verify -c x.ll -o x.o && link_cxx x.o && prints '*1 5 10 11 10*' gdb -batch -nx -iex 'set debuginfod enabled off' -ex 'break stop' -ex 'run' -ex 'up' -ex 'set $p = p' -ex 'set $q = q' -ex 'continue' -ex 'up' -ex 'printf "%d %d %d %d %d\n", $p, $q, before, count, first' ./a.out; }
// targets: x86_64
// Variables that have no slot of their own: bindings to bit fields, and those of a function that is promoted
// because it has to be inlined.
extern "C" void stop() {}

struct Fields { int x : 3, y : 7; };

__attribute__((always_inline)) inline int counts(int first) {
  for (int count = first; count < first + 2;) {
    int before = count++;
    stop();
  }
  return __builtin_constant_p(first);
}

int main() {
  auto [p, q] = Fields{1, 5};
  stop();
  counts(10);
}
