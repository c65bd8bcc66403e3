// check: raw -DSIZE=4 && build && run
// check: raw -DSIZE=40 && prints "*'tooLarge'*must not be called*" compile
__attribute__((error("too large"))) void tooLarge(void);
static inline __attribute__((always_inline)) int checked(int size) {
  if (!__builtin_constant_p(size) || size > 8) tooLarge();
  return size;
}
int main(void) { return checked(SIZE) != 4; }
