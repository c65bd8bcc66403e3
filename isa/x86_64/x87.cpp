#include "isa/x86_64/x87.h"

#include "isa/portable/opcodes.h"

namespace usm::x86_64 {
namespace {

// In the scratch slot, after the value.
constexpr int64_t savedControlWord = 8;
constexpr int64_t changedControlWord = 10;
constexpr int64_t roundTowardsZero = 0xC00;

}  // namespace

size_t X87Writer::moveOf(Type type, Shape shape) const {
  const size_t row = rowFor(isFloat(type) ? Op::MovFloat : Op::Mov, sizeOf(type), shape);
  return hasAvx_ ? vexRowOf(row) : row;
}

Address X87Writer::scratch(int64_t offset) {
  if (!scratch_) scratch_ = at_.function->slots.push({16, 8});
  return {Operand::of(scratch_, offset), noIndex};
}

Operand X87Writer::flagAsInteger(Cc cc) const {
  const Operand byte = at_.function->addTemporary(Type::I8);
  const Operand whole = at_.function->addTemporary(Type::I32);
  emitAt(at_, rowFor(Op::SetCc + cc), {byte}, {Operand::undefined(Type::I64)});
  emitAt(at_, rowFor(Op::MovZxB, Size::L, Shape::RR), {whole}, {byte});
  return whole;
}

// Less sets CF, equal sets ZF, and unordered both.
void X87Writer::compare(const Operand& result) const {
  emit(Op::X87Compare);
  emit(Op::X87Pop);
  const Operand less = flagAsInteger(Cc::B);
  const Operand equal = flagAsInteger(Cc::E);
  emitAt(at_, rowFor(Op::Lea, Size::L, Shape::RM), {result}, {less, equal.withValue(2)});
}

void X87Writer::push(const Operand& value) {
  emitAt(at_, moveOf(value.type, Shape::MR), {}, {scratch().base, noIndex, value});
  access(isFloat(value.type) ? Op::X87LoadFloat : Op::X87LoadInteger, scratch(), sizeOf(value.type));
}

// fisttp, which needs no change of the rounding mode, came only with SSE3.
void X87Writer::popInteger() {
  const Operand saved = at_.function->addTemporary(Type::I32);
  const Operand changed = at_.function->addTemporary(Type::I32);
  access(Op::X87StoreControl, scratch(savedControlWord));
  emitAt(at_, rowFor(Op::MovZxW, Size::L, Shape::RM), {saved}, {scratch(savedControlWord).base, noIndex});
  emitAt(at_, rowFor(Op::Or, Size::L, Shape::RI), {changed},
         {saved, Operand::immediate(Type::I32, roundTowardsZero)});
  emitAt(at_, moveOf(Type::I16, Shape::MR), {}, {scratch(changedControlWord).base, noIndex, changed});
  access(Op::X87LoadControl, scratch(changedControlWord));
  access(Op::X87StoreInteger, scratch());
  access(Op::X87LoadControl, scratch(savedControlWord));
}

void X87Writer::pop(const Operand& result) {
  isFloat(result.type) ? access(Op::X87StoreFloat, scratch(), sizeOf(result.type)) : popInteger();
  emitAt(at_, moveOf(result.type, Shape::RM), {result}, {scratch().base, noIndex});
}

void X87Writer::write(const Inserter& at, Opcode opcode, const Operand& value,
                      std::span<const Address> addresses) {
  static constexpr portable::ByOpcode<Op> operations{{portable::F80Add, Op::X87Add},
                                                     {portable::F80Sub, Op::X87Sub},
                                                     {portable::F80Mul, Op::X87Mul},
                                                     {portable::F80Div, Op::X87Div}};
  at_ = at;
  switch (opcode) {
    case portable::F80From:
      if (!value.isNone()) push(value);
      return access(Op::X87Store, addresses[0]);
    case portable::F80To:
      access(Op::X87Load, addresses[0]);
      if (!value.isNone()) pop(value);
      return;
    case portable::F80Compare:
      access(Op::X87Load, addresses[1]);
      access(Op::X87Load, addresses[0]);
      return compare(value);
    default:
      access(Op::X87Load, addresses[2]);
      access(Op::X87Load, addresses[1]);
      emit(operations[opcode]);
      return access(Op::X87Store, addresses[0]);
  }
}

}  // namespace usm::x86_64
