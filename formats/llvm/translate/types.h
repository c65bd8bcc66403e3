#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/ir/type.h"

namespace usm::llvm {

__extension__ using Bits128 = unsigned __int128;

// An LLVM type. Equal types are one object.
//
// A value is a list of portable values, its parts. A scalar or a vector is one part, and an aggregate has the
// parts of its members. What the portable ISA has no type for is the integer with the same bits: a float of
// 16 or of more than 64 bits, and a vector with odd lanes. An aggregate with more than partLimit is *large*:
// it stays in memory, and its one part is the address.
struct IrType {
  enum class Kind : uint8_t { Integer, Pointer, Float, Vector, Array, Struct, Opaque, Void, Label };
  struct Member {
    const IrType* type;
    uint64_t offset = 0;
    uint64_t firstPart = 0;
  };
  struct Part {
    Type type = Type::None;
    uint64_t offset = 0;
  };
  static constexpr uint64_t partLimit = 64;
  static constexpr unsigned widestInteger = 4096;

  bool isInteger() const { return kind == Kind::Integer; }
  bool isPointer() const { return kind == Kind::Pointer; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isHalf() const { return isFloat() && bits == 16; }  // or bfloat
  bool isVector() const { return kind == Kind::Vector; }
  // Such as i4, i128 or fp128, which no portable vector has.
  bool hasOddLanes() const { return isVector() && !usm::isVector(portable()); }
  bool isVoid() const { return kind == Kind::Void; }
  bool isScalar() const { return kind <= Kind::Float; }
  // Of a vector. The lanes of any other share bytes, or lack the padding that they would have in an array.
  bool liesAsArray() const { return element->bits == 8 * element->size; }
  bool isSingle() const { return kind <= Kind::Vector; }  // a scalar or a vector
  bool isAggregate() const { return kind == Kind::Array || kind == Kind::Struct; }
  bool isSized() const { return kind <= Kind::Struct; }
  bool isWide() const { return bits > 64; }
  bool isLong() const { return bits > 128 && isInteger(); }
  const IrType* lane() const { return isVector() ? element : this; }
  unsigned laneCount() const { return isVector() ? static_cast<unsigned>(count) : 1; }
  Member member(uint64_t i) const {
    return kind == Kind::Struct ? members[i] : Member{element, i * element->size, i * element->partCount};
  }
  Type portable() const { return onlyPart.type; }  // of a scalar or a vector
  std::span<const Part> parts() const {
    return isSingle() ? std::span(&onlyPart, 1) : std::span<const Part>(partsOfMembers);
  }
  std::string spelling() const;  // shortened, for messages

  Kind kind = Kind::Void;
  bool isSimple = false;  // a portable scalar of at most 64 bits that one access loads or stores
  bool isBfloat = false;
  bool isPacked = false;
  bool isLarge = false;
  bool holdsArray = false;
  unsigned bits = 0;  // of a scalar or a vector
  Part onlyPart;
  uint32_t alignment = 1;
  uint32_t depth = 1;
  uint64_t size = 0;   // with the padding that it has in an array
  uint64_t count = 0;  // of elements or members
  uint64_t partCount = 0;
  uint64_t longestString = 0;  // the size of the largest array of i8 in it
  const IrType* element = nullptr;
  std::vector<Part> partsOfMembers;
  std::vector<Member> members;
  std::string_view name;
};

[[noreturn, gnu::cold]] void failMismatch(Location location, const IrType* wanted, const IrType* found);
[[noreturn, gnu::cold]] void failUnsized(Location location, const IrType* type);
void checkTypeDepth(uint32_t depth, Location location);

// Takes one index of a getelementptr, which is `constant` unless that is null. It gives the index's
// stride, or else adds a member's place to `offset` and gives 0.
uint64_t stepInto(const IrType*& type, bool isFirst, const int64_t* constant, uint64_t& offset,
                  Location location);

// The types of a module, laid out as checkDataLayout demands. Any thread may ask for types. Elements and
// members must have a size.
class TypeStore {
 public:
  TypeStore();

  // Of 1 to IrType::widestInteger bits.
  const IrType* integer(unsigned bits) {
    return bits < integers_.size() ? &integers_[bits] : longInteger(bits);
  }
  // The same, but it refuses more bits than that.
  const IrType* integer(unsigned bits, Location location);
  const IrType* vectorOf(const IrType* element, uint64_t count, Location location);
  // As many lanes as `shape` has, or for a scalar the lane itself.
  const IrType* withLanesOf(const IrType* shape, const IrType* lane, Location location) {
    return shape->isVector() ? vectorOf(lane, shape->count, location) : lane;
  }
  const IrType* arrayOf(const IrType* element, uint64_t count, Location location);
  // A struct with a name differs from every other type. The name must outlive the store.
  const IrType* structOf(std::vector<IrType::Member> members, bool isPacked, Location location,
                         std::string_view name = {});
  const IrType* opaque(std::string_view name);

  const IrType pointer, float16, bfloat, float32, float64, float80, float128, voidType, label;

 private:
  const IrType* longInteger(unsigned bits);
  const IrType* intern(IrType type, Location location);

  std::array<IrType, 128 + 1> integers_;
  // By a hash. Nearly every line of vector code names a vector type, and finds it here without the lock.
  std::array<std::atomic<const IrType*>, 256> recentVectors_{};
  std::mutex mutex_;
  std::unordered_map<unsigned, IrType> longIntegers_;
  std::deque<IrType> composites_;
  std::unordered_multimap<uint64_t, const IrType*> byHash_;
};

}  // namespace usm::llvm
