// check: raw -g && usm-ssa "$O" -g --verify -c x.ll -o x.o && gcc_part x.o && sed -n 's,^// gdb: ,,p' "$F" >commands && gdb -batch -nx -iex 'set debuginfod enabled off' -x commands ./a.out >shown 2>&1; diff <(sed -n 's/^= //p' shown) <(sed -n "s,^// \(both\|$O\): ,,p" "$F")
// targets: x86_64
// What the optimiser has to keep for a debugger, and what it must not show.
// gdb: break stop
// gdb: define see
// gdb: echo =\040
// gdb: output $arg0
// gdb: echo \n
// gdb: end
// gdb: define onward
// gdb: continue
// gdb: up
// gdb: end
// gdb: run
// gdb: up
#ifdef THEIRS
void stop(void) {}
void escape(void *address) {}
int opaque(int value) { return value; }
#else
void stop(void);
void escape(void *);
int opaque(int);
#define KEPT __attribute__((noinline))

// The counter of a rotated loop, and the pieces of a split structure, of which one is never read.
// gdb: see i
// both: 0
// gdb: onward
// gdb: see i
// both: 1
// gdb: see range
// -O0: {low = 3, high = 6, unread = 7}
// -O2: {low = 3, high = 6, unread = <optimized out>}
KEPT int rotated(int count) {
  struct { long low, high, unread; } range = {opaque(3), opaque(5), opaque(6) + 1};
  for (int i = 0; i < count; i++) {
    stop();
    range.high += opaque(1);
  }
  return range.low + range.high;
}

// Nothing is left of either assignment.
// gdb: onward
// gdb: see mode
// -O0: 2
// -O2: <optimized out>
KEPT int bypassed(int flag) {
  int mode = 1;
  if (flag) mode = 2;
  stop();
  return opaque(0);
}

// The stores to `unread` are left out, though its memory stays.
// gdb: onward
// gdb: see tally.unread
// -O0: 5
// -O2: <optimized out>
// gdb: see local
// -O0: {read = 6, unread = 6}
// -O2: {read = 6, unread = <optimized out>}
struct tally { int read, unread; };
static struct tally tally;
static KEPT void fill(struct tally *it, int value) { it->read = it->unread = value; }
KEPT int reaped(void) {
  struct tally local;
  fill(&tally, opaque(5));
  fill(&local, opaque(6));
  stop();
  return tally.read + local.read;
}

// Two arrays in one slot.
// gdb: onward
// gdb: see first
// both: {1, 2}
// gdb: onward
// gdb: see second
// both: {3, 4}
KEPT void shared(void) {
  {
    int first[] = {1, 2};
    escape(first);
    stop();
  }
  {
    int second[] = {3, 4};
    escape(second);
    stop();
  }
}

// Each case has its own copy of the dispatch.
// gdb: onward
// gdb: see sum
// both: 8
#define CASE(n) case n: sum += opaque(n); break;
KEPT int interpreter(const char *code) {
  int sum = 0;
  for (;;) {
    switch (*code++) {
      CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10) CASE(11) CASE(12)
      case 13: stop(); break;
      case 0: return sum;
    }
  }
}

// The parameters of a call that has become a loop, seen from an inlined call.
// gdb: onward
// gdb: see twice
// both: 12
// gdb: up
// gdb: see product
// both: 6
static int report(int twice) {
  stop();
  return opaque(twice);
}
KEPT int recursive(int n, int product) {
  if (n == 1) return report(2 * product) + product;
  return recursive(n - 1, product * n);
}

// An address that only ever becomes part of an instruction.
// gdb: onward
// gdb: see *before
// both: 20
KEPT int folded(int *numbers) {
  int *before = numbers - 1;
  stop();
  return *before + *numbers;
}

// A result in its caller's memory, of which the caller reads one field.
// gdb: onward
// gdb: see made.b
// -O0: 11
// -O2: <optimized out>
struct big { long a, b, c; };
static KEPT struct big make(long first) {
  struct big made;
  made.a = first;
  made.b = first + 1;
  stop();
  made.c = first + 2;
  return made;
}

int main(void) {
  int numbers[] = {10, 20, 30};
  escape(numbers);
  int result = rotated(opaque(2));
  bypassed(opaque(1));
  result += reaped();
  shared();
  result += interpreter("\3\5\15");
  result += recursive(opaque(3), opaque(1));
  result += folded(numbers + opaque(2));
  return result + make(opaque(10)).a;
}
#endif
