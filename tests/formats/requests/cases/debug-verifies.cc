// LLVM's verifier has nothing to say about the debug information of a program with many features, in our object
// or in the assembler's. It is the same for any number of threads, and names no folder that the input does not.
// check: F=${F%/formats/*}/debugging/programs/features.cc && raw -g -std=c++20 -fdebug-compilation-dir= -ffile-prefix-map=$PWD= && usm-ssa $O -g -j1 -c x.ll -o x.o && usm-ssa $O -g -j3 -c x.ll -o y.o && cmp x.o y.o && strings x.o | lacks "$PWD" && usm-ssa $O -g -S x.ll -o x.s && $CC -c x.s -o s.o && llvm-dwarfdump-19 --verify x.o s.o 2>&1 | lacks 'error:|warning:'
