#include "formats/llvm/translate/debug_node_meanings.h"

#include <algorithm>

namespace usm::llvm {
namespace {

using DebugTag = DebugNode::Tag;

DebugTag tagAmong(uint64_t tag, std::initializer_list<DebugTag> allowed) {
  const auto isIt = [&](DebugTag each) { return static_cast<uint64_t>(each) == tag; };
  return std::ranges::any_of(allowed, isIt) ? static_cast<DebugTag>(tag) : DebugTag::None;
}

DebugTag tagOf(const DebugFields& fields) {
  using enum DebugNode::Tag;
  using Kind = DebugFields::Kind;
  switch (fields.kind) {
    case Kind::BasicType:
      return fields.tag == 0 ? BaseType : tagAmong(fields.tag, {BaseType, UnspecifiedType});
    case Kind::DerivedType:
      // For DWARF 4, a static member has the tag of any other.
      if ((fields.flags & DebugFields::StaticMember) != 0) return Variable;
      return tagAmong(fields.tag, {Member, Pointer, Typedef, Const, Reference, RvalueReference, Inheritance,
                                   PointerToMember, Friend, Volatile, Restrict, Atomic, TemplateAlias});
    case Kind::CompositeType:
      return tagAmong(fields.tag, {Structure, Class, Union, Enumeration, Array, VariantPart});
    case Kind::SubroutineType: return SubroutineType;
    case Kind::Subrange: return Subrange;
    case Kind::Enumerator: return Enumerator;
    case Kind::TemplateType: return TemplateType;
    case Kind::TemplateValue:
      return fields.tag == 0 ? TemplateValue
                             : tagAmong(fields.tag, {TemplateValue, TemplateTemplate, TemplatePack});
    case Kind::Subprogram: return Subprogram;
    case Kind::LexicalBlock: return LexicalBlock;
    case Kind::Namespace: return Namespace;
    case Kind::Module: return Module;
    case Kind::GlobalVariable:
    case Kind::LocalVariable: return Variable;
    case Kind::Label: return Label;
    case Kind::ImportedEntity: return tagAmong(fields.tag, {ImportedDeclaration, ImportedModule});
    default: return None;
  }
}

using FlagMeaning = std::pair<uint32_t, DebugNode::Flag>;

constexpr FlagMeaning flagMeanings[] = {
    {DebugFields::FwdDecl, DebugNode::Declaration},
    {DebugFields::Virtual, DebugNode::Virtual},
    {DebugFields::Artificial, DebugNode::Artificial},
    {DebugFields::Explicit, DebugNode::Explicit},
    {DebugFields::Prototyped, DebugNode::Prototyped},
    {DebugFields::ObjectPointer, DebugNode::ObjectPointer},
    {DebugFields::Vector, DebugNode::Vector},
    {DebugFields::StaticMember, DebugNode::StaticMember},
    {DebugFields::LValueReference, DebugNode::LvalueQualified},
    {DebugFields::RValueReference, DebugNode::RvalueQualified},
    {DebugFields::ExportSymbols, DebugNode::ExportsSymbols},
    {DebugFields::BitField, DebugNode::BitField},
    {DebugFields::NoReturn, DebugNode::NoReturn},
    {DebugFields::TypePassByValue, DebugNode::PassedByValue},
    {DebugFields::TypePassByReference, DebugNode::PassedByReference},
    {DebugFields::EnumClass, DebugNode::EnumClass},
};

constexpr FlagMeaning subprogramFlagMeanings[] = {
    {DebugFields::IsVirtual, DebugNode::Virtual},
    {DebugFields::IsPureVirtual, DebugNode::PureVirtual},
    {DebugFields::MainSubprogram, DebugNode::MainSubprogram},
    {DebugFields::Deleted, DebugNode::Deleted},
};

uint32_t meaningOf(uint64_t flags, std::span<const FlagMeaning> meanings) {
  uint32_t result = 0;
  if (flags == 0) return result;
  for (const auto& [bit, meaning] : meanings) result |= (flags & bit) != 0 ? meaning : 0U;
  return result;
}

uint32_t flagsOf(const DebugFields& fields) {
  uint32_t flags =
      meaningOf(fields.flags, flagMeanings) | meaningOf(fields.subprogramFlags, subprogramFlagMeanings);
  if (fields.kind == DebugFields::Kind::Subprogram || fields.kind == DebugFields::Kind::GlobalVariable) {
    if ((fields.subprogramFlags & DebugFields::Definition) == 0) flags |= DebugNode::Declaration;
    if ((fields.subprogramFlags & DebugFields::LocalToUnit) == 0) flags |= DebugNode::External;
  } else if ((flags & DebugNode::StaticMember) != 0) {
    flags |= DebugNode::Declaration | DebugNode::External;
  }
  if (fields.isUnsigned) flags |= DebugNode::Unsigned;
  if (fields.isDefaulted) flags |= DebugNode::Defaulted;
  return flags;
}

}  // namespace

void describe(DebugNode& node, const DebugFields& fields) {
  using enum DebugNode::Access;
  constexpr DebugNode::Access accesses[] = {Default, Private, Protected, Public};
  node.tag = tagOf(fields);
  if (node.tag == DebugTag::None) return;
  node.access = accesses[fields.flags & DebugFields::Public];
  node.encoding = fields.encoding <= UINT8_MAX ? static_cast<uint8_t>(fields.encoding) : 0;
  node.flags = flagsOf(fields);
  node.line = DebugFields::position(fields.line);
  node.alignment = DebugFields::position(fields.alignment / 8);
  node.index = DebugFields::position(fields.index);
  node.size = fields.size;
  node.offset = fields.offset;
  node.name = fields.name;
  node.linkageName = fields.linkageName;
}

}  // namespace usm::llvm
