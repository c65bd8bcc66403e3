#include "engine/ir/type.h"

#include <algorithm>

#include "engine/support/ids.h"

namespace usm {
namespace {

constexpr auto firstCode = static_cast<size_t>(Type::FirstDeclared);
constexpr size_t typeLimit = static_cast<size_t>(Type::None) - firstCode;

std::vector<uint64_t> structureOf(const Aggregate& aggregate) {
  std::vector<uint64_t> key{static_cast<uint64_t>(aggregate.kind), aggregate.count, aggregate.size,
                            aggregate.alignment};
  for (const Field& field : aggregate.fields)
    key.push_back(2 * static_cast<uint64_t>(field.type) + (field.isPointer ? 1 : 0));
  return key;
}

}  // namespace

void TypeTable::layOut(Aggregate& aggregate, Location location) const {
  if (!std::has_single_bit(aggregate.alignment) || aggregate.alignment > alignmentLimit) {
    fail(location, "an alignment must be a power of two, at most {}", alignmentLimit);
  }
  auto checkSize = [&](bool fits) {
    if (!fits) fail(location, "a type may have at most {} bytes", sizeLimit);
  };
  uint64_t size = aggregate.kind == Aggregate::Kind::Opaque ? aggregate.size : 0;
  for (Field& field : aggregate.fields) {
    const uint32_t alignment = alignmentOf(field.type);
    field.offset = aggregate.kind == Aggregate::Kind::Record ? alignUp(size, alignment) : 0;
    size = std::max(size, field.offset + sizeOf(field.type));
    checkSize(size <= sizeLimit);
    aggregate.alignment = std::max(aggregate.alignment, alignment);
    if (isAggregate(field.type)) aggregate.depth = std::max(aggregate.depth, (*this)[field.type].depth + 1);
  }
  if (aggregate.depth > depthLimit) fail(location, "types may nest at most {} deep", depthLimit);
  checkSize(size == 0 || aggregate.count <= sizeLimit / size);
  aggregate.size = alignUp(size * aggregate.count, aggregate.alignment);
}

Type TypeTable::add(Aggregate aggregate, Location location) {
  layOut(aggregate, location);
  const std::lock_guard lock(mutex_);
  if (aggregates_.size() == typeLimit) fail(location, "a module may have at most {} types", typeLimit);
  const auto type = static_cast<Type>(firstCode + aggregates_.size());
  if (aggregate.name.empty()) {
    const auto [entry, isNew] = byStructure_.emplace(structureOf(aggregate), type);
    if (!isNew) return entry->second;
  }
  aggregates_.push_back(std::move(aggregate));
  return type;
}

Type TypeTable::arrayOf(Field element, uint64_t count, Location location) {
  return add({.kind = Aggregate::Kind::Array, .fields = {element}, .count = count}, location);
}

const Aggregate& TypeTable::operator[](Type type) const {
  const std::lock_guard lock(mutex_);
  return aggregates_[static_cast<size_t>(type) - firstCode];
}

std::vector<Type> TypeTable::namedTypes() const {
  const std::lock_guard lock(mutex_);
  std::vector<Type> types;
  for (size_t i = 0; i < aggregates_.size(); i++) {
    if (!aggregates_[i].name.empty()) types.push_back(static_cast<Type>(firstCode + i));
  }
  return types;
}

std::string TypeTable::nameOf(Type type) const {
  if (isInteger(type)) return fmt::format("${}", bitsOf(type));
  if (isFloat(type)) return fmt::format("$f{}", bitsOf(type));
  if (type == Type::V128) return "$v128";
  if (type == Type::V256) return "$v256";
  if (isVector(type)) return fmt::format("{}x{}", nameOf(laneTypeOf(type)), laneCountOf(type));
  if (type == Type::F80) return "$f80";
  if (type == Type::F128) return "$f128";
  if (type == Type::Flags) return "$flags";
  if (isOfDialect(type)) return fmt::format("${}", dialectTypes.at(type));
  if (!isAggregate(type)) return "no type";
  const Aggregate& aggregate = (*this)[type];
  if (!aggregate.name.empty()) return fmt::format("${}", aggregate.name);
  if (aggregate.kind != Aggregate::Kind::Array) return "an unnamed record";
  return fmt::format("{} ^{}", nameOf(aggregate.fields[0].type), aggregate.count);
}

}  // namespace usm
