#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/ir/opcode.h"

namespace usm {

// An instruction of one ISA that portable code may ask for by name.
struct IntrinsicInfo {
  std::string_view name;   // LLVM's, without "llvm." and without the types that overload it
  bool hasEffect = false;  // its results do not depend on its operands alone, or it does more than give them
  // If not 0, a portable opcode that means the same with the same operands, and that readers use in its
  // place.
  Opcode portable = 0;
  bool hasCarryFirst = false;  // its first result and operand are the last ones of the portable opcode
};

// A target's table of them. Its selector checks the operands and the features of each use, and refuses by
// name.
struct Intrinsics {
  std::optional<uint32_t> (*find)(std::string_view name) = nullptr;
  IntrinsicInfo (*describe)(uint32_t index) = nullptr;
};

}  // namespace usm
