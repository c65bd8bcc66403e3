# What we do not compile goes to LLVM.

test_falls_back_for_flags() {
  falls_back -fsanitize=address -fsanitize=address
  falls_back -flto -flto
  falls_back coverage --coverage
  falls_back -pg -pg
  falls_back -finstrument-functions -finstrument-functions
  falls_back '-mllvm -inline-threshold=1' -mllvm -inline-threshold=1
  falls_back -fno-unique-section-names -ffunction-sections -fno-unique-section-names
  falls_back -fno-use-init-array -fno-use-init-array
  falls_back -femulated-tls -femulated-tls
  falls_back -fno-zero-initialized-in-bss -fno-zero-initialized-in-bss
  falls_back -fwarn-stack-size -Wframe-larger-than=4096
  falls_back -stack-usage-file -fstack-usage
  falls_back -mrelax-relocations=no --target=x86_64-linux-gnu -Wa,-mrelax-relocations=no
  falls_back -dwarf-version=4 -gdwarf-4
  falls_back split-dwarf -g -gsplit-dwarf -gno-pubnames
  falls_back compress -g -gz
  falls_back macro -g -fdebug-macro
  falls_back -fembed-bitcode -fembed-bitcode=marker
  falls_back 'Code Model' --target=x86_64-linux-gnu -mcmodel=large
  falls_back i386 --target=i386-linux-gnu
  falls_back android --target=aarch64-linux-android
}

test_compiles_with_common_flags() {
  for USM_CLANG in clang-19 clang-22; do
    needs $USM_CLANG
    usm-cc -c twice.c -O2 -g3 -pipe -pthread -fPIC -fvisibility=hidden -fno-strict-aliasing -fwrapv -fno-plt \
      -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2 -Wa,--noexecstack -march=native \
      -fno-omit-frame-pointer -fasynchronous-unwind-tables -fno-semantic-interposition -ffast-math -fcommon \
      -funroll-loops -fno-builtin-malloc -ftrivial-auto-var-init=zero -grecord-gcc-switches -fopenmp '-DA=-x b:*'
    usm-cc -c twice.c -gline-tables-only -ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables
    usm-cc -c -x c++ twice.c -gz -std=c++20 -fno-exceptions -fno-rtti -fvisibility-inlines-hidden -w
  done
}

test_falls_back_for_a_refusal() {
  USM_FALLBACK=
  for flags in -c ''; do
    usm-cc -Wall $flags refused.c $([[ $flags ]] || echo main.c) 2>messages
    prints 1 grep -c 'refused.c is compiled by LLVM: .*zero-call-used-regs' messages
    prints 1 grep -c 'warning: unused' messages
  done
  is_llvms refused.o; prints 42 ./a.out
  usm-cc -Wall -x c - -c -o piped.o <refused.c 2>messages
  prints 1 grep -c 'warning: unused' messages
  usm-cc main.c piped.o; prints 42 ./a.out
}

test_falls_back_for_coroutines() {
  cat >x.cc <<'END'
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Task set(int& x) { x = 7; co_return; }
int main() { int x = 0; set(x); return x; }
END
  prints 'usm-c++: x.cc is compiled by LLVM: *coro*' env USM_FALLBACK= usm-c++ -std=c++20 x.cc
  exits 7 ./a.out
}

test_follows_the_policy() {
  touch refused.o
  prints 'usm-cc: error: refused.c needs LLVM*' usm-cc -c refused.c
  fails test -e refused.o
  exits 1 usm-cc -flto -c twice.c
  prints '' env USM_FALLBACK=quiet usm-cc -c refused.c; is_llvms refused.o
  prints "*USM_FALLBACK is 'no'*" env USM_FALLBACK=no usm-cc -c twice.c
  USM_FALLBACK=quiet USM_KEEP=kept usm-cc -c refused.c
  prints '*zero-call-used-regs*' usm-ssa -c kept/refused-*.bc
}

test_gives_the_diagnostics_of_llvms_back_end() {
  echo '__attribute__((KIND("do not"))) void f(void); void g(void) { f(); }' >x.c
  same_as_clang -O2 -c x.c -DKIND=error
  USM_FALLBACK=quiet same_as_clang -O2 -c x.c -DKIND=warning
  usm-cc -c x.c -DKIND=warning -Wno-attribute-warning
  echo 'void f(void) { __asm__("nonsense"); }' >x.c; same_as_clang -c x.c
  echo 'void f(char*); void g(void) { char big[999]; f(big); }' >x.c; USM_FALLBACK=quiet same_as_clang -c x.c -Wframe-larger-than=99
}

# In a copy of the product, the plugins are replaced by one that crashes as it is loaded.
test_survives_a_crash() {
  local programs
  programs=$(dirname "$(command -v usm-cc)")
  mkdir -p bin lib/usm; cp "$programs/usm-cc" bin; cp "$programs/../lib/libusm-core.so" lib
  echo '__attribute__((constructor)) void crash(void) { __builtin_abort(); }' >crash.c
  clang -shared -fPIC crash.c -o "lib/usm/usm-$(uname -m).so"
  prints '*compiled by LLVM: internal error: Aborted*USM_KEEP*--reduce*' env USM_FALLBACK= bin/usm-cc main.c twice.c
  prints 42 ./a.out
  fails bin/usm-cc -c twice.c
}

test_loses_no_flag_of_the_code_generator() {
  falls_back line-directives-only -gline-directives-only
  echo '__thread int t; int get(void) { return t; }' >thread.c
  usm-cc --target=x86_64-linux-gnu -mtls-dialect=gnu2 -fPIC -c twice.c
  usm-cc --target=x86_64-linux-gnu -mtls-dialect=gnu2 -c thread.c
  USM_FALLBACK=quiet usm-cc --target=x86_64-linux-gnu -mtls-dialect=gnu2 -fPIC -c thread.c
  readelf -rW thread.o | has TLSDESC
}

test_applies_warning_flags_to_the_assembler() {
  echo '__asm__(".warning \"x\"");' >warns.c
  for flag in -Werror -Werror=inline-asm -Wno-inline-asm; do USM_FALLBACK=quiet same_as_clang -c warns.c $flag; done
}
