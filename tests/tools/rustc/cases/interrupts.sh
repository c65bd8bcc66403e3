library
# Stands for a rustc that is interrupted just after it has written its outputs.
cat >late <<'END'
#!/bin/sh
rustc "$@" || exit
case "$*" in *linker-plugin-lto*) kill -TERM $PPID ;; esac
END
chmod +x late
for options in '' '--error-format=json --json=artifacts'; do
  fails usm-rustc ./late --crate-type=lib --emit=link,obj sum.rs $options
  [[ ! -e libsum.rlib && ! -e sum.o ]]
done
hello
fails ours hello.rs --emit=link,obj -Clink-arg=-lmissing 2>log
[[ ! -e hello.o ]]

# An error in the source leaves the old output, as with rustc.
ours --crate-type=lib sum.rs
echo 'pub fn wrong() -> u8 { "" }' >>sum.rs
fails ours --crate-type=lib sum.rs 2>log
is_ours libsum.rlib

mkfifo silent && exec 8<>silent
status=0 && timeout -k 20 1 usm-rustc rustc - <silent || status=$?
same 124 $status
