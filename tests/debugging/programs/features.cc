// C++'s classes, templates and library, for compare.py.
#include <algorithm>
#include <array>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

volatile int stops;
static void reached() { stops = stops + 1; }
void (*volatile stop)() = reached;
volatile int one = 1;

namespace geometry {
inline namespace v2 {
enum class Unit : unsigned char { Metre, Mile = 200 };
struct Point { int x, y; };
}
constexpr double tau = 6.25;
int shapes = 0;
namespace detail { long hidden = 99; }
}
namespace { short anonymous = -4; }
namespace alias = geometry::detail;

class Shape {
 public:
  explicit Shape(int id) : id_(id) { geometry::shapes++; }
  Shape(const Shape&) = delete;
  virtual ~Shape() {}
  virtual int area() const = 0;
  static int made;
  static constexpr int limit = -5;
  static constexpr float scale = 1.5f;
  static inline const char* family = "shapes";

 protected:
  int id_;

 private:
  friend struct Square;
  mutable unsigned asked_ : 4 = 3;
};
int Shape::made = 17;

struct Named : virtual Shape { Named() : Shape(0) {} const char* name = "named"; };
struct Sized : virtual Shape { Sized() : Shape(0) {} int side = 0; };
struct Square final : Named, Sized {
  Square(int length) : Shape(length + 100) {
    side = length;
    stop();
  }
  int area() const override;
  auto perimeter() const& { return 4L * side; }
  struct Corner { char which; } corner{'c'};
};

int Square::area() const {  // break: Square::area
  int result = side * side;
  stop();  // print: side; id_; this->name; made; limit; Shape::scale
  return result;
}

template <class T, int Size, bool IsRing = true, template <class> class Pointer = std::shared_ptr>
struct Buffer {
  using Item = T;
  T items[Size];
  template <class... Rest>
  T total(Item first, Rest... rest) {
    T sum = first + (rest + ...) + items[Size - 1];
    stop();  // print: Size; IsRing
    return sum;
  }
};

struct Counted {
  Counted(int start) : count(start) {}
  Counted(const Counted& other) : count(other.count + 1) {}
  ~Counted() { stop(); }
  int count;
  int get() const { return count; }
};

thread_local int per_thread = 21;
static thread_local geometry::Point per_thread_point{1, 2};
inline long everywhere = 8;
std::vector<int> primes{2, 3, 5};

[[gnu::always_inline]] inline int twice(const int& value) {
  int doubled = value * 2;
  stop();
  return doubled;
}

static Counted passing(Counted copied, geometry::Point point, int& out, std::string&& moved) {  // break: passing
  Counted result(copied.count + point.x);
  out = moved.size();
  stop();
  return result;
}

static int classes(int n) {
  using namespace geometry;
  using geometry::detail::hidden;
  Square square(3 * n);
  Shape* base = &square;
  Sized& sized = square;
  Unit unit = Unit::Mile;
  int Point::*member = &Point::y;
  int (Counted::*method)() const = &Counted::get;
  decltype(nullptr) null = nullptr;
  char16_t letter = u'x';
  Point point{n, 2};
  stop();  // print: shapes; hidden; alias::hidden; anonymous; tau; point.*member; sized.id_; Shape::family
  return base->area() + sized.side + int(unit) + point.*member + (method != null) + letter + square.perimeter() +
         hidden * tau + alias::hidden + anonymous + Shape::limit * Shape::scale + *Shape::family;
}

static int containers(int n) {
  std::vector<int> numbers{3 * n, 1, 2};  // shows: std::vector of length 3, capacity 3 = {3, 1, 2}
  std::string text = "a string that is too long to be stored inline";
  std::string_view view = "view";
  std::map<std::string, int> ages{{"ann", 30}, {"bob", 40 * n}};  // shows: {["ann"] = 30, ["bob"] = 40}
  std::unordered_map<int, double> halves{{n, 0.5}};
  std::list<geometry::Point> path{{1, 2}, {3, n}};
  std::array<short, 2> pair{7, 8};
  std::optional<int> maybe = n;
  std::variant<int, std::string> either = "right";
  std::tuple<int, char, double> triple{n, 'q', 2.5};
  std::unique_ptr<int> owned = std::make_unique<int>(n);
  std::shared_ptr<geometry::Point> common = std::make_shared<geometry::Point>(geometry::Point{5, 6});
  stop();
  numbers.push_back(9);
  ages.erase("ann");
  maybe.reset();
  for (const auto& [name, age] : ages) {
    n += age + name.size();
    stop();
  }
  return n + numbers[3] + text.size() + view.size() + pair[1] + std::get<0>(triple) + *owned + common->x;
}

static int closures(int n) {
  int calls = 0;
  geometry::Point offset{n, 10};
  auto shift = [offset, &calls](int value) {
    int shifted = value + offset.y;
    calls++;
    stop();  // print: offset; calls
    return shifted;
  };
  int values[2] = {2, 1};
  std::sort(values, values + 2, [](auto left, auto right) {
    stop();
    return left < right;
  });
  return shift(values[0]) + std::function<int(int)>(shift)(n) + twice(calls);
}

static int throwing(int n) {
  int before = n + 1;
  try {
    Counted guard(n);
    before *= 2;
    if (n > 0) throw geometry::Point{before, n};
  } catch (const geometry::Point& caught) {
    int after = caught.x + before;
    stop();
    return after;
  }
  return 0;
}

int main() {
  int n = one;
  int result = classes(n);
  result += containers(n);
  result += closures(n);
  per_thread += n;
  per_thread_point.y += n;
  everywhere += n;
  Buffer<long, 2> buffer{{4, 5}};
  result += buffer.total(n, 2, 'a');
  result += throwing(n);
  int length = 0;
  result += passing(Counted(n), {7, 8}, length, "temporary").count;
  stop();
  return result + length + per_thread_point.y == 0;
}
