workspace
export CARGO_PROFILE_RELEASE_LTO=thin CARGO_PROFILE_RELEASE_OPT_LEVEL=0
fails cargo build --release 2>log
grep -q 'shapes needs LLVM, and USM_FALLBACK is never: -Clinker-plugin-lto' log
USM_FALLBACK= cargo build --release 2>log
same 1 "$(count 'usm-rustc: app is compiled by LLVM: -Clto=thin' log)"
same 98 "$(target/release/app)"
