#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/ir/source_map.h"

namespace usm {

// A type, scope or variable of the source program, as its front end describes it. Nodes name each other, and
// may form cycles. Which fields have a meaning depends on the tag. The numbers are those of DWARF 5.
struct DebugNode {
  enum class Tag : uint16_t {
    None = 0x00,  // it is missing, malformed, or of a kind that says nothing to a debugger
    Array = 0x01,
    Class = 0x02,
    Enumeration = 0x04,
    ImportedDeclaration = 0x08,
    Label = 0x0A,
    LexicalBlock = 0x0B,
    Member = 0x0D,
    Pointer = 0x0F,
    Reference = 0x10,
    CompileUnit = 0x11,
    Structure = 0x13,
    SubroutineType = 0x15,
    Typedef = 0x16,
    Union = 0x17,
    Inheritance = 0x1C,
    Module = 0x1E,
    PointerToMember = 0x1F,
    Subrange = 0x21,
    BaseType = 0x24,
    Const = 0x26,
    Enumerator = 0x28,
    Friend = 0x2A,
    Subprogram = 0x2E,
    TemplateType = 0x2F,
    TemplateValue = 0x30,
    VariantPart = 0x33,
    Variable = 0x34,  // global, local, a parameter, or a static member
    Volatile = 0x35,
    Restrict = 0x37,
    Namespace = 0x39,
    ImportedModule = 0x3A,
    UnspecifiedType = 0x3B,
    RvalueReference = 0x42,
    TemplateAlias = 0x43,
    Atomic = 0x47,
    TemplateTemplate = 0x4106,  // these two are GNU's
    TemplatePack = 0x4107,
  };
  enum class Access : uint8_t { Default, Public, Protected, Private };
  enum Encoding : uint8_t {
    Boolean = 0x02,
    Float = 0x04,
    Signed,
    SignedCharacter,
    UnsignedInteger,
    UnsignedCharacter,
  };
  enum Flag : uint32_t {
    Declaration = 1U << 0,  // an incomplete type; a function or variable that is defined elsewhere
    External = 1U << 1,     // a function or global that other units can name
    Artificial = 1U << 2,
    Explicit = 1U << 3,
    Prototyped = 1U << 4,
    ObjectPointer = 1U << 5,  // `this`, or its type
    Vector = 1U << 6,
    StaticMember = 1U << 7,
    BitField = 1U << 8,
    Virtual = 1U << 9,
    PureVirtual = 1U << 10,
    LvalueQualified = 1U << 11,  // a member function with & or &&
    RvalueQualified = 1U << 12,
    ExportsSymbols = 1U << 13,  // an inline namespace, or an anonymous structure
    NoReturn = 1U << 14,
    PassedByValue = 1U << 15,
    PassedByReference = 1U << 16,
    EnumClass = 1U << 17,
    Deleted = 1U << 18,
    MainSubprogram = 1U << 19,
    Defaulted = 1U << 20,  // a template's argument
    Unsigned = 1U << 21,   // an enumerator's value
  };

  bool has(Flag flag) const { return (flags & flag) != 0; }

  Tag tag = Tag::None;
  Access access = Access::Default;
  uint8_t encoding = 0;  // a base type's DW_ATE; a subroutine type's DW_CC
  uint32_t flags = 0;
  uint32_t file = 0;  // an index into SourceMap::files, if there is a line
  uint32_t line = 0;
  uint32_t alignment = 0;  // in bytes, if the source asks for one
  uint32_t index = 0;      // of a parameter, from 1; of a virtual function, in its table
  uint64_t size = 0;       // in bits
  // Of a member or a base class, in bits. Of a virtual base: how many bytes before the virtual table's
  // address its offset is stored.
  uint64_t offset = 0;
  std::string_view name;
  std::string_view linkageName;
  // A constant's little-endian bytes: of an enumerator, a template's argument or a static member. Of a member
  // of a variant part: the discriminant's value that selects it.
  std::string_view value;
  // Of a subrange. A count that is only known at run time is the variable `related`.
  std::optional<int64_t> count;
  std::optional<int64_t> lowerBound;

  DebugNodeId scope;  // none: the compile unit
  DebugNodeId type;   // none: void. Of an import: what it imports
  // A definition's declaration. The class of a pointer to member. The class that holds the virtual table of
  // a class or of a virtual function. The discriminant of a variant part.
  DebugNodeId related;
  // Members, enumerators, subranges, or the arguments in a pack. Of a subroutine type: the result and then
  // the parameters, with none for void and for a final "...". Of a subprogram: the locals, labels and imports
  // to list even if no code is left of them.
  std::vector<DebugNodeId> elements;
  std::vector<DebugNodeId> templateParameters;
};

// Where a global variable, or a piece of one, is.
struct DescribedGlobal {
  DebugNodeId variable;
  SymbolId symbol;  // none if it is a constant, or is gone
  VariablePiece piece;
  // DWARF operations that start from the symbol's address and give the variable's. Without a symbol, they
  // end in DW_OP_stack_value, or there are none.
  std::string_view operations;
};

// The source program apart from its code.
struct DebugUnit {
  static constexpr uint16_t c99 = 0x0C;

  IdVector<DebugNodeId, DebugNode> nodes;
  uint16_t language = c99;
  std::string_view producer;  // the front end, if it gives its name
  bool hasOnlyLines = false;  // as with -gline-tables-only: of nodes, only subprograms are wanted
  std::vector<DescribedGlobal> globals;
  std::vector<DebugNodeId> retained;  // types and imports to describe although nothing may name them
};

}  // namespace usm
