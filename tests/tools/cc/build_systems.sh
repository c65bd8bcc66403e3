# The tools that people build with.

test_is_reproducible() {
  echo 'int late(int x) { __asm__("nop" : "+r"(x)); return x; }' >assembly.c
  for map in . '' /source; do
    for folder in one other/place; do
      mkdir -p $folder; cp main.c twice.c assembly.c $folder
      (cd $folder; usm-cc -O2 -g -grecord-command-line -ffile-prefix-map="$PWD=$map" -c "$PWD/twice.c"
        usm-cc -g -ffile-prefix-map="$PWD=$map" main.c twice.c assembly.c)
    done
    cmp one/a.out other/place/a.out
    fails grep -a -e "$TMPDIR" -e driver-only -e front-end one/twice.o one/a.out
  done
}

test_works_with_cmake() {
  needs cmake ninja
  echo 'extern "C" int twice(int); int main() { return twice(4); }' >x.cc
  echo '#include <stddef.h>' >common.h
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(p C CXX)
add_library(twice SHARED twice.c)
target_precompile_headers(twice PRIVATE common.h)
add_executable(x x.cc)
target_link_libraries(x twice)
message("${CMAKE_CXX_COMPILER_ID} links ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES}")
END
  CC=usm-cc CXX=usm-c++ cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=Release 2>&1 | has 'Clang links stdc\+\+'
  ninja -C out; is_ours out/CMakeFiles/twice.dir/twice.c.o
  exits 8 out/x
}

test_works_with_meson() {
  needs meson ninja
  echo "project('p', 'c')
assert(meson.get_compiler('c').get_id() == 'clang' and meson.get_compiler('c').has_function('puts'))
assert(not meson.get_compiler('c').has_argument('-fnonsense'))
executable('x', 'main.c', link_with: shared_library('twice', 'twice.c'))" >meson.build
  CC=usm-cc meson setup out; ninja -C out
  is_ours out/x.p/main.c.o; prints 42 out/x
}

test_works_with_autoconf_and_libtool() {
  needs autoreconf automake libtoolize make
  printf '%s\n' 'AC_INIT(p, 1)' 'AM_INIT_AUTOMAKE(foreign)' AC_PROG_CC LT_INIT 'AC_CONFIG_FILES(Makefile)' \
    AC_OUTPUT >configure.ac
  printf '%s\n' 'lib_LTLIBRARIES = libtwice.la' 'libtwice_la_SOURCES = twice.c' 'bin_PROGRAMS = x' \
    'x_SOURCES = main.c' 'x_LDADD = libtwice.la' >Makefile.am
  autoreconf --install
  ./configure CC=usm-cc | has 'whether to build shared libraries... yes'
  make; is_ours .libs/twice.o; prints 42 ./x
}

test_works_under_ccache() {
  needs ccache clang-19 clang-22
  export CCACHE_DIR=$PWD/cache CCACHE_COMPILERCHECK='%compiler% --usm-identity'
  hits() { ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { sum += $2 } END { print sum }'; }
  usm-cc -O2 -g -c twice.c -o plain.o
  for _ in 1 2; do ccache usm-cc -O2 -g -MD -c twice.c; cmp twice.o plain.o; done
  prints 1 hits
  USM_CLANG=clang-19 ccache usm-cc -O2 -g -MD -c twice.c
  prints 1 hits
  mkdir links
  for name in usm-cc "$USM_CLANG"; do ln -s "$(command -v ccache)" "links/$name"; done
  PATH=$PWD/links:$PATH usm-cc -O2 -g -MD -c twice.c; cmp twice.o plain.o
}

test_works_under_distcc() {
  needs distcc distccd python3
  local port
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  command -v usm-cc >compilers
  # The server gives up root, and then has to reach its files.
  chmod a+rx .; chmod a+rwx tmp
  DISTCC_CMDLIST=$PWD/compilers distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --port "$port" \
    --enable-tcp-insecure --jobs 1 --log-stderr --log-level info 2>server.log &
  trap "kill $!" EXIT
  eventually grep -q listening server.log
  export DISTCC_HOSTS=127.0.0.1:$port DISTCC_DIR=$PWD DISTCC_FALLBACK=0
  distcc usm-cc -O2 -c twice.c -o remote.o
  eventually grep -q COMPILE_OK server.log
  usm-cc -O2 -c twice.c; cmp twice.o remote.o
  distcc usm-cc -O2 -g -c main.c; usm-cc main.o remote.o; prints 42 ./a.out
}

test_borrows_only_spare_job_slots() {
  needs strace
  for index in $(seq 4000); do echo "int f$index(int x) { return x * $index + (x >> 3); }"; done >big.c
  threads() { strace -f -e trace=clone,clone3 usm-cc -c big.c -o "$1" 2>&1 | grep -c CLONE_THREAD || true; }
  prints 0 threads alone.o
  USM_THREADS=2 prints 1 threads two.o
  mkfifo slots; exec 7<>slots
  for address in "fifo:$PWD/slots" 7,7; do
    export MAKEFLAGS="-j2 --jobserver-auth=$address"
    prints 0 threads busy.o
    printf + >&7
    prints "$(($(nproc) > 1))" threads spare.o
    read -r -t 1 -n 1 -u 7 token; [[ $token == + ]]
  done
  cmp alone.o two.o; cmp alone.o spare.o
}
