// check: ir -O2 && build && prints '0x1.5555555555556p-2 overflow=1 0 0' run
// check: raw && build && prints '0x1.5555555555556p-2 overflow=1 0 0' run
#include <fenv.h>
#include <stdio.h>
#ifdef __x86_64__
#define FLOAT "+x"
#elif defined __aarch64__
#define FLOAT "+w"
#else
#define FLOAT "+f"
#endif
static double opaque(double x) { __asm__ volatile("" : FLOAT(x)); return x; }
int main(void) {
  fesetround(FE_UPWARD);
  double q = opaque(opaque(1.0) / opaque(3.0));
  fesetround(FE_TONEAREST);
  feclearexcept(FE_ALL_EXCEPT);
  opaque(opaque(1e308) * opaque(1e308));
  int inRegister = 5, anywhere = 6;
  __asm__("" : "+r"(inRegister), "+rm"(anywhere));
  printf("%a overflow=%d %d %d\n", q, !!fetestexcept(FE_OVERFLOW), __builtin_constant_p(inRegister), __builtin_constant_p(anywhere));
}
