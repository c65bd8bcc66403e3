workspace
cargo build -q --release --message-format=json >messages
same 98 "$(target/release/app)"
is_ours target/release/deps/libshapes-*.rlib
same 0 "$(count compiler-message messages)"
cargo build -v --release 2>log
same 3 "$(count Fresh log)"
