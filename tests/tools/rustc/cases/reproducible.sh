threads=1
for folder in one/secret two/deeper/secret; do
  mkdir -p $folder/tmp
  (
    cd $folder && library && program
    export TMPDIR=$PWD/tmp USM_THREADS=$threads
    ours -O -g --remap-path-prefix "$PWD=/source" --crate-type lib "$PWD/sum.rs"
    ours -O -g --remap-path-prefix "$PWD=/source" "$PWD/main.rs" --extern sum=libsum.rlib
    same '' "$(ls tmp)"
  )
  threads=4
done
for file in libsum.rlib main; do
  cmp one/secret/$file two/deeper/secret/$file
  fails grep -q one/secret one/secret/$file
  grep -q /source one/secret/$file
done
