test_honours_the_static_model() {
  echo 'int a; __attribute__((section(".rodata.x"))) int *const p = &a; int *const q = &a;
    int main(void) { int *const *volatile r = &q; return *p + **r; }' >constant.c
  echo '__thread int t = 3; extern __thread int u; void _start(void) { t += u; for (;;); }' >thread.c
  for level in -O0 -O2; do
    usm-cc $level -fno-pic -no-pie constant.c; ./a.out
    readelf -SW a.out | grep ' \.rodata' | lacks ' WA '
    for target in x86_64 aarch64 riscv64; do
      usm-cc $level --target=$target-linux-gnu -fno-pic -c constant.c thread.c
      readelf -SW constant.o | lacks 'rel\.ro| \.rodata.* WA '
      readelf -rW thread.o | lacks 'TLSGD|TLS_GD|TLSDESC'
      usm-cc $level --target=$target-linux-gnu -fPIC -c constant.c thread.c
      readelf -SW constant.o | has 'rel\.ro'
      readelf -rW thread.o | has 'TLSGD|TLS_GD|TLSDESC'
    done
  done
}

test_avoids_the_plt() {
  [[ $(uname -m) == x86_64 ]] || exit 77
  echo '#include <stdio.h>
    __attribute__((noinline)) int say(const char *text) { __attribute__((musttail)) return puts(text); }
    int main(int n, char **v) { printf("%d", n); say("x"); }' >calls.c
  for flags in -O0 -O2 '-O2 -fPIC' '-O2 -fno-integrated-as'; do
    usm-cc $flags -fno-plt -c calls.c; is_ours calls.o
    readelf -rW calls.o | grep -E 'puts|printf' | lacks PLT32
    readelf -rW calls.o | has 'GOTPCRELX.*puts'
    usm-cc calls.o; prints 1x ./a.out
  done
  falls_back -fno-plt -fno-plt --target=aarch64-linux-gnu
}

test_links_libm_as_needed() {
  echo '#include <math.h>
    int main(int n, char **v) { return (int)(n * log(2.0) + pow(n, 2)) - 1; }' >math.c
  usm-cc -O2 -c math.c
  for flags in '' -static; do usm-cc $flags math.o; ./a.out; done
  usm-cc -O0 -fPIC -shared math.c -o libmath.so; readelf -d libmath.so | has 'libm\.so'
  usm-cc -fPIC -shared twice.c -o libtwice.so; readelf -d libtwice.so | lacks 'libm\.so'
  usm-cc -O0 -c math.c; fails usm-cc math.o
}

test_links_again_with_llvm() {
  # LLVM works out what the loop gives, and so drops the call.
  echo 'void missing(void);
    int main(int n, char **v) {
      unsigned sum = 0;
      for (unsigned i = 0; i != (unsigned)n; i++) sum += 3;
      if (sum != 3u * n) missing();
    }' >guard.c
  prints '*undefined*missing*' usm-cc -O2 guard.c; [[ ! -e a.out ]]
  for flags in '' -fno-integrated-as; do
    prints 'usm-cc: guard.c, twice.c is compiled by LLVM: it links only*away' \
      env USM_FALLBACK= usm-cc -O2 guard.c twice.c $flags
    ./a.out; rm a.out
  done
  USM_FALLBACK=quiet usm-cc -O2 -x c - <guard.c; ./a.out
  USM_FALLBACK= same_as_clang main.c
  USM_FALLBACK= same_as_clang main.c -O2 -Wl,--gc-sections
}

test_runs_a_linker_that_calls_it() {
  printf '#!/bin/sh\nusm-cc -c twice.c -o late.o && exec ld "$@" late.o\n' >wrapper; chmod +x wrapper
  usm-cc main.c --ld-path="$PWD/wrapper"; prints 42 ./a.out
}

test_leaves_the_drivers_own_flags_to_it() {
  export USM_FALLBACK=quiet
  mkdir sub; cp main.c twice.c sub
  usm-cc -working-directory "$PWD/sub" main.c twice.c -o first
  echo "'-working-directory=$PWD/sub'" >flags
  usm-cc @flags main.c twice.c -o second
  prints 42 sub/first; prints 42 sub/second; [[ ! -e first && ! -e second ]]
  usm-cc main.c twice.c -fproc-stat-report | has '^ld.*output=a.out'
}

test_replaces_a_link_at_the_output() {
  echo kept >target; ln -s target twice.o
  usm-cc -c twice.c; prints kept cat target; [[ ! -L twice.o ]]; is_ours twice.o
  ln -s /dev/null nowhere.o; usm-cc -c twice.c -o nowhere.o; [[ -L nowhere.o ]]
}
