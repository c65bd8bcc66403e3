// C's types, scopes and variables, for compare.py.
#include <complex.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

volatile int stops;
static void reached(void) { stops++; }
void (*volatile stop)(void) = reached;
volatile int one = 1;

typedef enum colour { RED, GREEN = 5, BLUE = -2 } colour;
enum wide { HUGE = 0xFFFFFFFFFFFFFFFF };
struct point { int x, y; };
struct mixed { double weight; char letter; };
struct large { long cells[5]; const char* label; };
struct flags { unsigned low : 3; int negative : 5; unsigned : 0; bool set : 1; uint64_t many : 40; };
struct node { struct node* next; int value; };
struct nested {
  struct { short a, b; };
  union { uint32_t word; uint8_t bytes[4]; };
  struct point corners[2];
  _Alignas(32) char aligned;
};
struct open { int count; int items[]; };
struct opaque;
typedef float floats __attribute__((vector_size(16)));
typedef int (*operation)(int, int);

int counter = 7;
static const char greeting[] = "hello";
static const int folded = -12;
static const double ratio = 2.5;
const struct point origin = {-1, 1};
unsigned char table[2][3] = {{1, 2, 3}, {4, 5, 200}};
struct flags packed = {5, -3, true, 1099511627775};  // shows: {low = 5, negative = -3, set = true, many = 1099511627775}
struct open counted = {2, {8, 9}};
struct opaque* nothing;
int (*unprototyped)();
int (*variadic)(const char*, ...);
_Atomic int shared = 3;
enum wide widest = HUGE;
_Thread_local int per_thread = 11;
static _Thread_local struct point per_thread_point = {3, 4};

static int add(int left, int right) {  // break: add
  int total = left + right;
  stop();
  return total;
}

static int scalars(signed char tiny, unsigned short small, long wide, float single, double twice, bool truth) {
  long double extended = twice * 3;
  __int128 huge = (__int128)wide << 70;
  double complex turn = twice + single * I;
  size_t size = small;
  colour tint = truth ? BLUE : GREEN;  // shows: tint = BLUE
  const volatile int qualified = tiny;
  stop();  // print: sizeof(struct nested); (colour)5; RED; greeting[1]; per_thread_point.y
  tiny++;
  wide *= 3;
  twice /= 2;
  stop();
  return tiny + small + wide + twice + extended + (huge >> 72) + creal(turn) + size + tint + qualified;
}

static long many(int a, long b, char c, double d, int e, int f, int g, int h, short i, long j, float k, int l) {  // break: many
  stop();
  return a + b + c + d + e + f + g + h + i + j + k + l;
}

static struct large by_value(struct point p, struct mixed m, struct large l) {  // break: by_value
  struct large result = l;
  result.cells[0] = p.x + m.letter;
  p.y += 10;
  stop();
  l.cells[1] = p.y;
  stop();
  result.cells[2] = l.cells[1] + m.weight;
  return result;
}

static int aggregates(int seed) {
  struct nested inner = {{1, 2}, {0x01020304}, {{seed, 6}, {7, 8}}, 'z'};
  struct node last = {NULL, seed};
  struct node first = {&last, 2};
  struct node* restrict cursor = &first;
  floats lanes = {1, 2, 3, seed};
  char text[8] = "abc";
  operation chosen = add;
  struct local { char tag; long amount; } own = {'t', seed};
  stop();  // print: cursor->next->value; inner.bytes[0]; sizeof(struct local)
  cursor = cursor->next;
  lanes += lanes;
  strcat(text, "de");
  own.amount += chosen(inner.a, cursor->value);
  stop();
  return own.amount + lanes[3] + text[4];
}

static int lengths(int rows, int columns) {
  int row[columns];
  for (int i = 0; i < columns; i++) row[i] = i * i;
  short grid[rows][columns];
  for (int i = 0; i < rows * columns; i++) grid[i / columns][i % columns] = i;
  _Alignas(64) int far = rows;
  stop();  // shows: grid = {{0, 1, 2}, {3, 4, 5}}
  return row[columns - 1] + grid[1][1] + far;
}

static int shadows(int value) {
  int total = 0;
  for (int i = 0; i < 2; i++) {
    int value = i * 10;  // shows: value'' = 4
    {
      double value = i + 0.5;
      total += value;
      stop();  // print: value
    }
    total += value;
  }
  static int calls = 40;
  calls++;
  stop();  // print: value; calls
  return total + value;
}

static inline __attribute__((always_inline)) int square(int side) {
  int area = side * side;
  if (area > 10) {
    int excess = area - 10;
    stop();
    return area + excess;
  }
  stop();
  return area;
}

static inline __attribute__((always_inline)) int squares(struct point p, int unused) {
  int first = square(p.x);
  int second = square(p.y);
  stop();
  return first + second;
}

static int sum(int count, ...) {  // break: sum
  int total = 0;
  for (int round = 0; round < 1; round++) stop();
  va_list rest;
  va_start(rest, count);
  while (count-- > 0) total += va_arg(rest, int);
  va_end(rest);
  return total;
}

static unsigned factorial(unsigned n) {
  unsigned below = n > 1 ? factorial(n - 1) : 1;
  stop();
  return n * below;
}

static int branches(int n) {
  int steps = 0;
  int previous = -1;
  while (n != 1) {
    previous = n;
    switch (n % 4) {
      case 0: n /= 4; break;
      case 2: n /= 2; break;
      default: n = 3 * n + 1;
    }
    steps++;
    stop();
  }
  return steps + previous;
}

int main(void) {
  int n = one;
  long result = scalars(-n, 65535, 5 * n, 1.5f, 0.25 * n, n);
  result += many(n, 2, 'c', 4.5, 5, 6, 7, 8 * n, -9, 10, 11.5f, 12 * n);
  struct large big = {{1, 2, 3, 4, n}, greeting};
  big = by_value((struct point){n, 2}, (struct mixed){0.5, 'm'}, big);
  counter += folded * ratio;
  per_thread += n;
  per_thread_point.x = counter;
  result += aggregates(5 * n) + big.cells[2];
  result += lengths(2 * n, 3 * n);
  result += shadows(4 * n);
  result += squares((struct point){2 * n, 4 * n}, 9);
  result += sum(2, n, 3);
  result += factorial(3 * n);
  result += branches(6 * n);
  stop();
  return result == 0 && per_thread_point.x == per_thread;
}
