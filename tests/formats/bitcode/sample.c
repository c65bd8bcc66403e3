// Makes clang write most kinds of record. It needs no header, and is never run.
typedef int Lanes __attribute__((vector_size(16)));
struct Pair {
  long first;
  double second;
};
struct Large {
  char name[40];
  struct Pair pairs[3];
};

int print(const char*, ...);
void* allocate(unsigned long, unsigned long) __attribute__((alloc_size(1, 2)));
struct Large transform(struct Large, struct Pair, signed char, unsigned short);
extern int missing __attribute__((weak));

__thread int perThread = 4;
__thread int fixed __attribute__((tls_model("initial-exec")));
long double extended[] = {1.5L, -3.25e300L};
__int128 wide = -((__int128)5 << 70);
_Float16 halves[] = {1, 2.5};
float floats[4] = {1, 2, 3};
struct Large large = {"large", {{1, 2}, {0, 0}, {3, -4}}};
char* inside = &large.name[7];
int placed __attribute__((section("own"), aligned(64), visibility("hidden"))) = 3;
extern int other __attribute__((alias("placed")));
static int kept __attribute__((used));

__attribute__((constructor(200))) static void start(void) { perThread = print("start\n"); }

static inline __attribute__((always_inline)) int doubled(int x) { return __builtin_constant_p(x) ? 2 * x : x + x; }

int interpret(const unsigned char* code, int value) {
  static void* const labels[] = {&&stop, &&add, &&call};
  goto* labels[*code++];
add:
  value = doubled(value) + fixed;
  goto* labels[*code++];
call:
  value = print("%d %f %Lf\n", value, floats[1], extended[1]);
  goto* labels[*code++];
stop:
  return value;
}

const char* nameOf(int kind) {
  switch (kind) {
    case 0: return "none";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return &missing != 0 ? "many" : inside;
  }
}

float dot(const float* left, const float* right, int count) {
  float sum = 0;
  for (int i = 0; i < count; i++) {
    if (__builtin_expect(count > 1000000, 0)) print("long\n");
    sum += left[i] * -right[i];
  }
  return sum;
}

Lanes mix(Lanes a, Lanes b, int i) {
  a[i] = b[2];
  return __builtin_shufflevector(a, b + (Lanes){1, 2, 3, 4}, 7, 0, -1, 2) * 3;
}

long exchange(long* place, long expected) {
  __atomic_compare_exchange_n(place, &expected, 5, 1, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __atomic_store_n(place, __atomic_load_n(place + 1, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
  return __atomic_fetch_nand(place, expected, __ATOMIC_RELAXED) + *(volatile long*)place;
}

__asm__(".globl marker\nmarker:");

int skip(int value) {
  __asm__ goto("" : "+r"(value) : "m"(placed) : : out);
  return value;
out:
  return -value;
}

double sum(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  double values[count], total = 0;
  for (int i = 0; i < count; i++) total += values[i] = __builtin_va_arg(list, double);
  __builtin_va_end(list);
  __asm__ volatile("" : "+r"(count) : "r"(values) : "memory");
  return total / count;
}

unsigned long pass(struct Pair pair, unsigned n) {
  int product;
  if (__builtin_mul_overflow((int)n, (int)pair.first, &product)) __builtin_trap();
  large = transform(large, pair, (signed char)product, (unsigned short)(wide >> n));
  return __builtin_dynamic_object_size(allocate(n, 8), 0) + (unsigned long)&large % 16;
}
