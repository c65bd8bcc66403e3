#pragma once

#include <cstdint>

#include "engine/debug/debug_nodes.h"

// The numbers of DWARF 5, section 7.
namespace usm::dwarf {

constexpr uint8_t version = 5;
constexpr uint8_t addressSize = 8;
constexpr uint8_t offsetSize = 4;

using Tag = DebugNode::Tag;

// Those that no node has.
namespace tag {
constexpr Tag formalParameter{0x05};
constexpr Tag unspecifiedParameters{0x18};
constexpr Tag variant{0x19};
constexpr Tag inlinedSubroutine{0x1D};
}  // namespace tag

enum class Attribute : uint16_t {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0B,
  BitSize = 0x0D,
  StatementList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  Discriminant = 0x15,
  DiscriminantValue = 0x16,
  Import = 0x18,
  CompilationDirectory = 0x1B,
  ConstantValue = 0x1C,
  ContainingType = 0x1D,
  DefaultValue = 0x1E,
  Inline = 0x20,
  LowerBound = 0x22,
  Producer = 0x25,
  Prototyped = 0x27,
  AbstractOrigin = 0x31,
  Accessibility = 0x32,
  Artificial = 0x34,
  CallingConvention = 0x36,
  Count = 0x37,
  DataMemberLocation = 0x38,
  DeclarationFile = 0x3A,
  DeclarationLine = 0x3B,
  Declaration = 0x3C,
  Encoding = 0x3E,
  External = 0x3F,
  FrameBase = 0x40,
  Friend = 0x41,
  Specification = 0x47,
  Type = 0x49,
  Virtuality = 0x4C,
  VirtualTableSlot = 0x4D,
  Ranges = 0x55,
  CallColumn = 0x57,
  CallFile = 0x58,
  CallLine = 0x59,
  Explicit = 0x63,
  MainSubprogram = 0x6A,
  DataBitOffset = 0x6B,
  EnumClass = 0x6D,
  LinkageName = 0x6E,
  Reference = 0x77,
  RvalueReference = 0x78,
  NoReturn = 0x87,
  Alignment = 0x88,
  ExportSymbols = 0x89,
  Deleted = 0x8A,
  Vector = 0x2107,  // these two are GNU's
  TemplateName = 0x2110,
};

enum class Form : uint8_t {
  Address = 0x01,
  Data4 = 0x06,
  String = 0x08,
  Block = 0x09,
  Signed = 0x0D,
  StringOffset = 0x0E,
  Unsigned = 0x0F,
  Reference4 = 0x13,
  SectionOffset = 0x17,
  Expression = 0x18,
  FlagPresent = 0x19,
};

}  // namespace usm::dwarf
