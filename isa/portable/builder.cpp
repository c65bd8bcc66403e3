#include "isa/portable/builder.h"

#include <numeric>

namespace usm::portable {

Builder Builder::inNewBlock(Function& function, Location location, NameId name) {
  const BlockId block = function.editLayout().emplace_back(function.addBlock(name));
  return {{&function, block, {}, location}};
}

Builder Builder::inNewEntry(Function& function) {
  const BlockId block = function.addBlock();
  function.editLayout().insert(function.layout().begin(), block);
  return {{&function, block, {}, function.symbol().location}};
}

Operand Builder::resize(const Operand& integer, Type type, bool isSigned) const {
  if (integer.type == type) return integer;
  const bool isNarrowing = bitsOf(type) < bitsOf(integer.type);
  if (integer.isImmediate()) {
    if (isSigned || isNarrowing || integer.value >= 0) return Operand::constant(type, integer.value);
    // From 64 bits on, no immediate holds the result.
    if (bitsOf(integer.type) < 64)
      return Operand::constant(type, static_cast<int64_t>(zeroExtend(integer.value, bitsOf(integer.type))));
  }
  return compute(isNarrowing ? Trunc : isSigned ? SExt : ZExt, type, {integer});
}

Operand Builder::reinterpret(const Operand& operand, Type type) const {
  if (operand.type == type) return operand;
  if (operand.isImmediate() && !isVector(type)) return Operand::constant(type, operand.value);
  return compute(Bitcast, type, {operand});
}

Operand Builder::binaryOnLanes(Opcode opcode, const Operand& left, int64_t right) const {
  const bool isCount = isShift(opcode) || isRotation(opcode);
  return binary(opcode, left, constant(isCount ? Type::I32 : left.type, right));
}

Operand Builder::shuffle(const Operand& first, const Operand& second, std::span<const int> lanes) const {
  std::vector<Operand> uses{first, second};
  for (const int lane : lanes) uses.push_back(laneIndex(lane));
  return compute(Shuffle, withLaneCount(first.type, static_cast<unsigned>(lanes.size())), uses);
}

Operand Builder::slice(const Operand& vector, unsigned first, unsigned count) const {
  if (first == 0 && count == laneCountOf(vector.type)) return vector;
  std::vector<int> lanes;
  for (unsigned lane = first; lane < first + count; lane++)
    lanes.push_back(lane < laneCountOf(vector.type) ? static_cast<int>(lane) : anyLane);
  return shuffle(vector, Operand::undefined(vector.type), lanes);
}

Operand Builder::concatenate(const Operand& low, const Operand& high) const {
  std::vector<int> lanes(size_t{2} * laneCountOf(low.type));
  std::iota(lanes.begin(), lanes.end(), 0);
  return shuffle(low, high, lanes);
}

Operand Builder::offset(const Operand& address, uint64_t distance) const {
  // A code model promises its reach only for a symbol and what lies close to it.
  constexpr unsigned symbolOffsetBits = 24;
  if (distance == 0) return address;
  const auto sum = static_cast<int64_t>(static_cast<uint64_t>(address.value) + distance);
  if (address.isImmediate() || address.isSlot() || (address.isSymbol() && fitsSigned(sum, symbolOffsetBits)))
    return address.withValue(sum);
  return binary(Add, address, static_cast<int64_t>(distance));
}

std::vector<Operand> Builder::call(SymbolId callee, std::vector<Operand> arguments) const {
  const Signature& signature = function->module().symbols[callee].signature;
  const auto as = [](const Operand& value, const Parameter& role) {
    return value.withType(role.type).withDetail(static_cast<uint8_t>(role.passing));
  };
  for (size_t i = 0; i < signature.parameters.size(); i++)
    arguments[i] = as(arguments[i], signature.parameters[i]);
  arguments.insert(arguments.begin(), Operand::of(callee));
  std::vector<Operand> results;
  for (const Parameter& result : signature.results)
    results.push_back(as(function->addTemporary(registerTypeOf(result.type)), result));
  add(Call, results, arguments);
  for (Operand& result : results) result = plain(result);
  return results;
}

}  // namespace usm::portable
