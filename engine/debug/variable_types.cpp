#include "engine/debug/variable_types.h"

#include <algorithm>

namespace usm {
namespace {

constexpr int deepestType = 64;  // of typedefs, members and the like; it also ends a cycle

using Tag = DebugNode::Tag;

}  // namespace

uint64_t VariableTypes::bitsIn(DebugNodeId variable) const {
  DebugNodeId type = unit_.nodes[variable].type;
  for (int depth = 0; type && depth < deepestType; depth++, type = unit_.nodes[type].type) {
    if (unit_.nodes[type].size != 0 || unit_.nodes[type].tag == Tag::Array) return unit_.nodes[type].size;
  }
  return 0;
}

bool VariableTypes::holdsVariant(DebugNodeId type, int depth) {
  if (!type) return false;
  const DebugNode& node = unit_.nodes[type];
  const auto holds = [&](DebugNodeId inner) { return holdsVariant(inner, depth + 1); };
  if (node.tag == Tag::VariantPart || depth == deepestType) return true;
  if (node.tag == Tag::Member || node.tag == Tag::Array || node.tag == Tag::Typedef)
    return !node.has(DebugNode::StaticMember) && holds(node.type);
  if (node.tag != Tag::Structure && node.tag != Tag::Union) return false;
  if (const auto [known, isNew] = holdsVariant_.try_emplace(type.index); !isNew) return known->second;
  const bool found = std::ranges::any_of(node.elements, holds);
  return holdsVariant_[type.index] = found;
}

std::vector<DebugNodeId> VariableTypes::lengthsOf(DebugNodeId variable) const {
  std::vector<DebugNodeId> lengths;
  DebugNodeId type = unit_.nodes[variable].type;
  for (int depth = 0; type && depth < deepestType; depth++, type = unit_.nodes[type].type) {
    if (unit_.nodes[type].tag != Tag::Array) continue;
    for (const DebugNodeId subrange : unit_.nodes[type].elements) {
      if (subrange && unit_.nodes[subrange].related) lengths.push_back(unit_.nodes[subrange].related);
    }
  }
  return lengths;
}

}  // namespace usm
