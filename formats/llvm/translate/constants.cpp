#include "formats/llvm/translate/constants.h"

#include <algorithm>

#include "isa/portable/evaluate.h"

namespace usm::llvm {

using namespace portable;

Constant Constant::of(const IrType* type, Bits128 bits) {
  if (!type->isWide()) return {type, Operand::constant(type->portable(), static_cast<int64_t>(bits))};
  return {type, word(static_cast<int64_t>(bits)),
          zeroExtend(static_cast<int64_t>(bits >> 64), type->bits - 64)};
}

const Emitter& ConstantBuilder::requireFunction(Location location) const {
  if (out_ == nullptr) {
    fail(location, "this constant expression is not supported: data can hold only an address plus an offset");
  }
  return *out_;
}

Constant ConstantBuilder::addressOf(const Global& global, Location location) const {
  if (!global.symbol || global.isRelativeTable)
    fail(location, "taking the address of @{} is not supported", global.name);
  const IrType* pointer = &context_.types.pointer;
  const Operand address = Operand::of(global.symbol);
  if (!context_.module.symbols[global.symbol].isThreadLocal) return {pointer, address};
  if (out_ == nullptr)
    fail(location, "the address of the thread-local @{} is not supported here", global.name);
  return {pointer, out_->compute(ThreadAddress, Type::I64, {address})};
}

Constant ConstantBuilder::blockAddress(const Global& function, uint32_t number, Location location) const {
  const SymbolId owner = function.symbolOfBody();
  if (out_ != nullptr && owner != out_->function->symbolId())
    fail(location, "a 'blockaddress' in another function is not supported");
  // The upper half tells the labels of different functions apart.
  return Constant::of(&context_.types.pointer, uint64_t{owner.index} << 32 | number);
}

Constant ConstantBuilder::cast(const Constant& from, const IrType* type, Location location) const {
  if ((from.type->isFloat() || type->isFloat()) && from.type->bits != type->bits)
    failMismatch(location, type, from.type);
  if (from.low.isImmediate())
    return Constant::of(type, Bits128{from.high} << 64 | zeroExtend(from.low.value, bitsOf(from.low.type)));
  const Type lowType = type->isWide() ? Type::I64 : type->portable();
  const Operand low =
      from.low.type == lowType ? from.low : requireFunction(location).extractBits({&from.low, 1}, 0, lowType);
  return {type,
          out_ != nullptr && lowType == Type::I64 && from.type != type ? out_->withoutObject(low) : low};
}

Operand ConstantBuilder::fold(Opcode opcode, const Operand& left, const Operand& right,
                              Location location) const {
  if (opcode == Add && left.isImmediate() && right.isSymbol()) return fold(Add, right, left, location);
  const bool cancels = opcode == Sub && left.isSymbol() && right.isSymbol() && left.id == right.id;
  const bool displaces = (opcode == Add || opcode == Sub) && left.isSymbol() && right.isImmediate();
  if (cancels || displaces || (left.isImmediate() && right.isImmediate())) {
    const std::array operands{Operand::constant(left.type, left.value),
                              Operand::constant(left.type, right.value)};
    const Operand result = evaluate(opcode, left.type, operands).value();
    if (!displaces) return result;
    return out_ != nullptr ? out_->offset(left.withValue(0), result.value) : left.withValue(result.value);
  }
  return requireFunction(location).binary(opcode, left, right);
}

Constant ConstantBuilder::binary(IntegerOperation operation, const Constant& left, const Constant& right,
                                 Location location) const {
  const auto opcode = static_cast<Opcode>(operation);
  if (!left.type->isInteger() || left.type->isWide() || isDivision(opcode))
    fail(location, "constant arithmetic on {} is not supported", left.type->spelling());
  return {left.type, fold(opcode, left.low, right.low, location)};
}

void ConstantBuilder::addIndex(ElementAddress& element, const Constant& index, Location location) const {
  if (!index.type->isInteger()) fail(location, "an index must be an integer");
  const bool isKnown = index.low.isImmediate();
  const Operand position =
      isKnown ? word(index.low.value) : requireFunction(location).resize(index.low, Type::I64, true);
  uint64_t offset = 0;
  const uint64_t stride = stepInto(element.type, std::exchange(element.isAtFirstIndex, false),
                                   isKnown ? &position.value : nullptr, offset, location);
  const Operand distance = stride == 0 ? word(static_cast<int64_t>(offset))
                                       : fold(Mul, position, word(static_cast<int64_t>(stride)), location);
  element.address = fold(Add, element.address, distance, location);
}

Value ConstantBuilder::valueOf(const Constant& constant) const {
  const auto& [type, low, high] = constant;
  if (!type->isWide()) return {type, low};
  if (!low.isImmediate()) return {type, out_->join(type->portable(), {low, word(0)})};
  return {type, out_->constant(type->portable(), Bits128{high} << 64 | static_cast<uint64_t>(low.value))};
}

// Of which at most 64 count.
void ConstantBuilder::appendWord(uint64_t value, unsigned bits) const {
  bits = std::min(bits, 64U);
  data_->appendInteger(static_cast<int64_t>(zeroExtend(static_cast<int64_t>(value), bits)), (bits + 7) / 8);
}

void ConstantBuilder::put(const Constant& constant, uint64_t offset) const {
  if (data_ == nullptr) return out_->parts.push_back(valueOf(constant).operand);
  const auto& [type, low, high] = constant;
  data_->appendZeros(offset - data_->size);
  low.isSymbol() ? data_->appendAddress(low.symbol(), low.value)
                 : appendWord(static_cast<uint64_t>(low.value), type->bits);
  if (type->isWide()) appendWord(high, type->bits - 64);
}

// Data is filled up with zeros when its next piece comes.
void ConstantBuilder::putZeros(const IrType* type) const {
  if (data_ != nullptr) return;
  for (const IrType::Part& part : type->parts()) {
    out_->noteType(part.type);
    out_->parts.push_back(Operand::immediate(part.type, 0));
  }
}

void ConstantBuilder::putInteger(const IrType* type, std::span<const uint64_t> words, uint64_t offset) const {
  if (data_ == nullptr) return out_->parts.push_back(out_->constant(type->portable(), words));
  data_->appendZeros(offset - data_->size);
  for (unsigned i = 0; i < words.size(); i++) appendWord(words[i], type->bits - 64 * i);
}

void ConstantBuilder::putBytes(std::string_view bytes, uint64_t offset) const {
  if (data_ == nullptr) {
    for (const char byte : bytes) out_->parts.push_back(Operand::constant(Type::I8, byte));
    return;
  }
  data_->appendZeros(offset - data_->size);
  data_->appendBytes(bytes);
}

}  // namespace usm::llvm
