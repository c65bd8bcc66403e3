// The layout of LLVM's text changes nothing in the object, not even the line table. llvm-as confirms that
// each layout is valid.
// check: for v in 19 22; do for passes in '-Xclang -disable-llvm-passes' ''; do clang++-$v --target=$T-linux-gnu -g -O2 $passes -S -emit-llvm "$F" -o x.ll && usm-ssa $O -g -c x.ll -o x.o && for way in line column mixed blocks; do python3 "${F%/*}/../relayout.py" $way <x.ll >y.ll && llvm-as-22 y.ll && usm-ssa $O -g -c y.ll -o y.o && cmp x.o y.o || exit 1; done || exit 1; done; done
struct Shape {
  virtual int corners() const { return 0; }
  virtual ~Shape();
};
struct Square : Shape {
  int corners() const override { return 4; }
};
struct Pair {
  long first;
  double second;
};

int risky(const char* text, Pair pair);
thread_local int depth = 3;
int counter;
extern int other [[gnu::alias("counter")]];

const char* nameOf(int n) {
  switch (n) {
    case 0: return "} ; \" /*";
    case 1: return "define void @f() {";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
  }
}

Pair sum(const int* values, int count) {
  Square square;
  Pair total{};
  __builtin_assume(count > 0);
  values = static_cast<const int*>(__builtin_assume_aligned(values, 16));
  for (int i = 0; i < count; i++) total.first += values[i];
  if (__builtin_expect(total.first < 0, 0)) __atomic_fetch_add(&counter, depth, __ATOMIC_SEQ_CST);
  try {
    total.second = risky(nameOf(count), total);
  } catch (const Shape& shape) {
    total.first = shape.corners();
  }
  return total;
}
