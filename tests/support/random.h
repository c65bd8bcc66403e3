#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <random>

namespace usm::test {

// The standard fixes the engine's output but not the distributions', so a seed would not travel with them.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  unsigned below(size_t limit) { return static_cast<unsigned>(bits() % limit); }
  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }
  bool oneIn(unsigned count) { return below(count) == 0; }

  template <class Range>
  auto pick(const Range& range) {
    return range[below(std::size(range))];
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

 private:
  std::mt19937_64 engine_;
};

// How many seeds a property test tries: its usual number, times $USM_TEST_EFFORT.
inline unsigned seedCount(unsigned usual) {
  const char* effort = std::getenv("USM_TEST_EFFORT");
  return effort != nullptr && std::atoi(effort) > 0 ? usual * std::atoi(effort) : usual;
}

}  // namespace usm::test
