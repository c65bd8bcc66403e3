hello && library
falls_back() {
  local reason=$1
  shift
  rm -f out
  fails ours "$@" -o out 2>log
  same 1 "$(count "needs LLVM, and USM_FALLBACK is never: .*$reason" log)"
  [[ ! -e out ]]
  USM_FALLBACK= ours "$@" -o out 2>log
  same 1 "$(count "^usm-rustc: .* is compiled by LLVM: .*$reason" log)"
  same 1 "$(wc -l <log)"
}
for flag in -Cllvm-args=-inline-threshold=9 -Csplit-debuginfo=unpacked -Cdwarf-version=4 -Cno-vectorize-loops; do
  falls_back $flag --crate-type lib sum.rs -g $flag
  is_llvms out
done
falls_back 'Code Model' --crate-type lib sum.rs -Ccode-model=large
echo '#![no_builtins]' | cat - sum.rs >bare.rs
falls_back no_builtins --crate-type lib bare.rs

echo "$refused" >>hello.rs
falls_back win64 hello.rs -Clink-dead-code
same 5050 "$(./out)"
USM_FALLBACK=quiet USM_KEEP=kept ours - -Clink-dead-code <hello.rs 2>log
same '' "$(<log)"
same 5050 "$(./rust_out)"
fails usm-ssa -c kept/*.bc 2>log
grep -q win64 log

USM_FALLBACK=nver fails ours --crate-type lib sum.rs 2>log
grep -q nver log
fails ours hello.rs --target wasm32-unknown-unknown 2>log
grep -q 'target wasm32-unknown-unknown' log
printf '#!/bin/sh\nrustc "$@" | sed "s/^LLVM version: .*/LLVM version: 99.0/"\n' >future && chmod +x future
USM_FALLBACK= usm-rustc ./future --crate-type lib sum.rs 2>log
grep -q 'has LLVM 99.0' log
is_llvms libsum.rlib
