// check: raw && compile && { [[ $O == -O0 ]] || prints 'plain ' naming '(jmp|b|tail) g' plain never disabled; }
// check: raw -fno-optimize-sibling-calls && compile && body plain | lacks '(jmp|b|tail) g'
int g(int);
__attribute__((not_tail_called)) int g2(int);
int plain(int x) { return g(x); }
int never(int x) { return g2(x); }
__attribute__((disable_tail_calls)) int disabled(int x) { return g(x); }
