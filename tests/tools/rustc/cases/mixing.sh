# Our rlibs link with plain rustc, also under its LTO, and its rlibs link with us.
library && program
ours -O --crate-type lib -Ccodegen-units=4 sum.rs
(($(ar t libsum.rlib | grep -c rcgu.o) > 1))
for flags in -Copt-level=0 -Clto=thin; do
  plain $flags main.rs --extern sum=libsum.rlib
  same 5050 "$(./main)"
done
ours -O --crate-type lib -Cembed-bitcode=no sum.rs
is_ours libsum.rlib
fails grep -q llvmbc sections
plain -O --crate-type lib sum.rs
ours main.rs --extern sum=libsum.rlib
same 5050 "$(./main)"
