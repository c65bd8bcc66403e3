#pragma once

#include <cstdint>

// The numbers of the blocks and records that LLVM 19 to 22 write. A comment lists a record's operands.
// "Typed" is a value that is followed by its type if it is defined further on. Older records are left out.
namespace usm::llvm::bitcode {

enum class BlockCode : uint32_t {
  BlockInfo = 0,
  Module = 8,
  AttributeLists = 9,
  AttributeGroups = 10,
  Constants = 11,
  Function = 12,
  Identification = 13,
  ValueNames = 14,
  Metadata = 15,
  Attachments = 16,
  Types = 17,
  UseLists = 18,
  ThinSummary = 20,
  BundleTags = 21,
  MetadataKinds = 22,
  StringTable = 23,
  FullSummary = 24,
  SymbolTable = 25,
  SyncScopes = 26,
};

enum class ModuleCode : uint32_t {
  Version = 1,
  Triple = 2,
  DataLayout = 3,
  Assembly = 4,
  SectionName = 5,
  Variable = 7,
  Function = 8,
  CollectorName = 11,
  Comdat = 12,  // name, selection kind
  ValueNamesOffset = 13,
  Alias = 14,
  SourceFileName = 16,
  Hash = 17,
  IndirectFunction = 18,
};

enum class TypeCode : uint32_t {
  Count = 1,
  Void = 2,
  Float = 3,
  Double = 4,
  Label = 5,
  Opaque = 6,
  Integer = 7,  // width
  Half = 10,
  Array = 11,   // count, element
  Vector = 12,  // count, element, whether it is scalable
  X86Fp80 = 13,
  Fp128 = 14,
  PpcFp128 = 15,
  Metadata = 16,
  X86Mmx = 17,
  Struct = 18,       // whether it is packed, members
  Name = 19,         // of the next type
  NamedStruct = 20,  // as Struct
  Function = 21,     // whether it is variadic, result, parameters
  Token = 22,
  Bfloat = 23,
  X86Amx = 24,
  Pointer = 25,  // address space
  Target = 26,
};

enum class ConstantCode : uint32_t {
  Global = 0,   // no record has this
  SetType = 1,  // of those that follow
  Null = 2,
  Undef = 3,
  Integer = 4,
  WideInteger = 5,
  Float = 6,
  Aggregate = 7,
  String = 8,
  TerminatedString = 9,
  Binary = 10,           // operation, left, right, flags
  Cast = 11,             // operation, type, value
  ExtractElement = 14,   // type, vector, type, index
  InsertElement = 15,    // vector, element, type, index
  Shuffle = 16,          // first, second, mask
  ResizingShuffle = 19,  // type, first, second, mask
  BlockAddress = 21,     // type, function, block
  Data = 22,
  Poison = 26,
  LocalEquivalent = 27,
  NoCfi = 29,
  InlineAssembly = 30,        // type, flags, counted text, counted constraints
  RangedElementAddress = 31,  // type, flags, range, (type, value)...
  ElementAddress = 32,        // type, flags, (type, value)...
  SignedPointer = 33,
  SignedPointer2 = 34,
};

enum class FunctionCode : uint32_t {
  BlockCount = 1,
  Binary = 2,          // typed left, right, operation, flags
  Cast = 3,            // typed value, type, operation, flags
  ExtractElement = 6,  // typed vector, typed index
  InsertElement = 7,   // typed vector, element, typed index
  Shuffle = 8,         // typed first, second, typed mask
  Return = 10,         // typed value
  Branch = 11,         // taken, otherwise, condition
  Switch = 12,         // type, value, default, (absolute value, block)...
  Invoke = 13,         // attributes, convention, normal, unwind, type, typed callee, arguments
  Unreachable = 15,
  Phi = 16,               // type, (signed value, block)..., flags
  Alloca = 19,            // type, type of count, absolute count, alignment and flags, address space
  Load = 20,              // typed address, type, alignment, volatile
  VariadicArgument = 23,  // type, list, type
  ExtractValue = 26,      // typed whole, indices
  InsertValue = 27,       // typed whole, typed member, indices
  Compare = 28,           // typed left, right, predicate, flags
  Select = 29,            // typed value if set, value if clear, typed condition, flags
  IndirectBranch = 31,    // type, address, blocks
  SameDebugLocation = 33,
  Call = 34,             // attributes, convention and markers, flags, type, typed callee, arguments
  DebugLocation = 35,    // line, column, scope, inlined at
  Fence = 36,            // ordering, scope
  Resume = 39,           // typed value
  AtomicLoad = 41,       // as Load, ordering, scope
  ElementAddress = 43,   // flags, type, typed base, typed indices
  Store = 44,            // typed address, typed value, alignment, volatile
  AtomicStore = 45,      // as Store, ordering, scope
  CompareExchange = 46,  // typed address, typed expected, desired, volatile, ordering, scope, ordering on
                         // failure, weak, alignment
  LandingPad = 47,       // type, whether it cleans up, count, (whether it is a filter, typed value)...
  CleanupReturn = 48,
  CatchReturn = 49,
  CatchPad = 50,
  CleanupPad = 51,
  CatchSwitch = 52,
  OperandBundle = 55,  // of the next call
  Negate = 56,         // typed value, operation, flags
  CallBranch = 57,     // attributes, convention, default, counted blocks, type, typed callee, arguments
  Freeze = 58,         // typed value
  AtomicUpdate = 59,   // typed address, typed value, operation, volatile, ordering, scope, alignment
  BlockAddressUsers = 60,
  DebugValue = 61,        // location, variable, expression, value: all are metadata, counted from 0
  DebugDeclare = 62,      // as DebugValue
  DebugAssign = 63,       // as DebugValue, id, the address's expression, address
  DebugSimpleValue = 64,  // as DebugValue, but the value is an ordinary operand
  DebugLabel = 65,
  DebugDeclareValue = 66,
};

// A node's operands count from 1, and 0 is null. Those that are marked count from 0.
enum class MetadataCode : uint32_t {
  Value = 2,  // type, value
  Node = 3,
  Name = 4,  // of the next list
  DistinctNode = 5,
  Kind = 6,         // number, name
  Location = 7,     // distinct, line, column, scope (from 0), inlined at
  NamedList = 10,   // nodes (from 0)
  Attachment = 11,  // instruction, (kind, node (from 0))...; a function's own has no instruction
  // For the operands of the other specialised nodes, see source_map.cpp.
  Subrange = 13,
  Enumerator = 14,
  BasicType = 15,
  File = 16,
  DerivedType = 17,
  CompositeType = 18,
  SubroutineType = 19,
  CompileUnit = 20,
  Subprogram = 21,
  LexicalBlock = 22,
  LexicalBlockFile = 23,
  Namespace = 24,
  TemplateType = 25,
  TemplateValue = 26,
  GlobalVariable = 27,
  LocalVariable = 28,
  Expression = 29,
  ImportedEntity = 31,
  Module = 32,
  Strings = 35,           // count, where the characters start, blob
  GlobalAttachment = 36,  // value, (kind, node (from 0))...
  GlobalVariableExpression = 37,
  IndexOffset = 38,  // the two halves of the distance to the index
  Index = 39,        // the distance of each node from the one before
  Label = 40,
  Last = 49,
};

// clang-format off
enum class CastCode : uint32_t {
  Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, Bitcast, AddrSpaceCast,
  PtrToAddr,
};
// clang-format on

// The bits of a call's second operand, around its convention.
struct CallMarkers {
  static constexpr uint64_t conventionMask = 1023;  // from bit 1 in a call, and from bit 0 in an invoke
  static constexpr uint64_t tail = 1;
  static constexpr uint64_t invokeHasType = 1 << 13;
  static constexpr uint64_t mustTail = 1 << 14;
  static constexpr uint64_t hasType = 1 << 15;
  static constexpr uint64_t noTail = 1 << 16;
  static constexpr uint64_t hasFlags = 1 << 17;
};

}  // namespace usm::llvm::bitcode
