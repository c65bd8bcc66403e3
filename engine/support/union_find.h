#pragma once

#include <cstdint>

#include "engine/support/flat_array.h"

namespace usm {

// Disjoint sets of indices, on Boost's union by rank. That may make any member a root, so this adds what most
// callers need: they choose the member that represents a set, and reuse the storage.
class IndexUnionFind {
 public:
  // Makes `count` sets of one member each.
  void reset(size_t count);
  // Makes one more, whose member is the next index.
  void add();

  // The member that represents the set of `member`.
  uint32_t find(uint32_t member) const;
  // The representative of the set of `kept` represents the union.
  void unite(uint32_t kept, uint32_t other);

 private:
  // A search shortens the paths, which changes no set.
  mutable FlatArray<uint8_t> ranks_;
  mutable FlatArray<uint32_t> parents_;
  FlatArray<uint32_t> representatives_;  // by root
};

// The same for one kind of id.
template <class Key>
class UnionFind : private IndexUnionFind {
 public:
  using IndexUnionFind::add;
  using IndexUnionFind::reset;

  Key find(Key member) const { return Key(IndexUnionFind::find(member.index)); }
  void unite(Key kept, Key other) { IndexUnionFind::unite(kept.index, other.index); }
};

}  // namespace usm
