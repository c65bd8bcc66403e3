// {fmt} (Debian: libfmt-dev), with all its code in this unit: integers, floats, padding, ranges and errors.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <fmt/printf.h>
#include <fmt/ranges.h>

#include <map>
#include <vector>

struct Point {
  double x, y;
};

template <>
struct fmt::formatter<Point> : fmt::formatter<double> {
  auto format(const Point& point, fmt::format_context& context) const {
    context.advance_to(fmt::formatter<double>::format(point.x, context));
    context.advance_to(fmt::format_to(context.out(), ";"));
    return fmt::formatter<double>::format(point.y, context);
  }
};

int main(int argc, char**) {
  unsigned long long hash = 0, state = 1, errors = 0;
  const std::map<std::string, std::vector<int>> table{{"odd", {1, 3, 5}}, {"even\n", {2, 4}}};
  fmt::memory_buffer text;
  for (int round = 0; round < (argc > 1 ? 2000 : 400000); round++) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    const double number = static_cast<double>(state >> 20) / static_cast<double>(1 + (state & 0xFFFFF));
    text.clear();
    const auto out = std::back_inserter(text);
    fmt::format_to(out, "{:>12} {:#018x} {:+b} {:*^9}", round, state, round % 300, "mid");
    fmt::format_to(out, "{} {:.3f} {:12.5e} {:.2f}", number, number, 1 / number, Point{number, -number});
    if (round % 16 == 0)
      fmt::format_to(out, "{} {}", table, fmt::sprintf("%05d|%-8s|%g", round, "left", number));
    try {
      if (round % 1000 == 0) fmt::format_to(out, fmt::runtime("{:d}"), "not a number");
    } catch (const fmt::format_error& error) {
      errors += std::string(error.what()).size();
    }
    for (const char c : text) hash = hash * 131 + static_cast<unsigned char>(c);
  }
  fmt::print("{:x} {}\n{}\n", hash, errors, fmt::to_string(text));
}
