#include "api/debug_draft.h"

namespace usm::library {

usm_debug_type DebugDraft::addType(DebugNode node) {
  const DebugNodeId named = node.tag == DebugNode::Tag::Typedef ? node.type : DebugNodeId();
  const DebugNodeId id = nodes.push(std::move(node));
  facts_.resize(nodes.size());
  facts_[id].underlying = named ? facts_[named].underlying : id;
  // A debugger can then name it in a cast.
  if (!nodes[id].name.empty()) retained.push_back(id);
  return usm_debug_type{serial_} << 32 | id.index;
}

DebugNodeId DebugDraft::typeOf(usm_debug_type handle) const {
  const DebugNodeId id(handle & UINT32_MAX);
  if (handle >> 32 == serial_ && id.index < facts_.size() && facts_[id].underlying) return id;
  if (handle == USM_DEBUG_VOID)
    fail({}, "USM_DEBUG_VOID is only for a result, or for what a pointer points to");
  fail({}, "{:#x} is not a debug type of this module", handle);
}

DebugNodeId DebugDraft::embed(usm_debug_type handle) {
  const DebugNodeId id = typeOf(handle);
  facts_[facts_[id].underlying].isEmbedded = true;
  return id;
}

DebugNodeId DebugDraft::signatureOf(DebugNodeId subprogram) {
  if (!nodes[subprogram].type) {
    const DebugNodeId type = nodes.push({.tag = DebugNode::Tag::SubroutineType, .elements = {DebugNodeId()}});
    nodes[subprogram].type = type;
    nodes[subprogram].flags |= DebugNode::Prototyped;
  }
  return nodes[subprogram].type;
}

}  // namespace usm::library
