#include "object/dwarf/node_entries.h"

#include "object/dwarf/declaration_entries.h"
#include "object/dwarf/type_entries.h"

namespace usm::dwarf {
namespace {

// Of typedefs and qualifiers, or of blocks without an entry. It also ends a cycle.
constexpr size_t longestChain = 1024;

}  // namespace

NodeEntries::NodeEntries(const SourceMap& map, EntryTree& entries)
    : unit(*map.unit), tree(entries), fileCount_(map.files.size()) {
  states_.assign(unit.nodes.size());
}

EntryId NodeEntries::entryOf(DebugNodeId id) {
  if (!id) return {};
  EntryId& entry = states_[id].entry;
  if (!entry &&
      (isType((*this)[id].tag) || isPartOfType((*this)[id].tag) || isDeclaration((*this)[id].tag))) {
    entry = tree.add();
    queue_.push_back(id);
  }
  return entry;
}

EntryId NodeEntries::claim(DebugNodeId id) {
  const EntryId entry = entryOf(id);
  return entry && !std::exchange(states_[id].isWritten, true) ? entry : tree.add();
}

void NodeEntries::addRoot(DebugNodeId id) {
  const DebugNode& node = (*this)[id];
  const bool isImport = node.tag == Tag::ImportedDeclaration || node.tag == Tag::ImportedModule;
  if (!isImport || entryOf(node.type)) entryOf(id);
}

void NodeEntries::putType(DebugNodeId id, Attribute attribute) {
  if (isType((*this)[id].tag)) tree.putReference(attribute, entryOf(id));
}

void NodeEntries::putLine(const DebugNode& node) {
  if (node.line == 0 || node.file >= fileCount_) return;
  tree.putUnsigned(Attribute::DeclarationFile, node.file);
  tree.putUnsigned(Attribute::DeclarationLine, node.line);
}

void NodeEntries::putAccess(const DebugNode& node) {
  if (node.access != DebugNode::Access::Default)
    tree.putUnsigned(Attribute::Accessibility, static_cast<uint8_t>(node.access));
}

void NodeEntries::putAlignment(const DebugNode& node) {
  if (node.alignment != 0) tree.putUnsigned(Attribute::Alignment, node.alignment);
}

void NodeEntries::putConstant(Attribute attribute, std::string_view bytes, DebugNodeId type) {
  if (bytes.empty()) return;
  for (size_t i = 0; i < longestChain && isNameForType((*this)[type]); i++) type = (*this)[type].type;
  const DebugNode& base = (*this)[type];
  const uint8_t encoding = base.tag == Tag::BaseType ? base.encoding : uint8_t{DebugNode::UnsignedInteger};
  if (encoding == DebugNode::Float) return tree.putBlock(attribute, bytes);
  putInteger(attribute, bytes, encoding == DebugNode::Signed || encoding == DebugNode::SignedCharacter);
}

// gdb reads a block neither as an enumerator nor as a discriminant, so a wide value is a number if it can be.
void NodeEntries::putInteger(Attribute attribute, std::string_view bytes, bool isSigned) {
  const std::string_view low = bytes.substr(0, sizeof(uint64_t));
  const bool isNegative = isSigned && !low.empty() && (low.back() & 0x80) != 0;
  if (bytes.find_first_not_of(isNegative ? '\xFF' : '\0', low.size()) != bytes.npos)
    return tree.putBlock(attribute, bytes);
  uint64_t value = isNegative ? UINT64_MAX : 0;
  low.copy(reinterpret_cast<char*>(&value), low.size());
  isSigned ? tree.putSigned(attribute, static_cast<int64_t>(value)) : tree.putUnsigned(attribute, value);
}

// A block has an entry only if it has code, so what it declares may have to move outwards.
EntryId NodeEntries::parentFor(const DebugNode& node) {
  if (declarationOf(*this, node) || (unit.hasOnlyLines && node.tag == Tag::Subprogram))
    return EntryTree::root;
  DebugNodeId scope = node.scope;
  for (size_t i = 0; (*this)[scope].tag == Tag::LexicalBlock && !hasEntry(scope); i++)
    scope = i < longestChain ? (*this)[scope].scope : DebugNodeId();
  return isScope((*this)[scope].tag) ? entryOf(scope) : EntryTree::root;
}

// Parents are given last, so that a class can first take its members in their order.
void NodeEntries::finish() {
  FlatArray<EntryId> parents;
  for (size_t i = 0; i < queue_.size(); i++) {
    const DebugNodeId id = queue_[i];
    const DebugNode& node = unit.nodes[id];
    parents.push_back(parentFor(node));
    if (std::exchange(states_[id].isWritten, true)) continue;
    (isDeclaration(node.tag) ? writeDeclaration : writeType)(*this, states_[id].entry, node);
  }
  // gdb 13's index loses the scope of an entry that takes its name from a later one.
  for (const bool areDefinitions : {false, true}) {
    for (size_t i = 0; i < queue_.size(); i++) {
      if (static_cast<bool>(declarationOf(*this, unit.nodes[queue_[i]])) == areDefinitions)
        tree.attach(states_[queue_[i]].entry, parents[i]);
    }
  }
  for (const EntryId copy : copies_) tree.attach(copy, EntryTree::root);
}

}  // namespace usm::dwarf
