// DWARF 5, sections 2.13, 3.2, 3.3, 4.1 and 5.7.
#include "object/dwarf/declaration_entries.h"

#include "engine/debug/dwarf_operations.h"
#include "object/dwarf/dwarf_bytes.h"
#include "object/dwarf/type_entries.h"

namespace usm::dwarf {
namespace {

constexpr uint8_t normalConvention = 1;
enum Virtuality : uint8_t { IsVirtual = 1, IsPure };

DebugNodeId resultOf(const DebugNode& subroutineType) {
  return subroutineType.elements.empty() ? DebugNodeId() : subroutineType.elements[0];
}

void putLinkageName(EntryTree& tree, const DebugNode& node, const DebugNode& declaration) {
  if (node.linkageName != node.name && node.linkageName != declaration.linkageName)
    tree.putString(Attribute::LinkageName, node.linkageName);
}

// A definition repeats only what differs.
void putSpecification(NodeEntries& nodes, const DebugNode& node, DebugNodeId declaration) {
  nodes.tree.putReference(Attribute::Specification, nodes.entryOf(declaration));
  if (node.file != nodes[declaration].file || node.line != nodes[declaration].line) nodes.putLine(node);
}

void putVirtualFunction(NodeEntries& nodes, const DebugNode& node) {
  putVirtuality(nodes.tree, node);
  std::string slot{operation::UnsignedConstant};
  putUnsigned(slot, node.index);
  nodes.tree.putExpression(Attribute::VirtualTableSlot, slot);
  nodes.putType(node.related, Attribute::ContainingType);
}

void writeSubprogram(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  openSubprogram(nodes, entry, node);
  if (nodes.unit.hasOnlyLines) return;
  if (node.has(DebugNode::Declaration)) addParameterTypes(nodes, entry, nodes[node.type]);
  addTemplateParameters(nodes, entry, node);
}

void writeImport(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  nodes.tree.open(entry, node.tag);
  nodes.tree.putString(Attribute::Name, node.name);
  nodes.putLine(node);
  nodes.tree.putReference(Attribute::Import, nodes.entryOf(node.type));
}

}  // namespace

bool isDeclaration(Tag tag) {
  return tag == Tag::Subprogram || tag == Tag::Variable || tag == Tag::LexicalBlock ||
         tag == Tag::Namespace || tag == Tag::Module || tag == Tag::ImportedDeclaration ||
         tag == Tag::ImportedModule;
}

bool isScope(Tag tag) {
  return tag == Tag::Subprogram || tag == Tag::LexicalBlock || tag == Tag::Namespace || tag == Tag::Module ||
         tag == Tag::Class || tag == Tag::Structure || tag == Tag::Union || tag == Tag::Enumeration;
}

// A declaration has none itself, so a debugger cannot be sent in a circle.
DebugNodeId declarationOf(const NodeEntries& nodes, const DebugNode& node) {
  const auto isOnlyDeclared = [](const DebugNode& it) {
    return it.has(DebugNode::Declaration) || it.has(DebugNode::StaticMember);
  };
  if (!node.related || isOnlyDeclared(node) || nodes.unit.hasOnlyLines) return {};
  const DebugNode& other = nodes[node.related];
  const bool fits = node.tag == Tag::Subprogram ? other.tag == Tag::Subprogram
                                                : node.tag == Tag::Variable && (other.tag == Tag::Variable ||
                                                                                other.tag == Tag::Member);
  return fits && isOnlyDeclared(other) ? node.related : DebugNodeId();
}

void writeDeclaration(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  switch (node.tag) {
    case Tag::Subprogram: return writeSubprogram(nodes, entry, node);
    case Tag::ImportedDeclaration:
    case Tag::ImportedModule: return writeImport(nodes, entry, node);
    case Tag::LexicalBlock: return nodes.tree.open(entry, node.tag);
    case Tag::Namespace:
    case Tag::Module:
      nodes.tree.open(entry, node.tag);
      nodes.tree.putString(Attribute::Name, node.name);
      return nodes.tree.putFlag(Attribute::ExportSymbols, node.has(DebugNode::ExportsSymbols));
    default: return openVariable(nodes, entry, node);
  }
}

void openSubprogram(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  EntryTree& tree = nodes.tree;
  tree.open(entry, Tag::Subprogram);
  const DebugNodeId declaration = declarationOf(nodes, node);
  putLinkageName(tree, node, nodes[declaration]);
  if (declaration) {
    putSpecification(nodes, node, declaration);
    // The declaration may say `auto`.
    const DebugNodeId result = resultOf(nodes[node.type]);
    if (result != resultOf(nodes[nodes[declaration].type])) nodes.putType(result);
    return;
  }
  tree.putString(Attribute::Name, node.name);
  nodes.putLine(node);
  tree.putFlag(Attribute::External, node.has(DebugNode::External));
  if (nodes.unit.hasOnlyLines) return;
  putResultAndConvention(nodes, nodes[node.type]);
  if (node.has(DebugNode::Virtual) || node.has(DebugNode::PureVirtual)) putVirtualFunction(nodes, node);
  nodes.putAccess(node);
  putReferenceQualifier(tree, node);
  tree.putFlag(Attribute::Declaration, node.has(DebugNode::Declaration));
  tree.putFlag(Attribute::Prototyped, node.has(DebugNode::Prototyped));
  tree.putFlag(Attribute::Artificial, node.has(DebugNode::Artificial));
  tree.putFlag(Attribute::Explicit, node.has(DebugNode::Explicit));
  tree.putFlag(Attribute::NoReturn, node.has(DebugNode::NoReturn));
  tree.putFlag(Attribute::Deleted, node.has(DebugNode::Deleted));
  tree.putFlag(Attribute::MainSubprogram, node.has(DebugNode::MainSubprogram));
}

void openVariable(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  EntryTree& tree = nodes.tree;
  tree.open(entry, tagOfVariable(node));
  const DebugNodeId declaration = declarationOf(nodes, node);
  putLinkageName(tree, node, nodes[declaration]);
  nodes.putAlignment(node);
  if (declaration) {
    putSpecification(nodes, node, declaration);
    // The declaration may leave out an array's length.
    if (node.type != nodes[declaration].type) nodes.putType(node.type);
    return;
  }
  const bool isMember = node.has(DebugNode::StaticMember);
  tree.putString(Attribute::Name, node.name);
  nodes.putType(node.type);
  nodes.putLine(node);
  nodes.putAccess(node);
  tree.putFlag(Attribute::External, isMember || node.has(DebugNode::External));
  tree.putFlag(Attribute::Declaration, isMember || node.has(DebugNode::Declaration));
  tree.putFlag(Attribute::Artificial, node.has(DebugNode::Artificial));
  if (isMember) nodes.putConstant(Attribute::ConstantValue, node.value, node.type);
}

void addEllipsis(NodeEntries& nodes, EntryId entry, const DebugNode& subprogram) {
  const std::vector<DebugNodeId>& types = nodes[subprogram.type].elements;
  if (types.size() > 1 && !types.back()) nodes.tree.openChild(entry, tag::unspecifiedParameters);
}

void putResultAndConvention(NodeEntries& nodes, const DebugNode& subroutineType) {
  if (subroutineType.tag != Tag::SubroutineType) return;
  nodes.putType(resultOf(subroutineType));
  if (subroutineType.encoding > normalConvention)
    nodes.tree.putUnsigned(Attribute::CallingConvention, subroutineType.encoding);
}

void putReferenceQualifier(EntryTree& tree, const DebugNode& node) {
  tree.putFlag(Attribute::Reference, node.has(DebugNode::LvalueQualified));
  tree.putFlag(Attribute::RvalueReference, node.has(DebugNode::RvalueQualified));
}

void putVirtuality(EntryTree& tree, const DebugNode& node) {
  tree.putUnsigned(Attribute::Virtuality, node.has(DebugNode::PureVirtual) ? IsPure : IsVirtual);
}

}  // namespace usm::dwarf
