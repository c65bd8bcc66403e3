#pragma once

#include <cstdint>
#include <unordered_map>

namespace usm::llvm {

// The numbers, from 1, that stand for the addresses of one function's blocks. They follow the order of first
// mention, whatever a reader knows a block by.
template <class Label>
class BlockNumbering {
 public:
  uint32_t numberOf(Label label) {
    return numbers_.try_emplace(label, static_cast<uint32_t>(numbers_.size()) + 1).first->second;
  }

 private:
  std::unordered_map<Label, uint32_t> numbers_;
};

}  // namespace usm::llvm
