#pragma once

#include "engine/debug/note_edits.h"
#include "passes/module/reaper/dependency_graph.h"

namespace usm::passes::reaper {

// A function or a record. The first ones are the module's symbols.
using ObjectId = Id<struct ObjectTag>;

// Which addresses each node may hold. It adds the dependencies that go through fields as it finds them.
class AddressFlow {
 public:
  // Past these a set is widened and a record escapes, which bounds how often each can change.
  static constexpr uint8_t setLimit = 8;
  static constexpr size_t fieldLimit = 128;

  class Client {
   public:
    // `callee` is none for any function that has escaped, or is outside.
    // `closure` is the record that held it, if that is known.
    virtual void noteCallee(uint32_t site, ObjectId callee, ObjectId closure) = 0;
    virtual void noteEscape(SymbolId symbol) = 0;

   protected:
    ~Client() = default;
  };

  AddressFlow(const Module& module, DependencyGraph& graph, Client& client);

  static ObjectId objectOf(SymbolId symbol) { return ObjectId(symbol.index); }
  // Until then, a global has no fields.
  void openData(SymbolId symbol, uint64_t size) { objects_[objectOf(symbol)].size = size; }
  ObjectId addRecord(SymbolId owner, uint64_t size) { return objects_.push({.size = size, .owner = owner}); }
  // `outside` if it cannot be followed. A new field of data holds a constant, unless `holdsAddress`.
  NodeId fieldOf(ObjectId record, int64_t offset, uint32_t size, bool holdsAddress = false);
  void escape(ObjectId object);
  bool hasEscaped(ObjectId object) const { return objects_[object].hasEscaped; }
  // The bytes between the fields that nothing reads, whose stores are left out. None if there is no such
  // field.
  std::optional<std::vector<ByteRange>> intactBytesOf(ObjectId object) const;
  // Whether the node may point into such an object.
  bool mayPointToUnreadFields(NodeId node) const;
  // Of the node of a slot's address. None if the slot had escaped before it was given.
  ObjectId objectAt(NodeId node) const;

  void point(NodeId node, ObjectId object, int64_t offset);
  void pointAnywhere(NodeId node) { point(node, {}, 0); }
  void copy(NodeId from, NodeId to, int64_t offset = 0);
  void load(NodeId address, int32_t offset, uint8_t size, NodeId to) {
    watch(address, {Use::Load, size, offset, to});
  }
  // The field will need `stored`, which should need the value and the address.
  void store(NodeId address, int32_t offset, uint8_t size, NodeId stored) {
    watch(address, {Use::Store, size, offset, stored});
  }
  void call(NodeId callee, uint32_t site) { watch(callee, {Use::Call, 0, -1, NodeId(site)}); }
  void callThrough(NodeId closure, uint32_t site) { watch(closure, {Use::CallThrough, 0, 0, NodeId(site)}); }

  // Follows up all that has been said so far.
  void propagate();

 private:
  static constexpr uint32_t endOfList = UINT32_MAX;

  struct Field {
    int64_t offset;
    uint32_t size;
    NodeId node;
  };
  struct Object {
    uint64_t size = 0;
    SymbolId owner;
    bool isCallable = false;
    bool hasEscaped = false;
    std::vector<Field> fields;
  };
  struct Address {
    ObjectId object;  // none: any constant, or anything that has escaped
    int32_t offset;
    NodeId holder;
    uint32_t next;
  };
  struct Use {
    enum Kind : uint8_t { Copy, Load, Store, Call, CallThrough } kind;
    uint8_t size;
    int32_t offset;  // of a Call: the ObjectId of the closure
    NodeId other;
    uint32_t next;
  };
  struct Set {
    uint32_t firstAddress = endOfList;
    uint32_t firstUse = endOfList;
    uint8_t count = 0;
    bool isWidened = false;
  };

  Set& setOf(NodeId node) {
    if (node.index >= sets_.size()) sets_.resize(2 * graph_.size());
    return sets_[node];
  }
  void watch(NodeId node, Use use);
  void apply(Use use, Address address);
  void giveUp(NodeId field);

  DependencyGraph& graph_;
  Client& client_;
  const size_t symbolCount_;
  IdVector<ObjectId, Object> objects_;
  IdVector<NodeId, Set> sets_;
  std::vector<Address> addresses_;
  std::vector<Use> uses_;
  size_t announced_ = 0;  // the addresses that their holders' uses have seen
  std::vector<ObjectId> escaping_;
};

}  // namespace usm::passes::reaper
