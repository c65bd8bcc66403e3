// What C++ adds to sample.c: comdats, virtual tables, exceptions and guarded statics. It is never run.
int report(const char*, ...);

struct Shape {
  virtual ~Shape() { report("gone\n"); }
  virtual int area() const { return 0; }
};

template <int side>
struct Square : virtual Shape {
  int area() const override { return side * side + made; }
  static int made;
};
template <int side>
int Square<side>::made = report("%d\n", side);

inline int& counter() {
  static int count = report("first\n");
  return count;
}

struct Local {
  Local();
  ~Local();
};
Local::Local() { counter()++; }
thread_local Local local;

int measure(const Shape& shape) noexcept { return shape.area(); }

int total(int limit) {
  int sum = 0;
  for (int i = 0; i < limit; i++) {
    try {
      const Square<3> square;
      if (report("%d\n", i) < 0) throw Square<4>();
      sum += measure(square);
    } catch (const Shape& shape) {
      sum -= shape.area();
    } catch (...) {
      if (sum == 0) throw;
    }
  }
  return sum + counter();
}

int forward(int limit) { [[clang::musttail]] return total(limit + 1); }
