#include "formats/usm/debug_types.h"

namespace usm::text {

DebugNodeId DebugTypes::of(Type type) {
  if (const auto found = known_.find(type); found != known_.end()) return found->second;
  const DebugNodeId node = describe(type);
  return known_[type] = node;
}

DebugNodeId DebugTypes::pointerTo(Type type) {
  return nodes_.push({.tag = DebugNode::Tag::Pointer, .size = 64, .type = of(type)});
}

DebugNodeId DebugTypes::arrayOf(DebugNodeId element, uint64_t count) {
  const DebugNodeId range = nodes_.push({.tag = DebugNode::Tag::Subrange, .count = count});
  return nodes_.push({.tag = DebugNode::Tag::Array, .type = element, .elements = {range}});
}

DebugNodeId DebugTypes::describe(Type type) {
  using Encoding = DebugNode::Encoding;
  const auto baseType = [&](std::string_view name, Encoding encoding, uint64_t size) {
    return nodes_.push(
        {.tag = DebugNode::Tag::BaseType, .encoding = encoding, .size = 8 * size, .name = name});
  };
  if (isAggregate(type)) return describeAggregate(types_[type]);
  if (isMask(type)) return bytes(bytesOf(type));
  if (isVector(type)) {
    const DebugNodeId vector = arrayOf(of(laneTypeOf(type)), laneCountOf(type));
    nodes_[vector].flags = DebugNode::Vector;
    nodes_[vector].size = uint64_t{8} * bytesOf(type);
    return vector;
  }
  switch (type) {
    case Type::I1: return baseType("bool", Encoding::Boolean, 1);
    case Type::F32: return baseType("float", Encoding::Float, 4);
    case Type::F64: return baseType("double", Encoding::Float, 8);
    case Type::F80: return baseType("long double", Encoding::Float, 16);
    case Type::F128: return baseType("_Float128", Encoding::Float, 16);
    default:
      if (!isInteger(type)) return of(Type::I64);  // a dialect's
      return baseType(map_.keep(fmt::format("i{}", bitsOf(type))), Encoding::Signed, bytesOf(type));
  }
}

// The recursion is as deep as the type, which TypeTable limits.
DebugNodeId DebugTypes::describeAggregate(const Aggregate& aggregate) {
  if (aggregate.kind == Aggregate::Kind::Array) return arrayOf(of(aggregate.fields[0].type), aggregate.count);
  DebugNode record{
      .tag = aggregate.kind == Aggregate::Kind::Union ? DebugNode::Tag::Union : DebugNode::Tag::Structure,
      .size = 8 * aggregate.size,
      .name = aggregate.name};
  for (const Field& field : aggregate.fields) {
    const std::string_view name =
        field.label.empty() ? map_.keep(fmt::format("_{}", record.elements.size())) : field.label;
    record.elements.push_back(nodes_.push(
        {.tag = DebugNode::Tag::Member, .offset = 8 * field.offset, .name = name, .type = of(field.type)}));
  }
  return nodes_.push(std::move(record));
}

}  // namespace usm::text
