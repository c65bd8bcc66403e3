# For the scripts in cases/. Each runs in an empty folder, and fails at its first command that does.
set -eEuo pipefail
trap 'echo "line $LINENO fails: $BASH_COMMAND" >&2' ERR
here=$(dirname "${BASH_SOURCE[0]}")
export USM_FALLBACK=never RUSTC_WRAPPER=usm-rustc CARGO_NET_OFFLINE=true CARGO_TERM_COLOR=never
unset RUSTFLAGS CARGO_TARGET_DIR CARGO_INCREMENTAL USM_KEEP

ours() { usm-rustc rustc --edition 2021 "$@"; }
plain() { rustc --edition 2021 "$@"; }
fails() { ! "$@"; }
same() { [[ $1 == "$2" ]] || { echo "expected '$1', not '$2'" >&2 && false; }; }
# How many lines of a file match.
count() { grep -c -e "$1" "$2" || true; }
workspace() { cp -r "$here/workspace/." .; }

# LLVM ends each object with a comment that names rustc.
is_ours() { readelf -S "$1" >sections 2>/dev/null || true; grep -q '\.text' sections && ! grep -q '\.comment' sections; }
is_llvms() { readelf -S "$1" >sections 2>/dev/null || true; grep -q '\.comment' sections; }

library() { echo 'pub fn sum(n: u64) -> u64 { (1..=n).collect::<Vec<_>>().iter().sum() }' >sum.rs; }
program() { echo 'fn main() { println!("{}", sum::sum(100)) }' >main.rs; }
hello() { echo 'fn main() { println!("{}", (1..=100u64).sum::<u64>()) }' >hello.rs; }
# A function that LLVM can compile and we cannot.
refused='#[no_mangle] #[inline(never)] pub extern "win64" fn foreign(n: u64) -> u64 { n + 1 }'
