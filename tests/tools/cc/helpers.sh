# For the cases of usm-cc. Each is a function test_NAME, which runs with `set -e` in an empty folder, with our
# programs on PATH and with USM_CLANG set. The oracle is that clang.
set -o pipefail
unset MAKEFLAGS CARGO_MAKEFLAGS USM_KEEP USM_THREADS
mkdir tmp
export USM_FALLBACK=never TMPDIR=$PWD/tmp

needs() {
  for program; do command -v "$program" >/dev/null || { echo "needs $program" && exit 77; }; done
}
clang() { "$USM_CLANG" "$@"; }
has() { grep -E -- "$1" >/dev/null; }
lacks() { ! grep -E -- "$1"; }
# Whether the command's output, with its errors, matches the pattern.
prints() { [[ $("${@:2}" 2>&1) == $1 ]]; }
exits() { [[ $("${@:2}" >&2 && echo 0 || echo $?) == "$1" ]]; }
# `set -e` overlooks a command after `!`, as it does one before `&&`.
fails() { if "$@"; then return 1; fi; }

cat >main.c <<'END'
#include <stdio.h>
int twice(int);
int main(void) { printf("%d\n", twice(21)); }
END
cat >twice.c <<'END'
static int calls;
int twice(int x) { calls++; return x * 2 * calls; }
END
echo 'int broken(void) { return missing; }' >broken.c
# Our back end refuses it, and it has a warning.
echo '__attribute__((zero_call_used_regs("all"))) int twice(int x) { int unused; return x * 2; }' >refused.c

# Only LLVM writes a table of significant addresses.
is_llvms() { readelf -SW "$1" | has llvm_addrsig; }
is_ours() { readelf -SW "$1" | has '\.text' && fails is_llvms "$1"; }

# What a compiler prints, its status and the files that it leaves, in a fresh copy of the sources.
behaviour() {
  rm -rf copy && mkdir copy && cp -- *.[chsS] copy 2>/dev/null
  (cd copy && touch stale.o && { "$@" 2>&1 <../main.c && echo success || echo "status $?"; } &&
    ls -A && { cat -- *.d 2>/dev/null || true; }) | sed -E "s,$TMPDIR/[^ :]*,TEMPORARY,g; s,.*\(\.text\+\w*\),CODE,"
}
same_as_clang() {
  behaviour clang "$@" >theirs
  behaviour usm-cc "$@" >ours
  diff theirs ours
}

# With these flags, twice.c goes to LLVM, with one line that has the pattern.
falls_back() {
  local pattern=$1
  shift
  prints "usm-cc: twice.c is compiled by LLVM: *$pattern*" env USM_FALLBACK= usm-cc -c twice.c -o ours.o "$@"
  mv ours.o fallen.o
  clang -c twice.c -o ours.o "$@"
  cmp fallen.o ours.o
}

# Waits up to a minute for the command to succeed.
eventually() {
  for _ in $(seq 600); do "$@" && return || sleep 0.1; done
  false
}
