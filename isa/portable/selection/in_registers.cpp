// Passing::InRegisters, which is how LLVM passes a vector that the front end has left as it is. Each part of
// such an argument is placed as an argument of its own.
#include <algorithm>
#include <utility>

#include "isa/portable/selection/call_lowering.h"

namespace usm::portable {
namespace {

struct Parts {
  Type type;
  unsigned count = 1;
};

Parts partsOf(Type type, const InRegisterRules& rules) {
  if (!isVector(type)) return {type};
  const unsigned size = 8 * bytesOf(type);
  const unsigned bits = std::clamp(size, rules.narrowestBits, rules.widestBits);
  if (bits != size && !std::has_single_bit(laneCountOf(type))) return {laneTypeOf(type), laneCountOf(type)};
  return {bits == 64 ? Type::F64 : vectorType(Type::I8, bits / 8), std::max(size / bits, 1U)};
}

void refuseUnlessHalves(const LoweringBuilder& builder, Type aggregate, size_t most) {
  const TypeTable& types = builder.function->module().types;
  if (const uint64_t size = types.sizeOf(aggregate); size != 0 && size <= 2 * most) {
    const Flattened flat = flatten(types, aggregate);
    if (!flat.hasUnion &&
        2 * static_cast<uint64_t>(std::ranges::count(flat.scalars, Type::I16, &Field::type)) == size)
      return;
  }
  fail(builder.location, "{} cannot be 'inreg' here on {}", types.nameOf(aggregate),
       builder.function->isa->name);
}

const Piece& takePiece(std::span<const Placement>& places) {
  return std::exchange(places, places.subspan(1)).front().storage[0];
}

// The first result has to end up on top, so a later one is pushed before it. An undefined one has to be there
// too, for the caller will pop it.
void pushResult(const LoweringBuilder& builder, const Operand& value, const Piece& piece) {
  Function& function = *builder.function;
  const Operand room = builder.allocate(bytesOf(Type::F80), bytesOf(Type::F80));
  builder.add(F80From, {}, {room, value.isUndefined() ? Operand::immediate(value.type, 0) : value});
  const InstructionId push = builder.add(F80To, {}, {room});
  function.setRecord(push, volatileAccess);
  if (piece.offset == 0) return;
  InstructionId first = function[push].previous;
  while (function[first].opcode != F80To) first = function[first].previous;
  function.remove(builder.block, first);
  function.insertBefore(builder.block, builder.before, first);
}

Operand popResult(const LoweringBuilder& builder, const Operand& into) {
  const Operand room = builder.allocate(bytesOf(Type::F80), bytesOf(Type::F80));
  builder.add(F80From, {}, {room});
  builder.add(F80To, {into}, {room});
  return into;
}

}  // namespace

InRegisterRules CallLowering::inRegisterRules(const LoweringBuilder& builder) const {
  const std::optional<InRegisterRules> rules = convention_->inRegisterRules(*machine_);
  if (!rules) fail(builder.location, "'inreg' is not supported on {}", builder.function->isa->name);
  return *rules;
}

void CallLowering::expandInRegisters(const LoweringBuilder& builder, CallShape& shape,
                                     std::vector<Parameter>& expanded) const {
  const size_t fixedCount = shape.fixedCount;
  expanded.clear();
  for (size_t i = 0; i < shape.arguments.size(); i++) {
    if (travelsInParts(shape.arguments[i])) {
      const Parts parts = partsOf(shape.arguments[i].type, inRegisterRules(builder));
      expanded.insert(expanded.end(), parts.count, {parts.type});
    } else {
      if (const auto [type, passing] = shape.arguments[i];
          passing == Passing::InRegisters && isAggregate(type) &&
          !isByValue(builder.function->module().types, shape.arguments[i]))
        refuseUnlessHalves(builder, type, inRegisterRules(builder).mostHalves);
      expanded.push_back(shape.arguments[i]);
    }
    if (i < fixedCount) shape.fixedCount = expanded.size();
  }
  shape.arguments = expanded;
}

std::vector<Placement> CallLowering::placeInRegisters(const LoweringBuilder& builder,
                                                      std::span<const Parameter> results) const {
  const InRegisterRules rules = inRegisterRules(builder);
  std::vector<Placement> places;
  RegisterFile::PerBank<size_t> used{};
  uint32_t lateFloats = 0;
  bool fits = true;
  for (const Parameter& result : results) {
    if (result.passing != Passing::InRegisters)
      fail(builder.location, "if one result is 'inreg', all must be");
    if (isAggregate(result.type)) refuseUnlessHalves(builder, result.type, 0);
    const auto [type, count] = partsOf(result.type, rules);
    const size_t bank = isInteger(type) ? 0 : 1;
    for (unsigned i = 0; i < count && fits; i++) {
      if (isFloat(type) && used[bank] >= rules.floatResultCount) {
        places.emplace_back().add({.type = Type::F80, .offset = lateFloats});
        fits = ++lateFloats <= rules.x87ResultCount;
      } else if ((fits = used[bank] < rules.results[bank].size())) {
        places.emplace_back().add({type, rules.results[bank][used[bank]++]});
      }
    }
  }
  if (!fits && results.size() > 1) {
    fail(builder.location, "so many results in registers are not supported on {}",
         builder.function->isa->name);
  }
  return fits ? places : std::vector<Placement>();
}

void CallLowering::sendParts(const LoweringBuilder& builder, const Operand& value,
                             std::span<const Placement>& places) {
  const auto sendPart = [&](const Operand& part) {
    const Piece& piece = takePiece(places);
    piece.type == Type::F80 ? pushResult(builder, part, piece) : sendScalar(builder, part, piece);
  };
  if (!isVector(value.type) || vectors_.isInRegister(value.type)) return sendPart(value);
  const auto [type, count] = partsOf(value.type, inRegisterRules(builder));
  const Operand home = vectors_.addressOf(builder, value);
  for (uint64_t i = 0; i < count; i++) {
    sendPart(value.isUndefined() ? Operand::undefined(type) : builder.load(type, home, i * bytesOf(type)));
  }
}

void CallLowering::receiveParts(const LoweringBuilder& builder, const Operand& target,
                                std::span<const Placement>& places) {
  const auto receivePart = [&](const Operand& part) {
    const Piece& piece = takePiece(places);
    return piece.type == Type::F80 ? popResult(builder, part) : receivePiece(builder, piece, part);
  };
  if (!isVector(target.type) || vectors_.isInRegister(target.type)) {
    receivePart(target);
    return;
  }
  const auto [type, count] = partsOf(target.type, inRegisterRules(builder));
  const Operand room = VectorHomes::newSlotFor(builder, target.type);
  for (uint64_t i = 0; i < count; i++) {
    const Operand part = builder.function->addTemporary(type);
    builder.store(room, i * bytesOf(type), receivePart(part));
  }
  vectors_.define(builder, target, room);
}

}  // namespace usm::portable
