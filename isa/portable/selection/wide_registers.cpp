#include "isa/portable/selection/wide_registers.h"

namespace usm::portable {

Operand WideRegisters::wordOf(Function& function, const Operand& wide, size_t index) {
  if (wide.isImmediate()) return word(index == 0 ? wide.value : wide.value >> 63);
  if (wide.isUndefined()) return Operand::undefined(Type::I64);
  const auto [entry, isNew] = firstWords_.try_emplace(wide.id, function.registers.size());
  for (size_t i = 0; isNew && i < wordCountOf(bitsOf(wide.type)); i++) function.addRegister(Type::I64);
  return Operand::of(RegisterId(entry->second + index), Type::I64);
}

Operand WideRegisters::extendedWordOf(const LoweringBuilder& builder, const Operand& wide, size_t index,
                                      Passing passing) {
  const Operand whole = wordOf(*builder.function, wide, index);
  const size_t bits = bitsOf(wide.type) - 64 * index;
  if (bits >= 64 || passing == Passing::Plain) return whole;
  const Type type = integerType(static_cast<unsigned>(bits));
  const Operand part = whole.isImmediate() ? Operand::constant(type, whole.value) : whole.withType(type);
  return builder.extend(part, Type::I64, passing == Passing::SignExtend);
}

void WideRegisters::load(const LoweringBuilder& builder, const Operand& target, const Operand& address) {
  for (size_t i = 0; i < wordCountOf(bitsOf(target.type)); i++) {
    const Operand place = builder.offset(address, 8 * i);
    builder.add(Load, {wordOf(*builder.function, target, i)}, {place});
  }
}

void WideRegisters::store(const LoweringBuilder& builder, const Operand& address, const Operand& wide,
                          Passing passing) {
  for (size_t i = 0; i < wordCountOf(bitsOf(wide.type)); i++)
    builder.store(address, 8 * i, extendedWordOf(builder, wide, i, passing));
}

void WideRegisters::lower(const LoweringBuilder& builder) {
  Function& function = *builder.function;
  const InstructionId id = builder.before;
  const bool joins = function[id].opcode == Join;
  const Operand wide = joins ? function.defs(id)[0] : function.uses(id)[0];
  for (size_t i = 0; i < wordCountOf(bitsOf(wide.type)); i++) {
    const Operand own = extendedWordOf(builder, wide, i, joins ? Passing::Plain : Passing::ZeroExtend);
    const Operand named = joins ? function.uses(id)[i] : function.defs(id)[i];
    joins ? builder.copy(own, named) : builder.copy(named, own);
  }
  function.remove(builder.block, id);
}

}  // namespace usm::portable
