hello
echo '#[no_mangle] pub extern "C" fn never_called() {}' >>hello.rs
printf '#!/bin/sh\nprintf "%%s\\n" "$@" >linked\nexec cc "$@"\n' >my-gcc && chmod +x my-gcc
printf '%s\r\n' -OCpanic=abort --codegen linker=./my-gcc '-Clink-arg=-Wl,-rpath,/a b' hello.rs >arguments
ours @arguments
same 5050 "$(./hello)"
grep -qx -e '-Wl,-rpath,/a b' linked
fails grep -q plugin-opt linked
nm hello >symbols
fails grep -q never_called symbols

# So long a command that rustc passes it in a file.
for ((i = 0; i < 70; i++)); do printf -- '-Clink-arg=-L/%0100000d\n' 0; done >>arguments
printf '#!/bin/sh\necho "$@" >linked\nsed -i /-L.0000/d "${1#@}"\nexec cc "$@"\n' >my-gcc
rm hello && ours @arguments
grep -q '^@' linked
same 5050 "$(./hello)"
readelf -d hello | grep -q '/a b'

ours hello.rs -g -Cstrip=symbols -Crelocation-model=static --target "$(rustc --print host-tuple)"
same 5050 "$(./hello)"
readelf -S hello >sections
fails grep -q 'symtab\|debug_line' sections
fails ours hello.rs -Clink-arg=-lmissing 2>log
grep -q lmissing log
