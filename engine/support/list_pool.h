#pragma once

#include <cstdint>

#include "engine/support/ids.h"

namespace usm {

// One list per key, all in one array, so that filling them allocates nothing once the pool is warm.
// A list is visited newest first.
template <class Key, class Value>
class ListPool {
  static constexpr uint32_t endOfList = UINT32_MAX;
  struct Node {
    Value value;
    uint32_t next;
  };

 public:
  struct Cursor {
    const FlatArray<Node>* nodes;
    uint32_t at;

    Value operator*() const { return (*nodes)[at].value; }
    void operator++() { at = (*nodes)[at].next; }
    bool operator!=(const Cursor& other) const { return at != other.at; }
    Cursor begin() const { return *this; }
    Cursor end() const { return {nodes, endOfList}; }
    bool empty() const { return at == endOfList; }
  };

  void reset(size_t keyCount) {
    heads_.assign(keyCount, endOfList);
    nodes_.clear();
  }
  void add(Key key, const Value& value) {
    nodes_.push_back({value, heads_[key]});
    heads_[key] = static_cast<uint32_t>(nodes_.size() - 1);
  }
  void clear(Key key) { heads_[key] = endOfList; }
  // Reuses the storage once every list has been cleared.
  void recycle() { nodes_.clear(); }
  Cursor operator[](Key key) const { return {&nodes_, heads_[key]}; }

 private:
  IdVector<Key, uint32_t> heads_;
  FlatArray<Node> nodes_;
};

}  // namespace usm
