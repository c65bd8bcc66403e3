#include "engine/support/union_find.h"

// Only here, because it brings in much of Boost.Graph.
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

namespace usm {
namespace {

using BoostSets = boost::disjoint_sets<uint8_t*, uint32_t*, boost::find_with_path_halving>;

}  // namespace

void IndexUnionFind::reset(size_t count) {
  ranks_.assign(count, 0);
  for (FlatArray<uint32_t>* const table : {&parents_, &representatives_}) {
    table->clear();
    uint32_t* const first = table->extend(count);
    std::iota(first, first + count, 0U);
  }
}

void IndexUnionFind::add() {
  const auto index = static_cast<uint32_t>(ranks_.size());
  ranks_.push_back(0);
  parents_.push_back(index);
  representatives_.push_back(index);
}

uint32_t IndexUnionFind::find(uint32_t member) const {
  return representatives_[BoostSets(ranks_.begin(), parents_.begin()).find_set(member)];
}

void IndexUnionFind::unite(uint32_t kept, uint32_t other) {
  BoostSets sets(ranks_.begin(), parents_.begin());
  const uint32_t root = sets.find_set(kept);
  const uint32_t otherRoot = sets.find_set(other);
  sets.link(root, otherRoot);
  representatives_[otherRoot] = representatives_[root];
}

}  // namespace usm
