// Optimistic, so that it sees through loops: every register counts as extended until its own instruction,
// or a register from which it inherits its upper bits, says otherwise. Each is marked at most once.
#include "isa/portable/selection/sign_extensions.h"

#include <algorithm>

#include "isa/portable/opcodes.h"

namespace usm::portable {
namespace {

bool isSmallMask(const Operand& operand) {
  return operand.isImmediate() && operand.value >= 0 && operand.value <= INT32_MAX;
}

}  // namespace

void SignExtensions::markLacking(RegisterId reg) {
  if (std::exchange(lacksExtension_[reg], 1) == 0) toPropagate_.push_back(reg);
}

void SignExtensions::inherit(RegisterId result, std::span<const Operand> sources) {
  for (const Operand& source : sources) {
    if (source.isRegister()) {
      heirs_.add(source.reg(), result);
    } else if (!source.isBlock() && !isExtended(source)) {
      markLacking(result);
    }
  }
}

void SignExtensions::classify(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  const auto uses = function.uses(id);
  for (const Operand& def : function.defs(id)) {
    if (!isInteger(def.type)) continue;
    bool extends = def.type <= Type::I32;
    switch (opcode) {
      case And:
        if (std::ranges::any_of(uses, isSmallMask)) continue;
        [[fallthrough]];
      case core::Phi:
      case core::Copy:
      case Trunc:
      case Or:
      case Xor: inherit(def.reg(), uses); continue;
      case Select: inherit(def.reg(), uses.subspan(1)); continue;
      case core::Entry:
      case Call: extends = def.type == Type::I32; break;
      case SExt:
      case ZExt:
        extends = opcode == SExt || uses[0].type < Type::I32;
        extensions_.push_back(id);
        break;
      default: isBit_[def.reg()] = isComparison(opcode);
    }
    if (!extends && isBit_[def.reg()] == 0) markLacking(def.reg());
  }
}

void SignExtensions::removeNeedless(Function& function) {
  lacksExtension_.assign(function.registers.size());
  isBit_.assign(function.registers.size());
  heirs_.reset(function.registers.size());
  extensions_.clear();
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) classify(function, id);
  }
  while (!toPropagate_.empty()) {
    const RegisterId reg = toPropagate_.back();
    toPropagate_.pop_back();
    for (const RegisterId heir : heirs_[reg]) markLacking(heir);
  }
  for (const InstructionId id : extensions_) {
    const Operand& source = function.uses(id)[0];
    if (!source.isRegister()) continue;
    if (isBit_[source.reg()] != 0 ||
        (function[id].opcode == SExt && source.type == Type::I32 && isExtended(source)))
      function[id].opcode = core::Copy;
  }
}

}  // namespace usm::portable
