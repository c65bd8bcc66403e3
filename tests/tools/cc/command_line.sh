# usm-cc takes clang's command line.

test_compiles_and_links() {
  for USM_CLANG in clang-19 clang-22; do
    needs $USM_CLANG
    usm-cc -O2 -g -c twice.c
    is_ours twice.o
    usm-cc main.c twice.o; prints 42 ./a.out
    usm-cc -Os main.c twice.c -o both; prints 42 ./both
    usm-cc -c main.c twice.c; is_ours main.o
    usm-cc -fPIC -shared twice.c -o libtwice.so
    usm-cc -fno-pic -no-pie main.c ./libtwice.so; prints 42 ./a.out
  done
  prints '' ls -A tmp
}

test_compiles_cxx() {
  echo 'extern "C" int puts(const char*); int main() { try { throw "up"; } catch (const char* s) { puts(s); } }' >x.cc
  usm-c++ -O2 x.cc; prints up ./a.out
  ln -s "$(command -v "$USM_CLANG")" front
  USM_CLANG=./front usm-c++ x.cc; prints up ./a.out
}

test_compiles_for_other_targets() {
  for target in aarch64 riscv64; do
    needs $target-linux-gnu-gcc qemu-$target
    usm-cc --target=$target-linux-gnu -O2 -g -c twice.c; is_ours twice.o
    usm-cc --target=$target-linux-gnu main.c twice.o
    prints 42 qemu-$target -L /usr/$target-linux-gnu ./a.out
  done
}

test_chooses_the_level() {
  echo 'static int inner(void) { return 1; } int outer(void) { return inner(); }' >x.c
  for level in '' -O0 '-O2 -O0'; do usm-cc $level -S x.c -o - | has inner; done
  for level in -O -O1 -O3 -Os -Oz -Og; do usm-cc $level -S x.c -o - | lacks inner; done
}

test_takes_every_kind_of_input() {
  usm-cc -c main.c
  links() { usm-cc "$@" main.o; prints 42 ./a.out; rm a.out; }
  usm-cc -S twice.c; links twice.s
  cp twice.s upper.S; links upper.S
  usm-cc -E twice.c -o twice.i; links twice.i
  usm-cc -S -emit-llvm twice.c; usm-cc -c twice.ll; is_ours twice.o; links twice.o
  usm-cc -c -emit-llvm twice.c; links twice.bc
  links -x c - -x none <twice.c
  links -x c <(cat twice.c) -x none
  links -save-temps twice.c; lacks addrsig <twice.s
  links -fno-integrated-as -g twice.c
  cp twice.c 'a "$b\.c'; links 'a "$b\.c'
  echo '-O2 -c "twice.c" -o from-file.o' >arguments; usm-cc @arguments; is_ours from-file.o
}

test_passes_on_a_very_long_command() {
  { echo main.c twice.c; seq -f '-Wl,--defsym=symbol_with_a_long_name_%.0f=1' 60000; } >arguments
  usm-cc @arguments; prints 42 ./a.out
}

test_writes_every_kind_of_output() {
  usm-cc -c twice.c
  usm-cc -c twice.c -o - | cmp - twice.o
  usm-cc -c twice.c -ojoined.o; cmp joined.o twice.o
  usm-cc -c twice.c -o closed.o <&- >&- 2>&-; cmp closed.o twice.o
  usm-cc -c twice.c -o /dev/null; test -c /dev/null
}

test_uses_precompiled_headers() {
  echo 'static inline int factor(void) { return 2; }' >factor.h
  echo 'int twice(int x) { return x * factor(); }' >x.c
  usm-cc -O2 -x c-header factor.h -o factor.pch
  usm-cc -O2 -include-pch factor.pch -c x.c; is_ours x.o
  usm-cc main.c x.o; prints 42 ./a.out
}

test_writes_dependencies_as_clang_does() {
  for flags in -MD '-MMD -MP -o x$.y.o' '-MD -MF z.d -o x.o' '-MD -MT target' '-Wp,-MD,z.d -o x.o' -MM; do
    same_as_clang -c main.c $flags
  done
  same_as_clang -MMD main.c twice.c -o program
}

test_answers_questions_as_clang_does() {
  for flags in --version -v -dumpmachine -print-search-dirs -print-prog-name=ld '-E -dM -x c -' ''; do
    same_as_clang $flags
  done
  echo --version >arguments.h; same_as_clang @arguments.h
  clang -c main.c twice.c; same_as_clang -v ../main.o ../twice.o
}

test_fails_as_clang_does() {
  same_as_clang -c broken.c -o stale.o
  same_as_clang -c broken.c twice.c
  same_as_clang broken.c main.c
  same_as_clang main.c -o stale.o
  same_as_clang -c missing.c
  same_as_clang -c twice.c -fnonsense
  same_as_clang -c twice.c -o no/folder.o
  same_as_clang -c twice.c main.c -o one.o
  same_as_clang -c twice.c -lm -Wmissing-prototypes
  same_as_clang -c twice.c -lm -Werror
  prints '' ls -A tmp
}

test_keeps_colours_on_a_terminal() {
  needs script
  for flags in -c ''; do
    TERM=xterm script -qc "usm-cc $flags -Wmissing-prototypes main.c twice.c" /dev/null | has $'\e\\[.*warning'
  done
}

test_starts_clang_once_for_one_file() {
  printf '#!/bin/sh\necho >>starts; exec %s "$@"\n' "$USM_CLANG" >counting; chmod +x counting
  USM_CLANG=./counting usm-cc -O2 -MD -c twice.c -o quick.o
  prints 1 wc -l <starts
  usm-cc -O2 -c twice.c main.c; cmp quick.o twice.o
}

test_gives_each_definition_a_section() {
  usm-cc -ffunction-sections -fdata-sections -c twice.c
  readelf -SW twice.o | has '\.text\.twice'
  readelf -SW twice.o | has '\.bss\.calls'
}

test_finds_clang() {
  needs clang-19 clang-22
  mkdir bin
  for name in cc c++ clang clang-22; do ln -s "$(command -v usm-cc)" bin/$name; done
  ln -s "$(command -v clang-19)" bin/clang-19
  unset USM_CLANG
  PATH=$PWD/bin cc --version | has 'version 19'
  PATH=$PWD/bin:$PATH c++ --version | has 'version 22'
  mv bin/clang-19 bin/clang
  PATH=$PWD/bin cc --version | has 'version 19'
  rm bin/clang
  prints '*no clang on PATH*' env PATH="$PWD/bin" cc -c twice.c
  prints "*USM_CLANG is 'usm-cc'*" env USM_CLANG=usm-cc usm-cc -c twice.c
  printf '#!/bin/sh\nexec usm-cc "$@"\n' >loop; chmod +x loop
  prints '*./loop leads back*' env USM_CLANG=./loop usm-cc -c twice.c
}

test_cleans_up_after_a_signal() {
  mkfifo slow.h
  usm-cc -include slow.h -c twice.c &
  exec 3>slow.h # until clang has opened it
  kill -TERM $!
  local status=0
  wait $! || status=$?
  ((status == 143))
  prints '' ls -A tmp
  fails test -e twice.o
}
