export USM_FALLBACK=
# LLVM works out what the loop gives, and so drops the call.
cat >guard.rs <<'END'
extern "C" { fn missing(); }
fn main() {
    let (n, mut i, mut sum) = (std::hint::black_box(5u32), 0u32, 0u32);
    while i != n { i = i.wrapping_add(1); sum = sum.wrapping_add(3) }
    if sum != n.wrapping_mul(3) { unsafe { missing() } }
}
END
ours -O guard.rs 2>log && ./guard
same 1 "$(count 'compiled by LLVM: it links only' log)"
same 0 "$(count undefined log)"
USM_FALLBACK=never fails ours -O guard.rs 2>log
grep -q 'undefined.*missing' log
fails ours guard.rs 2>log
same 0 "$(count 'compiled by LLVM' log)"
same 1 "$(count '^error: linking' log)"

hello
fails ours hello.rs -Clinker=no-such-linker 2>log
fails plain hello.rs -Clinker=no-such-linker 2>expected
cmp log expected

# Each message comes once, whichever run has it.
printf '%s\n' "$refused" 'fn main() { let unused = foreign(1); }' >twice.rs
for format in human json; do
  ours twice.rs --error-format=$format -Wlinker-messages -Clink-arg=-Wl,-z,foo --print link-args >printed 2>log
  same 1 "$(count 'warning: unused variable' log)"
  same 1 "$(count 'warning: linker stderr' log)"
  same 1 "$(count z,foo printed)"
  fails ours twice.rs --error-format=$format -Clink-arg=-lmissing 2>log
  same 1 "$(count 'warning: unused variable' log)"
done
ours hello.rs --print link-args >printed
same 1 "$(wc -l <printed)"

[[ $(uname -m) == x86_64 ]] || exit 0
cat >wide.rs <<'END'
use std::{hint::black_box, sync::atomic::Ordering::{self, SeqCst}};
#[target_feature(enable = "cmpxchg16b")]
unsafe fn swap(p: *mut u128, order: Ordering) -> u128 { core::arch::x86_64::cmpxchg16b(p, 1, 2, order, order) }
#[target_feature(enable = "cmpxchg16b")]
#[no_mangle] pub unsafe fn other(p: *mut u128) -> u128 { core::arch::x86_64::cmpxchg16b(p, 3, 4, SeqCst, SeqCst) }
fn main() { black_box(other as unsafe fn(*mut u128) -> u128); let mut x = 1; unsafe { black_box(swap as unsafe fn(*mut u128, Ordering) -> u128)(&mut x, black_box(SeqCst)) }; println!("{x}") }
END
ours -O wide.rs 2>log
same 2 "$(./wide)"
# No link of a library would show what it lacks.
sed 's/^unsafe fn/#[no_mangle] pub &/; /^fn main/d' wide.rs >swap.rs
ours -O swap.rs --crate-type=lib --emit=obj 2>log
nm swap.o >symbols
fails grep -q __atomic_ symbols
grep -q libatomic log
