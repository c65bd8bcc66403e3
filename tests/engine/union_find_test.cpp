#include "engine/support/union_find.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace usm {
namespace {

// The oracle relabels every member at each union.
TEST(UnionFind, KeepsTheChosenRepresentative) {
  std::mt19937 random(1);
  IndexUnionFind sets;
  for (const uint32_t count : {40U, 1U, 90U}) {
    std::vector<uint32_t> expected(count + 1);
    std::iota(expected.begin(), expected.end(), 0U);
    sets.reset(count);
    sets.add();
    for (uint32_t step = 0; step < 2 * count; step++) {
      const auto kept = static_cast<uint32_t>(random() % expected.size());
      const auto other = static_cast<uint32_t>(random() % expected.size());
      sets.unite(kept, other);
      std::ranges::replace(expected, uint32_t{expected[other]}, uint32_t{expected[kept]});
      for (uint32_t member = 0; member <= count; member++) ASSERT_EQ(sets.find(member), expected[member]);
    }
  }
}

}  // namespace
}  // namespace usm
