# Cargo has started on `app` by the time that we refuse `shapes`.
workspace
printf '%s\n' "$refused" 'fn unused() {}' >>shapes/src/lib.rs
fails cargo build 2>log
same 1 "$(count 'shapes needs LLVM.*win64' log)"
export USM_FALLBACK=
cargo build 2>log
same 1 "$(count 'shapes is compiled by LLVM: .*win64' log)"
same 1 "$(count 'is never used' log)"
same 98 "$(target/debug/app)"
is_llvms target/debug/deps/libshapes-*.rlib
is_ours target/debug/deps/libapp-*.rlib
same 98 "$(cargo run -q --release 2>log)"
cargo build -q --message-format=json >messages 2>log
same 1 "$(count '"reason":"compiler-message".*is compiled by LLVM' messages)"
same '' "$(<log)"
