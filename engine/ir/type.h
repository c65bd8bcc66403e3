#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/error.h"

namespace usm {

// An integer type's code is its width, so scalars need no table. Codes from FirstDeclared on name
// entries of the module's TypeTable. A pointer is an I64.
enum class Type : uint16_t {
  I1 = 1,
  I8 = 8,
  I16 = 16,
  I32 = 32,
  I64 = 64,
  WidestInteger = 16383,
  F32,
  F64,
  V128,   // a whole vector register, in machine code
  Flags,  // condition codes, in machine code
  F80,    // x87 extended and IEEE quadruple precision, 16 bytes each: only as members of aggregates,
  F128,   // where they tell a calling convention what it needs to know
  FirstOfDialects,
  FirstDeclared = WidestInteger + 33,
  None = UINT16_MAX,  // also of a register whose type a dialect has yet to find
};

constexpr Type integerType(unsigned bits) { return static_cast<Type>(bits); }
constexpr bool isInteger(Type type) { return type <= Type::WidestInteger; }
// An integer that takes more than one register.
constexpr bool isWide(Type type) { return type > Type::I64 && isInteger(type); }
constexpr bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr bool isOfDialect(Type type) { return type >= Type::FirstOfDialects && type < Type::FirstDeclared; }
constexpr bool isAggregate(Type type) { return type >= Type::FirstDeclared && type != Type::None; }

// The width of a scalar type.
constexpr unsigned bitsOf(Type type) {
  if (isInteger(type)) return static_cast<unsigned>(type);
  if (type == Type::F32) return 32;
  return type == Type::F64 || type == Type::Flags || type > Type::F128 ? 64 : 128;
}

// The size and alignment of a scalar in memory: the next power of two.
constexpr unsigned bytesOf(Type type) { return std::bit_ceil((bitsOf(type) + 7) / 8); }

constexpr size_t wordCountOf(unsigned bits) { return (bits + 63) / 64; }

// A register never holds an aggregate, only its address.
constexpr Type registerTypeOf(Type type) { return isAggregate(type) ? Type::I64 : type; }

// `bits` is 1 to 64.
constexpr int64_t signExtend(int64_t value, unsigned bits) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) << (64 - bits)) >> (64 - bits);
}
constexpr uint64_t zeroExtend(int64_t value, unsigned bits) {
  return static_cast<uint64_t>(value) << (64 - bits) >> (64 - bits);
}
constexpr bool fitsSigned(int64_t value, unsigned bits) { return signExtend(value, bits) == value; }

struct Field {
  Type type = Type::None;
  uint64_t offset = 0;     // set by TypeTable
  std::string_view label;  // may be empty
  bool isPointer = false;  // of an I64: some conventions tell the two apart
};

struct Aggregate {
  enum class Kind : uint8_t { Record, Union, Array, Opaque };

  Kind kind = Kind::Record;
  std::string_view name;      // empty for a type known only by its structure
  std::vector<Field> fields;  // an array has one, its element; an opaque type has none
  uint64_t count = 1;         // an array's length
  uint64_t size = 0;          // given for an opaque type; otherwise set by TypeTable
  uint32_t alignment = 1;     // raised by TypeTable to that of the fields
  uint32_t depth = 1;         // set by TypeTable
};

// A module's aggregate types. Any thread may add to it, so no output may depend on the code of an
// unnamed type. A type's fields are always older than the type.
class TypeTable {
 public:
  static constexpr uint64_t sizeLimit = uint64_t{1} << 40;
  static constexpr uint32_t alignmentLimit = uint32_t{1} << 20;
  static constexpr uint32_t depthLimit = 256;

  // Lays the fields out as C does. Unnamed types of the same structure share a code.
  Type add(Aggregate aggregate, Location location);
  Type arrayOf(Field element, uint64_t count, Location location);

  const Aggregate& operator[](Type type) const;
  std::vector<Type> namedTypes() const;  // oldest first
  uint64_t sizeOf(Type type) const { return isAggregate(type) ? (*this)[type].size : bytesOf(type); }
  uint32_t alignmentOf(Type type) const {
    return isAggregate(type) ? (*this)[type].alignment : bytesOf(type);
  }

  // As USM text spells it, for messages.
  std::string nameOf(Type type) const;

  std::map<Type, std::string_view> dialectTypes;  // with their names

 private:
  void layOut(Aggregate& aggregate, Location location) const;

  mutable std::mutex mutex_;
  std::deque<Aggregate> aggregates_;
  std::map<std::vector<uint64_t>, Type> byStructure_;
};

}  // namespace usm
