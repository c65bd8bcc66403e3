library
hello
# As rustup's proxy does, it takes a toolchain first.
printf '#!/bin/sh\n[ "$1" = +mine ] && shift && exec rustc "$@"\n' >proxy && chmod +x proxy
usm-rustc ./proxy +mine --crate-type=lib sum.rs
is_ours libsum.rlib
fails usm-rustc env A=b rustc hello.rs 2>log
grep -q 'needs LLVM.*look like the source' log

ours --crate-type=lib sum.rs --emit=obj,metadata -o a.b.c 2>log
is_ours a.o
USM_FALLBACK=quiet ours --crate-type=lib sum.rs --emit=asm --out-dir a,b
[[ -s a,b/sum.s ]]
ours --crate-type=lib sum.rs --emit=asm --error-format=json --json=artifacts 2>log
plain --crate-type=lib sum.rs --emit=asm --error-format=json --json=artifacts 2>expected
cmp log expected

echo 'static A: u8 = 1; #[no_mangle] pub static P: &u8 = &A;' >constant.rs
for model in pic static; do
  ours --crate-type=lib constant.rs --emit=obj -Crelocation-model=$model
  readelf -SW constant.o >$model
done
grep -q 'data.rel.ro.P' pic
grep -q 'rodata.P' static
