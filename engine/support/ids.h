#pragma once

#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/support/flat_array.h"

namespace usm {

// A 32-bit index that cannot be mixed up with an index of another kind. The default names nothing.
template <class Tag>
struct Id {
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t index = none;

  constexpr Id() = default;
  constexpr explicit Id(size_t position) : index(static_cast<uint32_t>(position)) {}
  constexpr explicit operator bool() const { return index != none; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

using RegisterId = Id<struct RegisterTag>;
using BlockId = Id<struct BlockTag>;
using InstructionId = Id<struct InstructionTag>;
using SlotId = Id<struct SlotTag>;
using SymbolId = Id<struct SymbolTag>;
using NameId = Id<struct NameTag>;

// An array indexed by one kind of id.
template <class Key, class Value>
class IdVector {
 public:
  Value& operator[](Key key) {
    assert(key.index < values_.size());
    return values_[key.index];
  }
  const Value& operator[](Key key) const {
    assert(key.index < values_.size());
    return values_[key.index];
  }
  [[gnu::always_inline]] Key push(Value value) {
    values_.push_back(std::move(value));
    return Key(values_.size() - 1);
  }
  void assign(size_t count, const Value& value = {}) { values_.assign(count, value); }
  void resize(size_t count, const Value& value = {}) { values_.resize(count, value); }
  void reserve(size_t count) { values_.reserve(count); }
  void clear() { values_.clear(); }
  size_t size() const { return values_.size(); }
  bool isFull() const { return values_.isFull(); }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::conditional_t<std::is_trivially_copyable_v<Value>, FlatArray<Value>, std::vector<Value>> values_;
};

constexpr uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

}  // namespace usm
