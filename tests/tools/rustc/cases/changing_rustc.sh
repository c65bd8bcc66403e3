# Under Cargo, a toolchain is asked for its version once, and again when it has changed.
library
mkdir -p toolchain/bin toolchain/lib/rustlib
install_rustc() {
  printf '#!/bin/sh\necho "$1" >>calls\nrustc "$@" | sed "%s"\n' "$1" >toolchain/bin/rustc
  chmod +x toolchain/bin/rustc
}
build() { CARGO=cargo usm-rustc toolchain/bin/rustc --crate-type lib sum.rs --out-dir . 2>log; }
install_rustc ''
build
build
same 1 "$(count -vV calls)"
install_rustc 's/^LLVM version: .*/LLVM version: 99.0/'
fails build
grep -q 'has LLVM 99.0' log
