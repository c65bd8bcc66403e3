#include "isa/portable/selection/calling_convention.h"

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
