#include "isa/portable/selection/calling_convention.h"

#include <algorithm>
#include <set>

namespace usm::portable {
namespace {

// `seen` keeps nested unions of one type from taking exponential time.
void appendScalars(const TypeTable& types, Type type, uint64_t offset, Flattened& flat,
                   std::set<std::pair<Type, uint64_t>>& seen) {
  if (!seen.emplace(type, offset).second) return;
  if (!isAggregate(type)) return flat.scalars.push_back({type, offset});
  const Aggregate& aggregate = types[type];
  flat.hasOpaque |= aggregate.kind == Aggregate::Kind::Opaque;
  if (aggregate.size == 0) return;
  flat.hasUnion |= aggregate.kind == Aggregate::Kind::Union;
  for (const Field& field : aggregate.fields) {
    const uint64_t size = types.sizeOf(field.type);
    for (uint64_t i = 0; i < aggregate.count; i++) {
      appendScalars(types, field.type, offset + field.offset + i * size, flat, seen);
    }
  }
}

}  // namespace

Flattened flatten(const TypeTable& types, Type aggregate) {
  Flattened flat;
  std::set<std::pair<Type, uint64_t>> seen;
  appendScalars(types, aggregate, 0, flat, seen);
  return flat;
}

void placeInOwnRegisters(const CallShape& shape, const Convention& c, CallPlan& plan) {
  const std::span<const MachineRegister> own = shape.registers->arguments[0];
  RegisterMask taken = maskOf(own.first(plan.registersUsed[0]));
  plan.registersUsed[0] = static_cast<uint32_t>(own.size());
  for (size_t i = 0; i < shape.arguments.size(); i++) {
    const Parameter& argument = shape.arguments[i];
    if (!isInteger(argument.type) || plan.arguments[i].pieceCount != 0) continue;
    const auto choices = isIntegerUpTo(argument.type, 16) ? c.arguments[0] : own;
    const auto free =
        std::ranges::find_if(choices, [&](MachineRegister it) { return (taken & maskOf(it)) == 0; });
    if (free == choices.end()) continue;
    plan.arguments[i].add(scalarPiece(argument, Type::I32));
    plan.arguments[i].storage[0].reg = *free;
    taken |= maskOf(*free);
  }
}

void refuseF80(const CallShape& shape, Type aggregate, std::string_view target) {
  constexpr uint64_t largestInRegisters = 64;
  if (isVector(aggregate)) return;
  const Aggregate& layout = (*shape.types)[aggregate];
  if (layout.alignment < bytesOf(Type::F80) || layout.size > largestInRegisters) return;
  for (const Field& scalar : flatten(*shape.types, aggregate).scalars) {
    if (scalar.type == Type::F80) fail(shape.location, "{} cannot pass or return $f80", target);
  }
}

}  // namespace usm::portable
