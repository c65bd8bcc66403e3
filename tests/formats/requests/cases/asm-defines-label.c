// check: raw && build && run
// A copy of any of these statements would define its label twice.
static inline void quoted(void) { __asm__ volatile("\"first\": nop"); }
static inline void spaced(void) { __asm__ volatile("second : nop"); }
static inline void commented(void) { __asm__ volatile("/* why */ third: nop"); }
int main(void) {
  quoted(), spaced(), commented();
  quoted(), spaced(), commented();
}
