#pragma once

#include <map>

#include "isa/portable/builder.h"

namespace usm::portable {

// Turns a function's landing pads into those of machine code. Each builder stands just before its
// instruction.
class ExceptionLowering {
 public:
  void start() { selectors_.clear(); }
  void lowerLanding(const Builder& builder);
  // The number for which `typeid` stands.
  int32_t selectorOf(const Operand& type, Location location);
  // Once the calling convention has been applied to it.
  static void finishInvoke(const Builder& builder);

 private:
  std::map<std::pair<uint32_t, int64_t>, int32_t> selectors_;  // by symbol and offset
};

}  // namespace usm::portable
