// Optimistic, so that it sees through loops: every register counts as extended until its own instruction,
// or a register from which it inherits its upper bits, says otherwise. Each is marked at most once.
// Narrower widths are only followed forwards, and not through phis.
#include "isa/portable/selection/sign_extensions.h"

#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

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

SignExtensions::Width SignExtensions::widthOfResult(Opcode opcode, Type type,
                                                    std::span<const Operand> uses) const {
  const auto below = [](uint64_t bits) {
    return Width{static_cast<uint8_t>(bits), static_cast<uint8_t>(bits + 1)};
  };
  if (isComparison(opcode)) return below(1);
  switch (opcode) {
    case core::Copy:
    case Trunc: return widthOf(uses[0]);
    case ZExt: return below(bitsOf(uses[0].type));
    case SExt: return {.asSigned = static_cast<uint8_t>(bitsOf(uses[0].type))};
    case Load: return isIntegerUpTo(type, 16) ? below(8 * uint64_t{bytesOf(type)}) : Width();
    case And:
      return uses[1].isImmediate() ? below(std::bit_width(static_cast<uint64_t>(uses[1].value))) : Width();
    case Shr:
      if (!uses[1].isImmediate() || uses[1].value == 0) return {};
      return below(bitsOf(containerOf(type)) - static_cast<uint64_t>(uses[1].value));
    default: return {};
  }
}

void SignExtensions::classify(Function& function, InstructionId id) {
  Opcode& opcode = function[id].opcode;
  // A phi that is undefined on an edge counts as extended, and need not be. What a sum gives is as it counts.
  if (const Type type = opcode == Freeze ? function.defs(id)[0].type : Type::None;
      type == Type::I32 || type == Type::I64) {
    opcode = Add;
    function.setOperands(id, {function.defs(id)[0]}, {function.uses(id)[0], Operand::immediate(type, 0)});
  }
  const auto uses = function.uses(id);
  if (opcode == SExt || opcode == ZExt) {
    const Width source = widthOf(uses[0]);
    if ((opcode == SExt ? source.asSigned : source.asUnsigned) <= bitsOf(uses[0].type)) opcode = core::Copy;
    if (opcode == SExt && uses[0].type == Type::I32 && uses[0].isRegister()) wordExtensions_.push_back(id);
  }
  for (const Operand& def : function.defs(id)) {
    if (!isInteger(def.type)) continue;
    const Width width = widths_[def.reg()] = widthOfResult(opcode, def.type, uses);
    if (width.asSigned <= 32) continue;
    switch (opcode) {
      case core::Phi:
      case core::Copy:
      case Freeze:
      case Trunc:
      case And:
      case Or:
      case Xor: inherit(def.reg(), uses); break;
      case Select: inherit(def.reg(), uses.subspan(1)); break;
      case Hide: markLacking(def.reg()); break;
      case core::Entry:
      case Call:
        if (def.type != Type::I32) markLacking(def.reg());
        break;
      default:
        if (!isIntegerUpTo(def.type, 32)) markLacking(def.reg());
    }
  }
}

void SignExtensions::removeNeedless(Function& function) {
  lacksExtension_.assign(function.registers.size());
  widths_.assign(function.registers.size());
  heirs_.reset(function.registers.size());
  wordExtensions_.clear();
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) classify(function, id);
  }
  while (!toPropagate_.empty()) {
    const RegisterId reg = toPropagate_.back();
    toPropagate_.pop_back();
    for (const RegisterId heir : heirs_[reg]) markLacking(heir);
  }
  for (const InstructionId id : wordExtensions_) {
    if (isExtended(function.uses(id)[0])) function[id].opcode = core::Copy;
  }
}

}  // namespace usm::portable
