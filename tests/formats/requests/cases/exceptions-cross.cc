// Exceptions pass both ways between our code and gcc's, each of which has a copy of `relay` in a comdat.
// check: gcc_part -c -o theirs.o && raw && compile && for linker in bfd lld; do for objects in 'x.o theirs.o' 'theirs.o x.o' 'x.s theirs.o' 'theirs.o x.s'; do link_cxx $objects $(linking $linker) && prints "$(expectation)" run || exit; done; done
// check: gcc_part -shared -fPIC -o libtheirs.so && raw && compile && for linker in bfd lld; do link_cxx x.o libtheirs.so $(linking $linker) && prints "$(expectation)" run || exit; done
// check: gcc_part -c -o theirs.o && raw -fPIC -g && for linker in bfd lld; do usm-ssa $O -g --function-sections --data-sections -c x.ll -o x.o && $CC -shared x.o -lstdc++ $(linking $linker) -o libours.so && link_cxx theirs.o libours.so && prints "$(expectation)" run || exit; done
// check: gcc_part -c -o theirs.o && raw $(case $T in x86_64) echo -fcf-protection;; aarch64) echo -mbranch-protection=pac-ret+b-key+bti;; esac) -fstack-protector-all && compile && link_cxx x.o theirs.o && prints "$(expectation)" run && link_cxx x.s theirs.o && prints "$(expectation)" run
// prints: Ortfault 1|Trfault 2|Orlong 3t|Trother 8|O4rt|T4r|Ofaultrt|Tfaultr|Ortother 256|Trother 512|
#include <pthread.h>
#include <stdio.h>

#include <stdexcept>

struct Trace {
  char letter;
  ~Trace() { putchar(letter); }
};
struct Fault : std::runtime_error {
  Fault(int number) : runtime_error("fault"), code(number) {}
  int code;
};

inline __attribute__((noinline)) int relay(void (*raise)(int), int code) {
  Trace trace{'r'};
  try {
    raise(code);
  } catch (const Fault& fault) {
    switch (fault.code) {
      case 1: return puts("one");
      case 2: throw;
      case 3: throw 3L;
      case 4: return putchar('4');
      case 5: return printf("%s", fault.what());
      case 6: throw 6.0;
    }
  }
  return 0;
}

int viaTheirs(void (*raise)(int), int code);
void raiseTheirs(int code);
void* runOurs(void*);

#ifdef THEIRS
int viaTheirs(void (*raise)(int), int code) {
  Trace trace{'t'};
  try {
    return relay(raise, code);
  } catch (long number) {
    return printf("long %ld", number);
  }
}

void raiseTheirs(int code) {
  Trace trace{'T'};
  throw Fault(code);
}

int main() {
  pthread_t thread;
  pthread_create(&thread, nullptr, runOurs, nullptr);
  return pthread_join(thread, nullptr);
}
#else
static void raiseOurs(int code) {
  Trace trace{'O'};
  throw Fault(code);
}

// Ending a thread unwinds it by force.
void* runOurs(void*) {
  Trace trace{'\n'};
  double kept = 0.5;
  for (int code = 2; code <= 6; code++) {
    for (const bool theyRaise : {false, true}) {
      kept *= 2;
      try {
        theyRaise ? relay(raiseTheirs, code) : viaTheirs(raiseOurs, code);
      } catch (const std::exception& error) {
        printf("%s %g", error.what(), kept);
      } catch (...) {
        printf("other %g", kept);
      }
      putchar('|');
    }
  }
  pthread_exit(nullptr);
}
#endif
