#pragma once

#include <array>
#include <string>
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

// The machine register whose name this would be in lower case, and is not.
inline MachineRegister miscasedRegister(std::string_view name, const RegisterFile& file) {
  std::string lowered(name);
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered == name ? noMachineRegister : file.find(lowered);
}

}  // namespace usm::text
