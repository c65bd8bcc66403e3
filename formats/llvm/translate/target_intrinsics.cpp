// The intrinsics of one ISA. The target's table knows their names, and its selector checks their operands.

#include <algorithm>

#include "engine/plugin/intrinsics.h"
#include "formats/llvm/translate/intrinsics.h"
#include "isa/portable/intrinsic_names.h"
#include "isa/portable/type_rules.h"

namespace usm::llvm {

// The whole name comes first, because a word of the intrinsic's own may look like a type.
std::optional<uint32_t> findTargetIntrinsic(const ModuleContext& context, std::string_view name) {
  const Intrinsics* intrinsics = context.module.intrinsics;
  if (intrinsics == nullptr) return std::nullopt;
  name.remove_prefix(std::string_view("llvm.").size());
  for (;;) {
    if (const std::optional<uint32_t> index = intrinsics->find(name)) return index;
    const size_t dot = name.rfind('.');
    if (dot == name.npos || !startsWithType(name.substr(dot + 1))) return std::nullopt;
    name = name.substr(0, dot);
  }
}

Value emitTargetIntrinsic(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  const uint32_t index = findTargetIntrinsic(out.context, call.name).value();
  const IntrinsicInfo info = out.context.module.intrinsics->describe(index);
  // A portable opcode would take a half for an integer, and any instruction would take a long float for one.
  const auto check = [&](const IrType* type) {
    const IrType* lane = type->lane();
    if (!type->isSingle() || type->hasOddLanes() || (lane->isFloat() && lane->isWide()) ||
        (lane->isHalf() && info.portable != 0))
      fail(out.location, "the intrinsic '{}' is not supported with the type {}", call.name, type->spelling());
  };

  out.operands.clear();
  if (info.portable == 0) out.operands.push_back(Operand::immediate(Type::I32, index));
  for (const Argument& argument : call.arguments) {
    check(argument.value.type);
    out.operands.push_back(argument.value.operand);
  }
  if (call.result->isAggregate()) {
    for (uint64_t i = 0; i < call.result->count; i++) check(call.result->member(i).type);
  } else if (!call.result->isVoid()) {
    check(call.result);
  }
  const Value result =
      out.valueOf(call.result, [&](size_t i) { return out.temporary(call.result->parts()[i].type); });
  const Opcode opcode = info.portable != 0 ? info.portable
                        : info.hasEffect   ? Opcode{portable::IntrinsicEffect}
                                           : Opcode{portable::Intrinsic};
  const InstructionId id = out.add(opcode, out.partsOf(result), out.operands);
  if (info.hasCarryFirst) {
    portable::moveCarryLast(out.function->defs(id));
    portable::moveCarryLast(out.function->uses(id));
  }
  portable::verifyInstruction(*out.function, id);
  return result;
}

}  // namespace usm::llvm
