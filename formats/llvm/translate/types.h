#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/support/name_hash.h"
#include "formats/llvm/text/scanner.h"

namespace usm::llvm {

// An LLVM type. Equal types are one object.
//
// A value is a list of portable scalars, its parts. An aggregate or a vector has those of its members. A
// number of more than 64 bits has its whole words, lowest first, and an integer of the remaining bits.
struct IrType {
  enum class Kind : uint8_t { Integer, Pointer, Float, Vector, Array, Struct, Opaque, Void, Label };
  struct Member {
    const IrType* type;
    uint64_t offset = 0;
    uint64_t firstPart = 0;
  };
  struct Part {
    Type type;
    uint64_t offset;
  };
  static constexpr uint64_t partLimit = 64;
  static constexpr unsigned widestInteger = 64 * partLimit;
  static constexpr unsigned widestVector = 64;
  static constexpr unsigned mostLanes = 8;

  bool isInteger() const { return kind == Kind::Integer; }
  bool isPointer() const { return kind == Kind::Pointer; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isVector() const { return kind == Kind::Vector; }
  bool isVoid() const { return kind == Kind::Void; }
  bool isScalar() const { return kind <= Kind::Float; }
  bool isAggregate() const { return kind == Kind::Array || kind == Kind::Struct; }
  bool isSized() const { return kind <= Kind::Struct; }
  bool isWide() const { return bits > 64; }
  bool isSimple() const { return simple != Type::None; }
  bool isLong() const { return bits > 128; }  // only an integer can be
  const IrType* lane() const { return isVector() ? element : this; }
  Member member(uint64_t i) const {
    return kind == Kind::Struct ? members[i] : Member{element, i * element->size, i * element->partCount};
  }
  std::string spelling() const;  // shortened, for messages

  Kind kind = Kind::Void;
  bool isPacked = false;
  bool holdsArray = false;
  Type simple = Type::None;  // of a scalar that is one part, and one access in memory
  unsigned bits = 0;         // of a scalar or a vector
  uint32_t alignment = 1;
  uint32_t depth = 1;
  uint64_t size = 0;           // with the padding that it has in an array
  uint64_t count = 0;          // of elements or members
  uint64_t partCount = 0;      // stops counting just past partLimit
  uint64_t longestString = 0;  // the size of the largest array of i8 in it
  const IrType* element = nullptr;
  std::vector<Part> parts;  // empty past partLimit
  std::vector<Member> members;
  std::string_view name;
};

[[noreturn, gnu::cold]] void failMismatch(Location location, const IrType* wanted, const IrType* found);

// Takes one index of a getelementptr, which is `constant` unless that is null. It gives the index's
// stride, or else adds a member's place to `offset` and gives 0.
uint64_t stepInto(const IrType*& type, bool isFirst, const int64_t* constant, uint64_t& offset,
                  Location location);

// The types of a module, laid out as the three targets all do. Any thread may read types.
class TypeStore {
 public:
  explicit TypeStore(std::string_view source);

  // `definition` is the place after the word "type".
  void noteDefinition(std::string_view name, Location definition);
  void readDefinitions();

  // Any type but that of a function.
  [[gnu::always_inline]] const IrType* read(Scanner& scanner, uint32_t depth = 0) {
    // The commonest, where a blank or a comma ends them, with no branch on which it is.
    const char* const text = scanner.position();
    const Spelling& common = spellings_[placeOf(text)];
    const char after = text[common.length];
    if (((load<uint64_t>(text) ^ common.bytes) << common.unusedBits) != 0 || (after != ' ' && after != ','))
      return readOther(scanner, depth);
    const char* const next = text + common.length + (after == ' ' ? 1 : 0);
    if (mayGoOn(*next)) return readOther(scanner, depth);
    scanner.moveTo(next);
    return common.type;
  }
  [[gnu::always_inline]] const IrType* readSized(Scanner& scanner, uint32_t depth = 0) {
    const Location location = scanner.location();
    const IrType* type = read(scanner, depth);
    if (!type->isSized()) fail(location, "the type {} has no size", type->spelling());
    return type;
  }
  static void refuseAddressSpace(Scanner& scanner);

  const IrType* integer(unsigned bits) {
    return bits < integers_.size() ? &integers_[bits] : longInteger(bits);
  }
  const IrType* vectorOf(const IrType* element, uint64_t count, Location location);
  const IrType* pairOf(const IrType* first, const IrType* second, Location location);

  const IrType pointer, float32, float64, float80, float128, voidType, label;

 private:
  struct Named {
    Location definition;
    const IrType* type = nullptr;
  };

  struct Spelling {
    uint64_t bytes = 0;
    uint8_t length = 0;
    uint8_t unusedBits = 0;
    const IrType* type = nullptr;
  };

  static size_t placeOf(const char* text) { return static_cast<uint8_t>(text[1] + 2 * text[2]) % 64; }
  // With more blanks, "addrspace" or a typed pointer's star.
  static bool mayGoOn(char c) { return isBlank(c) || c == 'a' || c == '*'; }

  const IrType* readOther(Scanner& scanner, uint32_t depth);
  const IrType* longInteger(unsigned bits);
  const IrType* readKeyword(Scanner& scanner);
  const IrType* readSequence(Scanner& scanner, char closer, uint32_t depth);
  IrType readStruct(Scanner& scanner, bool isPacked, uint32_t depth);
  const IrType* resolve(std::string_view name, Location location, uint32_t depth);
  const IrType* intern(IrType type, Location location);

  std::string_view source_;
  std::array<IrType, 128 + 1> integers_;
  std::array<Spelling, 64> spellings_;  // by placeOf; an empty one matches nothing
  std::unordered_map<unsigned, IrType> longIntegers_;
  boost::unordered_flat_map<std::string_view, Named, NameHash> named_;
  std::vector<std::string_view> namesInOrder_;
  std::mutex mutex_;
  std::deque<IrType> composites_;
  std::unordered_multimap<uint64_t, const IrType*> byHash_;
};

}  // namespace usm::llvm
