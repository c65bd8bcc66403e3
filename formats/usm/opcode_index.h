#pragma once

#include <vector>

#include "engine/ir/module.h"
#include "formats/usm/name_map.h"

namespace usm::text {

// The opcodes that a module's bodies may use, by name. Those of one name form a list: the ISA's own rows
// in their order, then the core one.
class OpcodeIndex {
 public:
  static constexpr Opcode none = UINT16_MAX;

  OpcodeIndex() = default;
  explicit OpcodeIndex(const Module& module);

  // Ignores case. The names of rows are in lower case.
  Opcode find(std::string_view name) const;
  Opcode nextOfSameName(Opcode opcode) const { return next_[opcode]; }

 private:
  NameMap<Opcode> first_;
  std::vector<Opcode> next_;
};

}  // namespace usm::text
