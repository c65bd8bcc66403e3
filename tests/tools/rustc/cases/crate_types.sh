library && program
ours -O --crate-type dylib -Cprefer-dynamic sum.rs
ours main.rs --extern sum=libsum.so -Cprefer-dynamic
same 5050 "$(LD_LIBRARY_PATH=.:$(rustc --print target-libdir) ./main)"

echo '#[no_mangle] pub extern "C" fn total(n: u64) -> u64 { sum(n) }' >>sum.rs
echo 'long total(long); int main(void) { return total(10) != 55; }' >user.c
mkdir out
ours -O --crate-type rlib,cdylib,staticlib sum.rs --out-dir out
cc user.c out/libsum.a -o static
./static
cc user.c out/libsum.so -o shared
LD_LIBRARY_PATH=out ./shared
is_ours out/libsum.rlib

# The source may name the crate and its type.
printf '#![crate_type = "lib"]\n#![crate_name = "named"]\n' | cat - sum.rs | ours -
is_ours libnamed.rlib
