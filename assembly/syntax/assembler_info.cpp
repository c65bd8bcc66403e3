#include "assembly/syntax/assembler_info.h"

#include <algorithm>

#include "assembly/syntax/operand_text.h"

namespace usm::assembly {

bool OperandWord::isNumbered(std::string_view prefixes) const {
  const size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  const bool hasNumber = digits == text.size() ? matchVirtualName(after) != 0
                                               : registerNumberIn(text.substr(digits)) != noNumber;
  return hasNumber && isAmong(text.substr(0, digits), prefixes);
}

}  // namespace usm::assembly
