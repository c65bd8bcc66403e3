// Inclusion-based points-to analysis (Andersen, 1994), by fields and without regard to order. Invariant: an
// object that has not escaped is reached only through the nodes whose sets name it. A set that would pass the
// limit lets its members escape, after which "any" stands for them; so each use is applied a bounded number
// of times.
#include "passes/module/reaper/address_flow.h"

#include <algorithm>

namespace usm::passes::reaper {

AddressFlow::AddressFlow(const Module& module, DependencyGraph& graph, Client& client)
    : graph_(graph), client_(client), symbolCount_(module.symbols.size()) {
  for (SymbolId id(0); id.index < symbolCount_; id.index++) {
    const Symbol& symbol = module.symbols[id];
    // Only a call that names setjmp gets the care that it needs.
    objects_.push({.owner = id, .isCallable = symbol.kind != Symbol::Kind::Data && !symbol.returnsTwice});
  }
  addresses_.push_back({{}, 0, constants, endOfList});
  setOf(outside).firstAddress = setOf(constants).firstAddress = 0;
  announced_ = 1;
}

void AddressFlow::giveUp(NodeId field) {
  copy(field, outside);
  pointAnywhere(field);
}

NodeId AddressFlow::fieldOf(ObjectId record, int64_t offset, uint32_t size, bool holdsAddress) {
  Object& object = objects_[record];
  if (object.hasEscaped) return outside;
  for (const Field& field : object.fields) {
    if (field.offset == offset && field.size == size) return field.node;
  }
  if (offset < 0 || offset > INT32_MAX || static_cast<uint64_t>(offset) + size > object.size ||
      object.fields.size() == fieldLimit) {
    escape(record);
    return outside;
  }
  const NodeId node = graph_.add(object.owner, DependencyGraph::Kind::Field, static_cast<uint32_t>(offset));
  if (record.index < symbolCount_ && !holdsAddress) pointAnywhere(node);
  for (const Field& field : object.fields) {
    if (field.offset >= offset + size || offset >= field.offset + field.size) continue;
    graph_.need(field.node, node);
    graph_.need(node, field.node);
    giveUp(field.node);
    giveUp(node);
  }
  object.fields.push_back({offset, size, node});
  return node;
}

void AddressFlow::escape(ObjectId object) {
  if (!std::exchange(objects_[object].hasEscaped, true)) escaping_.push_back(object);
}

std::optional<std::vector<ByteRange>> AddressFlow::intactBytesOf(ObjectId object) const {
  if (!object) return std::nullopt;
  std::vector<Field> unread;
  std::ranges::copy_if(objects_[object].fields, std::back_inserter(unread),
                       [&](const Field& field) { return !graph_.isAlive(field.node); });
  if (unread.empty()) return std::nullopt;
  std::ranges::sort(unread, {}, &Field::offset);
  std::vector<ByteRange> intact{{0, objects_[object].size}};
  for (const Field& field : unread) {
    const ByteRange rest = intact.back();
    intact.back().end = std::max<uint64_t>(rest.first, field.offset);
    intact.push_back({std::max<uint64_t>(rest.first, field.offset + field.size), rest.end});
  }
  return intact;
}

bool AddressFlow::mayPointToUnreadFields(NodeId node) const {
  const auto isRead = [&](const Field& field) { return graph_.isAlive(field.node); };
  for (uint32_t at = node.index < sets_.size() ? sets_[node].firstAddress : endOfList; at != endOfList;
       at = addresses_[at].next) {
    const ObjectId object = addresses_[at].object;
    if (object && !std::ranges::all_of(objects_[object].fields, isRead)) return true;
  }
  return false;
}

ObjectId AddressFlow::objectAt(NodeId node) const {
  const uint32_t first = node.index < sets_.size() ? sets_[node].firstAddress : endOfList;
  return first != endOfList ? addresses_[first].object : ObjectId();
}

void AddressFlow::point(NodeId node, ObjectId object, int64_t offset) {
  if (object) {
    const Object& it = objects_[object];
    const bool isFollowed = it.isCallable ? offset == 0 : !it.hasEscaped && fitsSigned(offset, 32);
    if (!isFollowed || node.index <= constants.index || setOf(node).isWidened)
      escape(std::exchange(object, {}));
  }
  if (node.index <= constants.index) return;
  Set& set = setOf(node);
  if (!object) offset = 0;
  for (uint32_t at = set.firstAddress; at != endOfList; at = addresses_[at].next) {
    if (addresses_[at].object == object && addresses_[at].offset == offset) return;
  }
  if (object && set.count++ == setLimit) {
    set.isWidened = true;
    for (uint32_t at = set.firstAddress; at != endOfList; at = addresses_[at].next) {
      if (addresses_[at].object) escape(addresses_[at].object);
    }
    return point(node, object, offset);
  }
  addresses_.push_back({object, static_cast<int32_t>(offset), node, set.firstAddress});
  set.firstAddress = static_cast<uint32_t>(addresses_.size() - 1);
}

void AddressFlow::copy(NodeId from, NodeId to, int64_t offset) {
  if (fitsSigned(offset, 32)) return watch(from, {Use::Copy, 0, static_cast<int32_t>(offset), to});
  copy(from, outside);
  pointAnywhere(to);
}

void AddressFlow::watch(NodeId node, Use use) {
  Set& set = setOf(node);
  if (node.index > constants.index) {
    use.next = std::exchange(set.firstUse, static_cast<uint32_t>(uses_.size()));
    uses_.push_back(use);
  }
  for (uint32_t at = set.firstAddress; at != endOfList; at = addresses_[at].next) {
    if (at < announced_) apply(use, addresses_[at]);
  }
}

void AddressFlow::apply(Use use, Address address) {
  const int64_t offset = int64_t{address.offset} + use.offset;
  if (use.kind == Use::Copy) return point(use.other, address.object, offset);
  if (use.kind == Use::Call) {
    if (address.object && !objects_[address.object].isCallable) escape(std::exchange(address.object, {}));
    return client_.noteCallee(use.other.index, address.object, ObjectId(static_cast<uint32_t>(use.offset)));
  }
  if (use.kind == Use::CallThrough) {
    const NodeId code = address.object ? fieldOf(address.object, offset, sizeof(uint64_t)) : outside;
    return watch(code,
                 {Use::Call, 0, offset == 0 ? static_cast<int32_t>(address.object.index) : -1, use.other});
  }
  const NodeId field = address.object ? fieldOf(address.object, offset, use.size) : outside;
  if (use.kind == Use::Load) {
    copy(field, use.other);
    graph_.need(use.other, field);
  } else {
    copy(use.other, field);
    graph_.need(field, use.other);
  }
}

void AddressFlow::propagate() {
  while (announced_ < addresses_.size() || !escaping_.empty()) {
    if (escaping_.empty()) {
      const Address address = addresses_[announced_++];
      for (uint32_t at = sets_[address.holder].firstUse; at != endOfList; at = uses_[at].next)
        apply(uses_[at], address);
      continue;
    }
    const ObjectId object = escaping_.back();
    escaping_.pop_back();
    for (const Field& field : objects_[object].fields) {
      giveUp(field.node);
      graph_.need(outside, field.node);
    }
    if (object.index < symbolCount_) client_.noteEscape(SymbolId(object.index));
  }
}

}  // namespace usm::passes::reaper
