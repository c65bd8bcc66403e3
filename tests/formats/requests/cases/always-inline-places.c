// check: for part in ASSEMBLY SECTION; do ir -Xclang -disable-llvm-passes -D$part && compile && body caller | lacks helper && llvm-as-19 x.ll && usm-ssa "$O" -S x.bc -o - | cmp - x.s || exit; done
// check: [[ $T != x86_64 ]] || { ir -Xclang -disable-llvm-passes -DCPU && build && run; }
// An always_inline function is part of its caller: for its assembly, its section and its CPU.
#define INLINE static inline __attribute__((always_inline))
#if defined ASSEMBLY
INLINE void helper(void) { __asm__ volatile("nop"); }
void caller(void) { helper(); }
#elif defined SECTION
INLINE int helper(int value) { return value + 1; }
__attribute__((section("hot"))) int caller(int value) { return helper(value); }
#else
// Without the caller's feature, this would need libatomic.
INLINE int helper(__int128 *place) { return __sync_bool_compare_and_swap(place, 0, 1); }
__attribute__((target("cx16"))) int main(void) {
  static __int128 place;
  return !helper(&place);
}
#endif
