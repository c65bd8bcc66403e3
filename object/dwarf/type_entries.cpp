// DWARF 5, chapter 5, and section 2.23 for templates.
#include "object/dwarf/type_entries.h"

#include "engine/debug/dwarf_operations.h"
#include "object/dwarf/declaration_entries.h"
#include "object/dwarf/dwarf_bytes.h"

namespace usm::dwarf {
namespace {

enum PassingConvention : uint8_t { ByReference = 4, ByValue };

void putByteSize(EntryTree& tree, const DebugNode& node) {
  tree.putUnsigned(Attribute::ByteSize, node.size / 8 + (node.size % 8 != 0 ? 1 : 0));
}

// A virtual base lies at a distance that the object's virtual table holds, before the table's address.
std::string findVirtualBase(uint64_t distance) {
  std::string expression{operation::Duplicate, operation::Deref, operation::UnsignedConstant};
  putUnsigned(expression, distance);
  return expression + std::string{operation::Minus, operation::Deref, operation::Plus};
}

// Or a base class.
void writeMember(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  if (node.has(DebugNode::StaticMember)) return writeDeclaration(nodes, entry, node);
  EntryTree& tree = nodes.tree;
  tree.open(entry, node.tag);
  tree.putString(Attribute::Name, node.name);
  nodes.putType(node.type);
  nodes.putLine(node);
  if (node.tag == Tag::Inheritance && node.has(DebugNode::Virtual)) {
    tree.putExpression(Attribute::DataMemberLocation, findVirtualBase(node.offset));
    putVirtuality(tree, node);
  } else if (node.has(DebugNode::BitField)) {
    tree.putUnsigned(Attribute::BitSize, node.size);
    tree.putUnsigned(Attribute::DataBitOffset, node.offset);
  } else {
    nodes.putAlignment(node);
    tree.putUnsigned(Attribute::DataMemberLocation, node.offset / 8);
  }
  nodes.putAccess(node);
  tree.putFlag(Attribute::Artificial, node.has(DebugNode::Artificial));
}

void addMember(NodeEntries& nodes, EntryId parent, const DebugNode& node) {
  const EntryId entry = nodes.tree.add();
  nodes.tree.attach(entry, parent);
  writeMember(nodes, entry, node);
}

// Each member is a variant of its own. One without a value is the default.
void writeVariantPart(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  EntryTree& tree = nodes.tree;
  tree.open(entry, node.tag);
  const DebugNode& discriminant = nodes[node.related];
  if (discriminant.tag == Tag::Member) {
    const EntryId member = tree.add();
    tree.putReference(Attribute::Discriminant, member);
    tree.attach(member, entry);
    writeMember(nodes, member, discriminant);
  }
  for (const DebugNodeId id : node.elements) {
    if (nodes[id].tag != Tag::Member) continue;
    const EntryId variant = tree.openChild(entry, tag::variant);
    if (discriminant.tag == Tag::Member)
      nodes.putConstant(Attribute::DiscriminantValue, nodes[id].value, discriminant.type);
    addMember(nodes, variant, nodes[id]);
  }
}

void addElementOfClass(NodeEntries& nodes, EntryId parent, DebugNodeId id) {
  const DebugNode& element = nodes[id];
  switch (element.tag) {
    case Tag::Member:
    case Tag::Inheritance:
      if (!element.has(DebugNode::StaticMember) || element.tag != Tag::Member)
        return addMember(nodes, parent, element);
      [[fallthrough]];  // its definition refers to it
    case Tag::Variable:
    case Tag::Subprogram:
    case Tag::VariantPart: return nodes.tree.attach(nodes.entryOf(id), parent);
    case Tag::Friend:
      nodes.tree.openChild(parent, Tag::Friend);
      return nodes.putType(element.type, Attribute::Friend);
    default:
      if (isType(element.tag)) nodes.entryOf(id);
  }
}

void addEnumerator(NodeEntries& nodes, EntryId parent, const DebugNode& enumerator) {
  if (enumerator.tag != Tag::Enumerator) return;
  nodes.tree.openChild(parent, Tag::Enumerator);
  nodes.tree.putString(Attribute::Name, enumerator.name);
  nodes.putInteger(Attribute::ConstantValue, enumerator.value, !enumerator.has(DebugNode::Unsigned));
}

// A class, structure, union or enumeration.
void writeComposite(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  EntryTree& tree = nodes.tree;
  const bool isEnumeration = node.tag == Tag::Enumeration;
  tree.open(entry, node.tag);
  tree.putString(Attribute::Name, node.name);
  if (isEnumeration) nodes.putType(node.type);
  if (!node.has(DebugNode::Declaration) || (isEnumeration && node.size != 0)) putByteSize(tree, node);
  if (!node.has(DebugNode::Declaration)) nodes.putLine(node);
  nodes.putAccess(node);
  nodes.putAlignment(node);
  nodes.putType(node.related, Attribute::ContainingType);
  if (node.has(DebugNode::PassedByValue) || node.has(DebugNode::PassedByReference))
    tree.putUnsigned(Attribute::CallingConvention,
                     node.has(DebugNode::PassedByValue) ? ByValue : ByReference);
  tree.putFlag(Attribute::Declaration, node.has(DebugNode::Declaration));
  tree.putFlag(Attribute::EnumClass, node.has(DebugNode::EnumClass));
  tree.putFlag(Attribute::ExportSymbols, node.has(DebugNode::ExportsSymbols));
  addTemplateParameters(nodes, entry, node);
  for (const DebugNodeId id : node.elements)
    isEnumeration ? addEnumerator(nodes, entry, nodes[id]) : addElementOfClass(nodes, entry, id);
}

// Without a type of its own, an index is an integer as wide as an address.
void addSubrange(NodeEntries& nodes, EntryId parent, const DebugNode& subrange) {
  EntryTree& tree = nodes.tree;
  if (subrange.tag != Tag::Subrange) return;
  tree.openChild(parent, Tag::Subrange);
  if (subrange.lowerBound) tree.putSigned(Attribute::LowerBound, *subrange.lowerBound);
  if (nodes[subrange.related].tag == Tag::Variable) {
    tree.putReference(Attribute::Count, nodes.entryOf(subrange.related));
  } else if (subrange.count.value_or(-1) >= 0) {
    tree.putUnsigned(Attribute::Count, static_cast<uint64_t>(*subrange.count));
  }
}

void writeArray(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  nodes.tree.open(entry, node.tag);
  nodes.tree.putString(Attribute::Name, node.name);
  nodes.putType(node.type);
  if (node.has(DebugNode::Vector)) {
    nodes.tree.putFlag(Attribute::Vector);
    if (node.size != 0) putByteSize(nodes.tree, node);  // it may have padding
  }
  for (const DebugNodeId id : node.elements) addSubrange(nodes, entry, nodes[id]);
}

void writeSubroutineType(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  nodes.tree.open(entry, node.tag);
  putResultAndConvention(nodes, node);
  // In C, `int f()` has a "..." and nothing else.
  nodes.tree.putFlag(Attribute::Prototyped, node.elements.size() != 2 || node.elements[1]);
  putReferenceQualifier(nodes.tree, node);
  addParameterTypes(nodes, entry, node);
}

void writeBaseType(EntryTree& tree, EntryId entry, const DebugNode& node) {
  tree.open(entry, node.tag);
  tree.putString(Attribute::Name, node.name);
  if (node.tag == Tag::UnspecifiedType) return;
  tree.putUnsigned(Attribute::Encoding, node.encoding);
  putByteSize(tree, node);
}

// A pointer, reference, qualifier or typedef.
void writeDerivedType(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  nodes.tree.open(entry, node.tag);
  nodes.tree.putString(Attribute::Name, node.name);
  nodes.putType(node.type);
  if (node.tag == Tag::PointerToMember) nodes.putType(node.related, Attribute::ContainingType);
  if (node.tag == Tag::Pointer && node.size != 0 && node.size != uint64_t{8} * addressSize)
    putByteSize(nodes.tree, node);
  if (node.tag == Tag::Typedef) nodes.putAlignment(node);
  nodes.putAccess(node);
  nodes.putLine(node);
  addTemplateParameters(nodes, entry, node);
}

// Gives none if the node is no such parameter.
EntryId addTemplateParameter(NodeEntries& nodes, EntryId parent, const DebugNode& node) {
  if (node.tag != Tag::TemplateType && node.tag != Tag::TemplateValue && node.tag != Tag::TemplateTemplate &&
      node.tag != Tag::TemplatePack)
    return {};
  const EntryId entry = nodes.tree.openChild(parent, node.tag);
  nodes.tree.putString(Attribute::Name, node.name);
  nodes.putType(node.type);
  nodes.tree.putFlag(Attribute::DefaultValue, node.has(DebugNode::Defaulted));
  if (node.tag == Tag::TemplateValue) nodes.putConstant(Attribute::ConstantValue, node.value, node.type);
  if (node.tag == Tag::TemplateTemplate) nodes.tree.putString(Attribute::TemplateName, node.value);
  return entry;
}

}  // namespace

bool isType(Tag tag) {
  switch (tag) {
    case Tag::Array:
    case Tag::Atomic:
    case Tag::BaseType:
    case Tag::Class:
    case Tag::Const:
    case Tag::Enumeration:
    case Tag::Pointer:
    case Tag::PointerToMember:
    case Tag::Reference:
    case Tag::Restrict:
    case Tag::RvalueReference:
    case Tag::Structure:
    case Tag::SubroutineType:
    case Tag::TemplateAlias:
    case Tag::Typedef:
    case Tag::Union:
    case Tag::UnspecifiedType:
    case Tag::Volatile: return true;
    default: return false;
  }
}

bool isNameForType(const DebugNode& node) {
  switch (node.tag) {
    case Tag::Atomic:
    case Tag::Const:
    case Tag::Enumeration:
    case Tag::Restrict:
    case Tag::TemplateAlias:
    case Tag::Typedef:
    case Tag::Volatile: return true;
    default: return false;
  }
}

void writeType(NodeEntries& nodes, EntryId entry, const DebugNode& node) {
  switch (node.tag) {
    case Tag::Member: return writeMember(nodes, entry, node);
    case Tag::VariantPart: return writeVariantPart(nodes, entry, node);
    case Tag::Class:
    case Tag::Structure:
    case Tag::Union:
    case Tag::Enumeration: return writeComposite(nodes, entry, node);
    case Tag::Array: return writeArray(nodes, entry, node);
    case Tag::SubroutineType: return writeSubroutineType(nodes, entry, node);
    case Tag::BaseType:
    case Tag::UnspecifiedType: return writeBaseType(nodes.tree, entry, node);
    default: return writeDerivedType(nodes, entry, node);
  }
}

// Templates share the nodes of their parameters, but each needs its own entries. No pack holds a pack.
void addTemplateParameters(NodeEntries& nodes, EntryId parent, const DebugNode& node) {
  for (const DebugNodeId id : node.templateParameters) {
    const EntryId entry = addTemplateParameter(nodes, parent, nodes[id]);
    if (nodes[id].tag != Tag::TemplatePack) continue;
    for (const DebugNodeId argument : nodes[id].elements) addTemplateParameter(nodes, entry, nodes[argument]);
  }
}

void addParameterTypes(NodeEntries& nodes, EntryId parent, const DebugNode& subroutineType) {
  for (size_t i = 1; i < subroutineType.elements.size(); i++) {
    const DebugNodeId type = subroutineType.elements[i];
    nodes.tree.openChild(parent, type ? tag::formalParameter : tag::unspecifiedParameters);
    nodes.putType(type);
    nodes.tree.putFlag(Attribute::Artificial, nodes[type].has(DebugNode::Artificial));
  }
}

}  // namespace usm::dwarf
