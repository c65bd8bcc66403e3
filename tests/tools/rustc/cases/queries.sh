hello
for query in -vV '--print sysroot' '--print=cfg -Clto' '--print file-names hello.rs' '-C help' '--explain E0001'; do
  same "$(rustc $query)" "$(usm-rustc rustc $query)"
done
[[ ! -e hello ]]

echo 'fn main() { let unused = 1; missing() }' >wrong.rs
for format in human json; do
  fails plain wrong.rs --error-format=$format 2>expected
  fails ours wrong.rs --error-format=$format 2>found
  cmp expected found
done
usm-rustc --help | grep -q RUSTC_WRAPPER
fails usm-rustc hello.rs 2>log
grep -q usage log
fails usm-rustc no-such-rustc hello.rs 2>log
grep -q no-such-rustc log
