// Two objects that share inline definitions. Each has to exist and be initialised once, whichever copy is kept.
// check: raw -std=c++17 -g -DOTHER && compile && mv x.o y.o && raw -std=c++17 -g && for linker in bfd lld; do build y.o -lstdc++ $(linking $linker) && prints ok run && llvm-dwarfdump-19 --debug-line a.out >/dev/null || exit; done
// check: $CC -std=c++17 -g -DOTHER -c $F -o y.o && raw -std=c++17 -g && compile && $CC -c x.s -o s.o && for objects in 'x.o y.o' 'y.o x.o' 'y.o s.o'; do for linker in bfd lld; do $CC $objects -lstdc++ $(linking $linker) && prints ok run || exit; done; done
// check: raw -std=c++17 && compile && $CC -c x.s -o s.o && groups() { readelf -gW $1 | sed -E 's/\[ *[0-9]+\]//' | awk '/^COMDAT/ { g = $5 } /^ +\./ && !/rela.gcc_except/ { print g, $1 }' | sort; } && groups x.o >ours && groups s.o | diff ours - && has 'C5.* .text.*C2' <ours && has 'pick.* .rela.rodata.jumps' <ours && has 'counted.* .init_array' <ours
#include <pthread.h>
#include <stdio.h>

extern int made, destroyed;
struct Counted {
  Counted() : serial(++made) {}
  ~Counted() { destroyed++; }
  int serial;
};

inline Counted counted;
inline thread_local Counted perThread;
template <class T> struct Holder {
  Holder() : value(7) {}
  virtual ~Holder() {}
  virtual int get() { return value + member.serial; }
  static Counted member;
  T value;
};
template <class T> Counted Holder<T>::member;
template struct Holder<long>;

__attribute__((section("entries"), used)) inline int entry = 5;
extern int __start_entries[], __stop_entries[];

inline Counted& once() {
  static Counted object;
  return object;
}

int twice(int);
__attribute__((noinline)) inline int pick(int x) {
  switch (x) {
    case 0: return twice(1) + 1;
    case 1: return twice(2) * 3;
    case 2: return twice(3) - 4;
    case 3: return twice(4) ^ 5;
    case 4: return twice(5) / 2;
    case 5: return twice(6) | 1;
    case 6: return twice(7) << 2;
    case 7: return twice(8) + x * 1.25;
  }
  return 0;
}

struct View { void *counted, *perThread, *member, *once; int (*pick)(int); int sum; };
static View look() {
  Holder<long>* volatile holder = new Holder<long>;
  View view{&counted, &perThread, &Holder<long>::member, &once(), pick, holder->get() - Holder<long>::member.serial};
  for (int i = 0; i < 9; i++) view.sum += pick(i);
  delete holder;
  return view;
}

#ifdef OTHER
int made, destroyed;
int twice(int x) { return 2 * x; }
View other() { return look(); }
#else
View other();
#define EXPECT(condition) if (!(condition)) return puts(#condition), 1
int main() {
  const View a = look(), b = other();
  EXPECT(a.counted == b.counted && a.perThread == b.perThread && a.member == b.member && a.once == b.once);
  EXPECT(a.pick == b.pick && a.sum == 7 + 3 + 12 + 2 + 13 + 5 + 13 + 56 + 24 && b.sum == a.sum);
  EXPECT(made == 4 && destroyed == 0);
  EXPECT(__stop_entries - __start_entries == 1 && entry == 5);
  pthread_t thread;
  pthread_create(&thread, nullptr, [](void*) { return look().perThread == other().perThread ? &made : (void*)0; }, nullptr);
  void* same;
  pthread_join(thread, &same);
  EXPECT(same && made == 5 && destroyed == 1);
  puts("ok");
}
#endif
