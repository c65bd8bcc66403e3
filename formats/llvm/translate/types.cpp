#include "formats/llvm/translate/types.h"

#include <algorithm>

#include "engine/support/ids.h"

namespace usm::llvm {
namespace {

IrType scalar(IrType::Kind kind, unsigned bits) {
  const unsigned alignment = bytesOf(integerType(std::min(bits, 128U)));
  const bool isPortableFloat = kind == IrType::Kind::Float && bits <= 64;
  return {.kind = kind,
          .isSimple = bits <= 64 && std::has_single_bit((bits + 7) / 8),
          .bits = bits,
          .onlyPart = {!isPortableFloat ? integerType(bits)
                       : bits == 32     ? Type::F32
                                        : Type::F64},
          .alignment = alignment,
          .size = alignUp((bits + 7) / 8, alignment),
          .partCount = 1};
}

IrType halfType(bool isBfloat) {
  IrType type = scalar(IrType::Kind::Integer, 16);
  type.kind = IrType::Kind::Float;
  type.isSimple = false;
  type.isBfloat = isBfloat;
  return type;
}

// The lanes have no padding between them.
IrType vectorWith(const IrType* element, unsigned count) {
  const unsigned bits = count * element->bits;
  const unsigned size = std::bit_ceil((bits + 7) / 8);
  return {.kind = IrType::Kind::Vector,
          .bits = bits,
          .onlyPart = {isLaneType(element->portable()) ? vectorType(element->portable(), count)
                                                       : integerType(bits)},
          .alignment = size,
          .depth = 2,
          .size = size,
          .count = count,
          .partCount = 1,
          .element = element};
}

void checkSize(bool fits, Location location) {
  if (!fits) fail(location, "a type may have at most {} bytes", TypeTable::sizeLimit);
}

void layOut(IrType& type, Location location) {
  if (type.isVector()) return;
  if (const IrType* element = type.element) {
    checkSize(element->size == 0 || type.count <= TypeTable::sizeLimit / element->size, location);
    type.size = element->size * type.count;
    type.alignment = element->alignment;
    type.partCount = element->partCount * type.count;
    type.isLarge = element->isLarge && type.count != 0;
    type.depth = element->depth + 1;
    type.holdsArray = true;
    type.longestString = element->isInteger() && element->bits == 8 ? type.count : element->longestString;
  }
  for (IrType::Member& member : type.members) {
    const uint32_t alignment = type.isPacked ? 1 : member.type->alignment;
    member.offset = alignUp(type.size, alignment);
    member.firstPart = type.partCount;
    type.size = member.offset + member.type->size;
    checkSize(type.size <= TypeTable::sizeLimit, location);
    type.alignment = std::max(type.alignment, alignment);
    type.partCount += member.type->partCount;
    type.depth = std::max(type.depth, member.type->depth + 1);
    type.isLarge |= member.type->isLarge;
    type.holdsArray |= member.type->holdsArray;
    type.longestString = std::max(type.longestString, member.type->longestString);
  }
  checkTypeDepth(type.depth, location);
  type.size = alignUp(type.size, type.alignment);
  type.isLarge |= type.partCount > IrType::partLimit;
  if (type.isLarge) {
    type.partCount = 1;
    type.partsOfMembers = {{Type::I64}};
  }
  for (uint64_t i = 0; type.partsOfMembers.size() < type.partCount; i++) {
    const IrType::Member member = type.member(i);
    for (const IrType::Part& part : member.type->parts()) {
      type.partsOfMembers.push_back({part.type, member.offset + part.offset});
    }
  }
}

constexpr uint64_t hashMultiplier = 0x9E3779B97F4A7C15;

uint64_t hashOf(const IrType& type) {
  uint64_t hash = type.count * hashMultiplier + reinterpret_cast<uintptr_t>(type.element);
  for (const IrType::Member& member : type.members) {
    hash = hash * hashMultiplier + reinterpret_cast<uintptr_t>(member.type);
  }
  return hash;
}

bool haveOneStructure(const IrType& a, const IrType& b) {
  return a.kind == b.kind && a.isPacked == b.isPacked && a.count == b.count && a.element == b.element &&
         std::ranges::equal(a.members, b.members, {}, &IrType::Member::type, &IrType::Member::type);
}

}  // namespace

std::string IrType::spelling() const {
  constexpr size_t longest = 60;
  if (!name.empty()) return fmt::format("%{}", name);
  switch (kind) {
    case IrType::Kind::Integer: return fmt::format("i{}", bits);
    case IrType::Kind::Pointer: return "ptr";
    case IrType::Kind::Float:
      if (isHalf()) return isBfloat ? "bfloat" : "half";
      return bits == 32 ? "float" : bits == 64 ? "double" : bits == 80 ? "x86_fp80" : "fp128";
    case IrType::Kind::Vector: return fmt::format("<{} x {}>", count, element->spelling());
    case IrType::Kind::Array: return fmt::format("[{} x {}]", count, element->spelling());
    case IrType::Kind::Label: return "label";
    case IrType::Kind::Struct: break;
    default: return "void";
  }
  std::string text;
  for (const Member& field : members) {
    text += text.empty() ? " " : ", ";
    const bool isLong = text.size() > longest;
    text += isLong ? "..." : field.type->spelling();
    if (isLong) break;
  }
  return isPacked ? "<{" + text + " }>" : "{" + text + " }";
}

void failMismatch(Location location, const IrType* wanted, const IrType* found) {
  fail(location, "type mismatch: expected {}, not {}", wanted->spelling(), found->spelling());
}

void failUnsized(Location location, const IrType* type) {
  fail(location, "the type {} has no size", type->spelling());
}

void checkTypeDepth(uint32_t depth, Location location) {
  if (depth > TypeTable::depthLimit) {
    fail(location, "a type may nest at most {} deep, and cannot contain itself", TypeTable::depthLimit);
  }
}

uint64_t stepInto(const IrType*& type, bool isFirst, const int64_t* constant, uint64_t& offset,
                  Location location) {
  if (isFirst) return type->size;
  if (type->isVector()) return ((type = type->element)->bits + 7) / 8;  // lanes have no padding
  if (type->element != nullptr) return (type = type->element)->size;
  if (type->kind != IrType::Kind::Struct)
    fail(location, "the type {} has no members to index", type->spelling());
  if (constant == nullptr || static_cast<uint64_t>(*constant) >= type->count) {
    fail(location, "an index into {} must be a constant below {}", type->spelling(), type->count);
  }
  const IrType::Member& member = type->members[static_cast<size_t>(*constant)];
  offset += member.offset;
  type = member.type;
  return 0;
}

TypeStore::TypeStore()
    : pointer(scalar(IrType::Kind::Pointer, 64)),
      float16(halfType(false)),
      bfloat(halfType(true)),
      float32(scalar(IrType::Kind::Float, 32)),
      float64(scalar(IrType::Kind::Float, 64)),
      float80(scalar(IrType::Kind::Float, 80)),
      float128(scalar(IrType::Kind::Float, 128)),
      voidType{.kind = IrType::Kind::Void},
      label{.kind = IrType::Kind::Label} {
  for (unsigned bits = 1; bits < integers_.size(); bits++)
    integers_[bits] = scalar(IrType::Kind::Integer, bits);
}

const IrType* TypeStore::intern(IrType type, Location location) {
  const uint64_t hash = hashOf(type);
  const std::lock_guard lock(mutex_);
  for (auto [entry, end] = byHash_.equal_range(hash); entry != end; ++entry) {
    if (haveOneStructure(*entry->second, type)) return entry->second;
  }
  layOut(type, location);
  return byHash_.emplace(hash, &composites_.emplace_back(std::move(type)))->second;
}

const IrType* TypeStore::longInteger(unsigned bits) {
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = longIntegers_.try_emplace(bits);
  if (isNew) entry->second = scalar(IrType::Kind::Integer, bits);
  return &entry->second;
}

const IrType* TypeStore::integer(unsigned bits, Location location) {
  if (bits > IrType::widestInteger) {
    fail(location, "the type i{} is not supported: an integer may have at most {} bits", bits,
         IrType::widestInteger);
  }
  return integer(bits);
}

const IrType* TypeStore::vectorOf(const IrType* element, uint64_t count, Location location) {
  const uint64_t key = (reinterpret_cast<uintptr_t>(element) + count) * hashMultiplier;
  std::atomic<const IrType*>& recent = recentVectors_[(key >> 32) % recentVectors_.size()];
  const IrType* type = recent.load(std::memory_order_acquire);
  if (type != nullptr && type->element == element && type->count == count) return type;

  if (!element->isScalar() || count == 0)
    fail(location, "the vector type <{} x {}> is not supported", count, element->spelling());
  const unsigned most = isLaneType(element->portable())
                            ? laneCountLimit
                            : std::min(laneCountLimit, bitsOf(Type::WidestInteger) / element->bits);
  if (count > most) {
    fail(location, "the vector type <{} x {}> is not supported: it may have at most {} lanes", count,
         element->spelling(), most);
  }
  type = intern(vectorWith(element, static_cast<unsigned>(count)), location);
  recent.store(type, std::memory_order_release);
  return type;
}

const IrType* TypeStore::arrayOf(const IrType* element, uint64_t count, Location location) {
  return intern({.kind = IrType::Kind::Array, .count = count, .element = element}, location);
}

const IrType* TypeStore::structOf(std::vector<IrType::Member> members, bool isPacked, Location location,
                                  std::string_view name) {
  IrType type{.kind = IrType::Kind::Struct,
              .isPacked = isPacked,
              .count = members.size(),
              .members = std::move(members),
              .name = name};
  if (name.data() == nullptr) return intern(std::move(type), location);
  layOut(type, location);
  const std::lock_guard lock(mutex_);
  return &composites_.emplace_back(std::move(type));
}

const IrType* TypeStore::opaque(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return &composites_.emplace_back(IrType{.kind = IrType::Kind::Opaque, .name = name});
}

}  // namespace usm::llvm
