#pragma once

#include <array>
#include <string_view>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"
#include "formats/usm/literals.h"

// The names that mean something of their own in machine code.
namespace usm::text {

constexpr std::array<std::string_view, fixedSlotCount> fixedSlotNames{"incoming", "outgoing", "dynamic"};

// The machine register that a name spells, alone or followed by version numbers such as _3 or _3_0.
inline MachineRegister homeOf(std::string_view name, const RegisterFile& file) {
  while (true) {
    const size_t underscore = name.rfind('_');
    if (underscore == std::string_view::npos || !isDecimal(name.substr(underscore + 1)))
      return file.find(name);
    name = name.substr(0, underscore);
  }
}

}  // namespace usm::text
