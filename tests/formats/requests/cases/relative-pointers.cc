// Relative vtables and the table of a switch hold distances, from text and bitcode alike.
// check: for v in 19 22; do clang++-$v --target=$T-linux-gnu -O2 -fno-rtti -fexperimental-relative-c++-abi-vtables -c -emit-llvm "$F" -o x.bc && llvm-dis-$v x.bc && has llvm.load.relative <x.ll && build && prints '7 12 two' run && $CC x.s && prints '7 12 two' run && usm-ssa $O -c x.bc -o y.o && cmp x.o y.o || exit 1; done
extern "C" int printf(const char*, ...);

struct Base {
  virtual int first() const { return 7; }
  virtual int second(int n) const { return n; }
};
struct Derived : Base {
  int second(int n) const override { return 3 * n; }
};

[[gnu::noinline]] const char* nameOf(int n) {
  switch (n) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
  }
}

int main(int count, char**) {
  Derived derived;
  const Base* volatile base = &derived;
  printf("%d %d %s\n", base->first(), base->second(4), nameOf(count + 1));
}
