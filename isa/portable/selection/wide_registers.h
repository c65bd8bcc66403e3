#pragma once

#include <unordered_map>

#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// Gives each wide register that legalisation has left a register for each of its words. `join` and `split`
// are then moves, and a call moves words. The bits of the last word that the type lacks are arbitrary.
class WideRegisters {
 public:
  void start() {
    if (!firstWords_.empty()) firstWords_ = {};
  }
  Operand wordOf(Function& function, const Operand& wide, size_t index);
  // The same, but the last word is extended as the passing asks.
  Operand extendedWordOf(const LoweringBuilder& builder, const Operand& wide, size_t index, Passing passing);

  void load(const LoweringBuilder& builder, const Operand& target, const Operand& address);
  void store(const LoweringBuilder& builder, const Operand& address, const Operand& wide, Passing passing);
  // Takes the `join` or `split` that the builder is before.
  void lower(const LoweringBuilder& builder);

 private:
  std::unordered_map<uint32_t, uint32_t> firstWords_;  // by register
};

}  // namespace usm::portable
