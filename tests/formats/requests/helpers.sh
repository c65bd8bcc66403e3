# For the `check:` lines of the cases. They run in an empty folder, with these variables:
#   F the case's file   O -O0 or -O2   T the target   CC its gcc   RUN what goes before a program to run it
set -o pipefail

# The case as LLVM IR, in x.ll: by clang with these flags, or as its -O2 hands it to the optimiser.
ir() { clang-19 --target="$T-linux-gnu" -w -S -emit-llvm "$@" "$F" -o x.ll; }
raw() { ir -O2 -Xclang -disable-llvm-passes "$@"; }

# Compiles x.ll, or the case itself, to x.o and x.s.
compile() {
  local source=x.ll
  [[ -f $source ]] || source=$F
  usm-ssa "$O" -t "$T" --verify -c "$source" -o x.o && usm-ssa "$O" -t "$T" -S "$source" -o x.s
}
# Also links, with these arguments.
build() { compile && $CC -w -O1 x.o "$@" -lm; }
# The flags to link with bfd, gold or lld, and to have it drop unused sections.
linking() { echo "-B$(dirname "$(realpath "$(command -v ld.lld-19)")") -fuse-ld=$1 -Wl,--gc-sections"; }
# For a case in two parts: has gcc compile what stands under `#ifdef THEIRS`.
gcc_part() { $CC -w -O1 -DTHEIRS "$F" "$@"; }
link_cxx() { $CC "$@" -lstdc++ -Wl,-rpath,"$PWD"; }
# What the case's comment after `prints:` says.
expectation() { sed -n 's/^.* prints: //p' "$F"; }
run() { $RUN ./a.out "$@"; }

# Whether the command's output, with its errors, matches the pattern.
prints() {
  local expected=$1 found
  shift
  found=$("$@" 2>&1)
  [[ $found == $expected ]] || { echo "expected '$expected', not '$found'" && false; }
}
exits() {
  local expected=$1
  shift
  "$@"
  [[ $? == "$expected" ]]
}
elf() { readelf --wide "$@" x.o; }
# The assembly of one function.
body() { sed -n "/^$1:/,/\.size/p" x.s; }
# Whether the input has a line that matches. Unlike grep -q, it reads all, so the writer cannot fail.
has() { grep -E -- "$1" >/dev/null; }
lacks() { ! grep -E -- "$1"; }
# Lists those of the functions whose assembly has the pattern.
naming() {
  local pattern=$1 function
  shift
  for function; do body "$function" | has "$pattern" && echo -n "$function "; done
}

# Compiles a host of the C API, with these arguments.
with_library() {
  local lib=$(dirname "$(command -v usm-ssa)")/../lib
  $CC -I"${F%/tests/*}/include" "$@" -L"$lib" -lusm -Wl,-rpath,"$lib"
}
# Runs the case's `gdb:` lines on the command. Each of its `shows:` lines has to be a line of the output.
shows() {
  local line status=0
  sed -n 's/^[/; ]*gdb: //p' "$F" >commands.gdb
  gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set breakpoint pending on' -x commands.gdb --args "$@" &>gdb.log
  while read -r line; do
    grep -qxF -- "$line" gdb.log || { echo "gdb does not show '$line'" && status=1; }
  done < <(sed -n 's/^[/; ]*shows: //p' "$F")
  ((status == 0)) || { cat gdb.log && false; }
}
same_code() { cmp <(readelf -x .text "$1" | grep '^ *0x') <(readelf -x .text "$2" | grep '^ *0x'); }
# Whether the LLVM text gives the same object with -g as the bitcode that the command makes of it.
same_from_bitcode() {
  "${@:2}" "$1" -o same.bc && usm-ssa "$O" -g -c same.bc -o bitcode.o && usm-ssa "$O" -g -c "$1" -o text.o &&
    cmp bitcode.o text.o
}
