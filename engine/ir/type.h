#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/error.h"

namespace usm {

// A scalar or vector type's code says all about it, so it needs no table: an integer's code is its width, and
// a vector's holds its lane type and count. Codes from FirstDeclared on name entries of the module's
// TypeTable. A pointer is an I64.
enum class Type : uint32_t {
  I1 = 1,
  I8 = 8,
  I16 = 16,
  I32 = 32,
  I64 = 64,
  WidestInteger = 16383,
  F32,
  F64,
  Flags,  // condition codes, in machine code
  F80,    // x87 extended and IEEE quadruple precision, 16 bytes each: only as members of aggregates,
  F128,   // where they tell a calling convention what it needs to know
  FirstOfDialects,
  FirstDeclared = WidestInteger + 33,
  None = UINT16_MAX,  // also of a register whose type a dialect has yet to find
  FirstVector,
  // Lanes of I8. In machine code they stand for a whole vector register.
  V128 = FirstVector + 16,
  V256 = FirstVector + 32,
};
constexpr unsigned typeCodeBits = 17;

constexpr uint32_t codeOf(Type type) { return static_cast<uint32_t>(type); }

// The order of the codes means nothing, and serves only to sort. Ask one of the questions below.
bool operator<=(Type, Type) = delete;
bool operator>(Type, Type) = delete;
bool operator>=(Type, Type) = delete;

constexpr Type integerType(unsigned bits) { return static_cast<Type>(bits); }
constexpr bool isInteger(Type type) { return codeOf(type) <= codeOf(Type::WidestInteger); }
constexpr bool isIntegerUpTo(Type type, unsigned bits) { return codeOf(type) <= bits; }
constexpr bool isIntegerBelow(Type type, unsigned bits) { return codeOf(type) < bits; }
// An integer that takes more than one register.
constexpr bool isWide(Type type) { return isInteger(type) && !isIntegerUpTo(type, 64); }
constexpr bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr bool isOfDialect(Type type) {
  return codeOf(type) >= codeOf(Type::FirstOfDialects) && codeOf(type) < codeOf(Type::FirstDeclared);
}
constexpr bool isAggregate(Type type) {
  return codeOf(type) >= codeOf(Type::FirstDeclared) && codeOf(type) < codeOf(Type::None);
}
constexpr bool isVector(Type type) { return codeOf(type) >= codeOf(Type::FirstVector); }

// A vector's code is FirstVector, plus an index into laneTypes above laneCountBits of count.
inline constexpr std::array laneTypes{Type::I8, Type::I16, Type::I32, Type::I64,
                                      Type::I1, Type::F32, Type::F64};
constexpr unsigned laneCountBits = 12;
constexpr unsigned laneCountLimit = (1U << laneCountBits) - 1;

constexpr bool isLaneType(Type type) { return std::ranges::find(laneTypes, type) != laneTypes.end(); }
// `lane` is one of laneTypes, and `count` is from 1 to laneCountLimit.
constexpr Type vectorType(Type lane, unsigned count) {
  uint32_t index = 0;
  while (laneTypes.at(index) != lane) index++;
  return static_cast<Type>(codeOf(Type::FirstVector) + (index << laneCountBits) + count);
}
// A scalar is its own only lane.
constexpr Type laneTypeOf(Type type) {
  return isVector(type) ? laneTypes[(codeOf(type) - codeOf(Type::FirstVector)) >> laneCountBits] : type;
}
constexpr unsigned laneCountOf(Type type) { return isVector(type) ? codeOf(type) & laneCountLimit : 1; }
static_assert(vectorType(Type::I8, 16) == Type::V128);
// The same count of other lanes. A scalar gives a scalar.
constexpr Type withLanesOf(Type type, Type lane) {
  return isVector(type) ? vectorType(lane, laneCountOf(type)) : lane;
}
constexpr Type withLaneCount(Type type, unsigned count) { return vectorType(laneTypeOf(type), count); }
constexpr bool hasIntegerLanes(Type type) { return isInteger(laneTypeOf(type)); }
constexpr bool hasFloatLanes(Type type) { return isFloat(laneTypeOf(type)); }
constexpr bool isMask(Type type) { return isVector(type) && laneTypeOf(type) == Type::I1; }

// The width of a scalar or a vector. Any other value is an address, or as wide as one.
constexpr unsigned bitsOf(Type type) {
  if (isInteger(type)) [[likely]]
    return codeOf(type);
  if (type == Type::F32) return 32;
  if (type == Type::F80 || type == Type::F128) return 128;
  if (!isVector(type)) return 64;
  const Type lane = laneTypeOf(type);
  return laneCountOf(type) * (isInteger(lane) ? codeOf(lane) : lane == Type::F32 ? 32 : 64);
}

constexpr unsigned laneBitsOf(Type type) { return bitsOf(laneTypeOf(type)); }
// The same shape, with integers in the place of floats.
constexpr Type withIntegerLanes(Type type) { return withLanesOf(type, integerType(laneBitsOf(type))); }

// The size and alignment of a scalar or a vector in memory: the next power of two.
constexpr unsigned bytesOf(Type type) { return std::bit_ceil((bitsOf(type) + 7) / 8); }
// What a load or a store touches. That of a vector leaves the padding after the last lane alone.
constexpr unsigned accessedBytesOf(Type type) {
  return isVector(type) ? (bitsOf(type) + 7) / 8 : bytesOf(type);
}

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
    if (isAggregate(type)) return (*this)[type].alignment;
    const uint32_t size = bytesOf(type);
    return isVector(type) && size > 16 && largestVectorAlignment ? std::min(size, largestVectorAlignment())
                                                                 : size;
  }

  // As USM text spells it, for messages.
  std::string nameOf(Type type) const;

  std::map<Type, std::string_view> dialectTypes;  // with their names
  // Optional: the target's. It is asked only about a vector of more than 16 bytes, as it may load a plugin.
  std::function<uint32_t()> largestVectorAlignment;

 private:
  void layOut(Aggregate& aggregate, Location location) const;

  mutable std::mutex mutex_;
  std::deque<Aggregate> aggregates_;
  std::map<std::vector<uint64_t>, Type> byStructure_;
};

}  // namespace usm
