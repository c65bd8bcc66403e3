echo '#[no_mangle] pub extern "C" fn next(n: u32) -> u32 { n ^ 3 }' >my-lib.rs
echo 'int next(int); int main(void) { return next(1) != 2; }' >user.c
# The same files as without us.
for flags in --emit=obj --emit=asm,link,dep-info '--emit=obj,metadata -o a.b' '--emit=asm -o c' \
  '--emit=obj=d,link=e' '-o g' --emit=llvm-ir '--emit=link,obj -Cextra-filename=-x --out-dir f'; do
  for compiler in ours plain; do
    mkdir -p $compiler
    (cd $compiler && $compiler --crate-type lib ../my-lib.rs $flags 2>/dev/null)
  done
done
same "$(ls -R plain | tail -n +2 | grep -v :)" "$(ls -R ours | tail -n +2 | grep -v :)"
cmp plain/my-lib.d ours/my-lib.d
for file in my-lib.o a.o d e g libmy_lib.rlib f/my-lib-x.o; do is_ours ours/$file; done
cp ours/c c.s
for code in ours/my-lib.o ours/my-lib.s c.s; do cc user.c $code; ./a.out; done
fails grep -q '\.ident' c.s
