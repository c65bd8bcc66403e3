#pragma once

#include <string>

#include "engine/ir/function.h"

namespace usm::text {

// Distinct names, without their sigils, for the registers that occur in a function and for its blocks.
// Each reads back as what it names.
struct LocalNames {
  explicit LocalNames(const Function& function);

  IdVector<RegisterId, std::string> registers;
  IdVector<RegisterId, uint8_t> isAssigned;  // parameters too
  IdVector<BlockId, std::string> blocks;
};

}  // namespace usm::text
