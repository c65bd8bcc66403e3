// Debug information still describes the right code once a linker has discarded comdats and unused sections.
// targets: x86_64
// check: raw -g -DOTHER && usm-ssa -O0 -g -c x.ll -o y.o && raw -g && usm-ssa $O -g --function-sections --data-sections -c x.ll -o x.o && for linker in bfd gold lld; do for objects in 'x.o y.o' 'y.o x.o'; do link_cxx $objects $(linking $linker) && shows ./a.out || exit; done; done
// check: raw -g -DOTHER && usm-ssa $O -g -S x.ll -o y.s && raw -g && usm-ssa $O -g -S x.ll -o x.s && $CC -r x.s y.s -o both.o && link_cxx both.o $(linking bfd) && shows ./a.out
//
// gdb: set print frame-info short-location
// gdb: set print address off
// gdb: break observe
// gdb: run
// gdb: backtrace
// gdb: frame 2
// gdb: print doubled
// gdb: print shared<int>(int)::calls
// gdb: print per_thread
// gdb: print a_variable_with_a_long_name
// gdb: continue
// gdb: backtrace
// shows: #1  inner (value=6)
// shows: #2  shared<int> (seed=3)
// shows: #3  main ()
// shows: $1 = 6
// shows: $2 = 1
// shows: $3 = 8
// shows: $4 = 9
// shows: #1  inner (value=8)
// shows: #2  shared<int> (seed=4)
// shows: #3  other (argument=3)

void observe(const int&);
int other(int argument);

[[gnu::always_inline]] inline int inner(int value) {
  observe(value);
  return value + 1;
}

template <class T>
[[gnu::noinline]] T shared(T seed) {
  static volatile int calls;
  calls = calls + 1;
  T doubled = 2 * seed;
  return inner(doubled) * doubled + seed;
}

#ifdef OTHER
thread_local long padding = 1;
thread_local int per_thread = 8;
int a_variable_with_a_long_name = 9;
int unused_variable = 1;
int unused(int n) { return inner(n) + unused_variable; }
[[gnu::noinline]] void observe(const int& value) { padding += *(const volatile int*)&value; }
int other(int argument) { return shared(argument + 1) + argument + per_thread + a_variable_with_a_long_name; }
#else
int also_unused(int n) { return inner(n) + shared(1.5); }
volatile int three = 3;
int main() {
  const int first = shared<int>(three);
  return first + other(three) == 0;
}
#endif
