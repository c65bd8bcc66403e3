#pragma once

#include <optional>
#include <string_view>

#include "engine/support/ids.h"
#include "formats/llvm/translate/types.h"

// LLVM's debug metadata as either encoding has it: see the LangRef, "Specialized Metadata Nodes".
namespace usm::llvm {

// A node or a constant. A reader numbers them as it likes, with few gaps. None stands for null.
using MetadataId = Id<struct MetadataTag>;

// A DILocation.
struct IrLocation {
  uint32_t line = 0;
  uint32_t column = 0;
  MetadataId scope;
  MetadataId inlinedAt;
};

// What we use of any specialised node but a DIExpression. Strings have no escapes, and outlive the module.
struct DebugFields {
  // clang-format off
  enum class Kind : uint8_t {
    Other, Location, File, CompileUnit, GlobalVariableExpression, LexicalBlockFile,
    BasicType, DerivedType, CompositeType, SubroutineType, Subrange, Enumerator, TemplateType, TemplateValue,
    Subprogram, LexicalBlock, Namespace, Module, GlobalVariable, LocalVariable, Label, ImportedEntity,
  };
  // Those of DIFlags that we use.
  enum Flag : uint32_t {
    Private = 1, Protected = 2, Public = 3, FwdDecl = 1 << 2, Virtual = 1 << 5, Artificial = 1 << 6,
    Explicit = 1 << 7, Prototyped = 1 << 8, ObjectPointer = 1 << 10, Vector = 1 << 11, StaticMember = 1 << 12,
    LValueReference = 1 << 13, RValueReference = 1 << 14, ExportSymbols = 1 << 15, BitField = 1 << 19,
    NoReturn = 1 << 20, TypePassByValue = 1 << 22, TypePassByReference = 1 << 23, EnumClass = 1 << 24,
  };
  // And of DISPFlags. A global variable's isLocal and isDefinition are kept as these too.
  enum SubprogramFlag : uint32_t {
    IsVirtual = 1, IsPureVirtual = 2, LocalToUnit = 1 << 2, Definition = 1 << 3, MainSubprogram = 1 << 8,
    Deleted = 1 << 9,
  };
  // clang-format on
  static constexpr uint64_t fullDebug = 1;  // an emission kind

  // Any larger line or column counts as not known.
  static uint32_t position(uint64_t number) { return number > INT32_MAX ? 0 : static_cast<uint32_t>(number); }
  IrLocation location() const { return {position(line), position(column), scope, inlinedAt}; }

  Kind kind = Kind::Other;
  bool isUnsigned = false;
  bool isDefaulted = false;
  uint64_t tag = 0;
  uint64_t flags = 0;
  uint64_t subprogramFlags = 0;
  uint64_t line = 0;
  uint64_t column = 0;
  uint64_t size = 0;
  uint64_t offset = 0;
  uint64_t alignment = 0;
  uint64_t encoding = 0;  // or a calling convention, or a unit's language
  uint64_t index = 0;     // arg, virtualIndex, or a unit's emissionKind
  Bits128 enumerator = 0;
  std::string_view name;  // or a file's name, or a unit's producer
  std::string_view linkageName;
  std::string_view text;  // a file's directory, or a template that is an argument

  MetadataId scope;
  MetadataId file;
  MetadataId inlinedAt;
  MetadataId type;      // or baseType, entity, or var
  MetadataId elements;  // or types, retainedNodes, or a unit's globals
  MetadataId templateParams;
  MetadataId value;  // or extraData, count, or expr
  MetadataId lowerBound;
  MetadataId declaration;
  MetadataId holder;  // containingType or vtableHolder
  MetadataId discriminator;
  MetadataId enums, retainedTypes, imports;
};

}  // namespace usm::llvm
