// targets: x86_64
// check: ir && prints "*needs the C library's ldexpl*" compile
// Without <math.h>, the name is free for any use.
static int ldexpl(int x) { return x + 1; }

long double convert(unsigned _BitInt(256) * number, int x) { return (long double)*number + ldexpl(x); }
