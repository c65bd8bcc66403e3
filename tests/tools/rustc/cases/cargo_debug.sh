# A build script, a procedural macro, libraries, tests, doctests and an example.
workspace
cargo test >log 2>&1
same 3 "$(count '^test .* ok$' log)"
same 99 "$(target/debug/examples/more)"
is_ours target/debug/deps/libshapes-*.rlib
cargo check -q
cargo doc -q --no-deps
