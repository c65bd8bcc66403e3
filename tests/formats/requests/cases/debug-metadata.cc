// Each kind of node that clang writes means the same in text and in bitcode, also with two units in a module.
// targets: x86_64
// check: for v in 19 22; do clang-$v -w -g -c -emit-llvm "$F" -o x.bc && llvm-dis-$v x.bc && same_from_bitcode x.ll llvm-as-$v && link_cxx bitcode.o && shows ./a.out || exit; done
// check: clang-22 -w -g -c -emit-llvm "$F" -o x.bc && echo 'int second = 2;' | clang-22 -g -c -emit-llvm -xc - -o y.bc && llvm-link-22 -S x.bc y.bc -o x.ll && same_from_bitcode x.ll llvm-as-22 && link_cxx bitcode.o && shows ./a.out && gdb -nx -batch -ex 'print second' a.out | has '= 2$'
// check: ir -g && usm-ssa -O0 -g -c x.ll -o x.o && link_cxx x.o && gdb -nx -batch -ex 'break stop' -ex run -ex up -ex 'print sized' a.out | has '= \{1, 2\}$'
//
// gdb: break stop
// gdb: run
// gdb: up
// gdb: print derived.bits
// shows: $1 = -3
// gdb: print derived.huge
// shows: $2 = Derived::Huge::Last
// gdb: print derived.*derived.member
// shows: $3 = 8
// gdb: print outer::version::Base::half
// shows: $4 = 0.5
// gdb: print outer::version::Base::shared
// shows: $5 = 6
// gdb: print counter
// shows: $6 = 4
// gdb: print box
// shows: $7 = {held = 113 'q'}
// gdb: print ratio
// shows: $8 = 1.5
namespace outer {
inline namespace version {
struct Base {
  virtual int get() const& { return bits; }
  int bits : 3 = -3;
  static constexpr float half = 0.5;
  static int shared;
};
int Base::shared = 6;
}  // namespace version
}  // namespace outer
using namespace outer;
using outer::Base;

struct Derived : virtual Base {
  enum class Huge : unsigned long { Last = ~0UL } huge = Huge::Last;
  enum Wide : __int128 { Negative = -5, Far = __int128{1} << 100 };
  int own = 8;
  int Derived::*member = &Derived::own;
  int get() const& override { return own + Negative; }
};

template <class>
struct Holder {};
template <class T, long N, template <class> class Outer, class... Rest>
struct Box {
  T held;
};

const double ratio = 1.5;
Derived derived;
Box<char, -4, Holder, int, long> box{'q'};

[[gnu::noinline]] void stop(const void* p) { asm volatile("" : : "r"(p) : "memory"); }

int main(int count, char**) {
  static int counter = 3;
  counter++;
  int sized[count + 1];
  sized[0] = 1;
  sized[1] = 2;
again:
  stop(sized);
  stop(&count);
  return sized[count] + Base::half * ratio * counter == 0;
}
