# A second run of rustc makes another crate than the one whose metadata has been announced.
cat >clock.rs <<'END'
extern crate proc_macro;
#[proc_macro]
pub fn now(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos().to_string().parse().unwrap()
}
END
ours --crate-type proc-macro clock.rs
printf '%s\n' "$refused" 'pub const NOW: u128 = clock::now!();' >late.rs
late() {
  USM_FALLBACK=quiet ours --crate-type lib late.rs --extern clock=libclock.so --emit=metadata,link \
    --error-format=json --json=artifacts 2>log
}
fails late
grep -q 'Build again' log
[[ ! -e liblate.rlib ]]
late
same 2 "$(count '"artifact"' log)"
is_llvms liblate.rlib
