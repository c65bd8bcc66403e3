#include "formats/llvm/translate/types.h"

#include <algorithm>
#include <charconv>

namespace usm::llvm {
namespace {

IrType scalar(IrType::Kind kind, unsigned bits) {
  const unsigned alignment = bytesOf(integerType(std::min(bits, 128U)));
  IrType type{.kind = kind, .bits = bits, .alignment = alignment, .size = alignUp((bits + 7) / 8, alignment)};
  for (unsigned done = 0; done < bits; done += 64)
    type.parts.push_back({integerType(std::min(bits - done, 64U)), done / 8});
  if (kind == IrType::Kind::Float && bits <= 64) type.parts[0].type = bits == 32 ? Type::F32 : Type::F64;
  type.partCount = type.parts.size();
  if (bits <= 64 && std::has_single_bit((bits + 7) / 8)) type.simple = type.parts[0].type;
  return type;
}

void checkSize(bool fits, Location location) {
  if (!fits) fail(location, "a type may have at most {} bytes", TypeTable::sizeLimit);
}

void checkDepth(uint32_t depth, Location location) {
  if (depth > TypeTable::depthLimit) {
    fail(location, "a type may nest at most {} deep, and cannot contain itself", TypeTable::depthLimit);
  }
}

void layOut(IrType& type, Location location) {
  if (const IrType* element = type.element) {
    checkSize(element->size == 0 || type.count <= TypeTable::sizeLimit / element->size, location);
    type.size = element->size * type.count;
    type.alignment = type.isVector() ? std::bit_ceil(static_cast<uint32_t>(type.size)) : element->alignment;
    type.partCount = element->partCount * type.count;
    type.depth = element->depth + 1;
    type.holdsArray = !type.isVector();
    type.longestString =
        type.holdsArray && element->isInteger() && element->bits == 8 ? type.count : element->longestString;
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
    type.holdsArray |= member.type->holdsArray;
    type.longestString = std::max(type.longestString, member.type->longestString);
  }
  checkDepth(type.depth, location);
  type.size = alignUp(type.size, type.alignment);
  type.partCount = std::min(type.partCount, IrType::partLimit + 1);
  if (type.partCount > IrType::partLimit) return;
  for (uint64_t i = 0; type.parts.size() < type.partCount; i++) {
    const IrType::Member member = type.member(i);
    for (const IrType::Part& part : member.type->parts) {
      type.parts.push_back({part.type, member.offset + part.offset});
    }
  }
}

uint64_t hashOf(const IrType& type) {
  constexpr uint64_t multiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = type.count * multiplier + reinterpret_cast<uintptr_t>(type.element);
  for (const IrType::Member& member : type.members) {
    hash = hash * multiplier + reinterpret_cast<uintptr_t>(member.type);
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

uint64_t stepInto(const IrType*& type, bool isFirst, const int64_t* constant, uint64_t& offset,
                  Location location) {
  if (isFirst) return type->size;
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

TypeStore::TypeStore(std::string_view source)
    : pointer(scalar(IrType::Kind::Pointer, 64)),
      float32(scalar(IrType::Kind::Float, 32)),
      float64(scalar(IrType::Kind::Float, 64)),
      float80(scalar(IrType::Kind::Float, 80)),
      float128(scalar(IrType::Kind::Float, 128)),
      voidType{.kind = IrType::Kind::Void},
      label{.kind = IrType::Kind::Label},
      source_(source) {
  for (unsigned bits = 1; bits < integers_.size(); bits++)
    integers_[bits] = scalar(IrType::Kind::Integer, bits);
  const std::pair<std::string_view, const IrType*> common[] = {
      {"i1", integer(1)},   {"i8", integer(8)},   {"i16", integer(16)},
      {"i32", integer(32)}, {"i64", integer(64)}, {"ptr", &pointer},
      {"float", &float32},  {"double", &float64}, {"void", &voidType}};
  for (const auto& [word, type] : common) {
    for (const char after : {' ', ','}) {
      std::array<char, 8> text{};
      *std::ranges::copy(word, text.data()).out = after;
      spellings_[placeOf(text.data())] = {load<uint64_t>(text.data()), static_cast<uint8_t>(word.size()),
                                          static_cast<uint8_t>(64 - 8 * word.size()), type};
    }
  }
}

void TypeStore::noteDefinition(std::string_view name, Location definition) {
  if (!named_.emplace(name, Named{definition}).second)
    fail(definition, "the type %{} is defined twice", name);
  namesInOrder_.push_back(name);
}

void TypeStore::readDefinitions() {
  for (const std::string_view name : namesInOrder_) resolve(name, {}, 0);
}

const IrType* TypeStore::resolve(std::string_view name, Location location, uint32_t depth) {
  const auto entry = named_.find(name);
  if (entry == named_.end()) fail(location, "unknown type %{}", name);
  Named& named = entry->second;
  if (named.type != nullptr) return named.type;
  Scanner scanner(source_, named.definition.offset);
  IrType type{.kind = IrType::Kind::Opaque};
  if (!scanner.acceptWord("opaque")) {
    type = readStruct(scanner, scanner.accept('<'), depth);
    layOut(type, named.definition);
  }
  scanner.endLine();
  type.name = name;
  return named.type = &composites_.emplace_back(std::move(type));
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

const IrType* TypeStore::vectorOf(const IrType* element, uint64_t count, Location location) {
  const bool hasPlainLanes =
      element->isScalar() && (element->bits == 1 || element->bits == 8 * element->size);
  if (!hasPlainLanes || count == 0 || count > IrType::mostLanes ||
      count * element->bits > IrType::widestVector) {
    fail(location, "the vector type <{} x {}> is not supported", count, element->spelling());
  }
  const auto bits = static_cast<unsigned>(count * element->bits);
  return intern({.kind = IrType::Kind::Vector, .bits = bits, .count = count, .element = element}, location);
}

const IrType* TypeStore::pairOf(const IrType* first, const IrType* second, Location location) {
  return intern({.kind = IrType::Kind::Struct, .count = 2, .members = {{first}, {second}}}, location);
}

void TypeStore::refuseAddressSpace(Scanner& scanner) {
  const Location location = scanner.location();
  if (scanner.acceptWord("addrspace")) fail(location, "'addrspace' is not supported");
}

const IrType* TypeStore::readOther(Scanner& scanner, uint32_t depth) {
  if (scanner.acceptWord("i32")) return integer(32);
  if (scanner.acceptWord("i64")) return integer(64);
  if (scanner.acceptWord("ptr")) {
    refuseAddressSpace(scanner);
    return &pointer;
  }
  const Location location = scanner.location();
  checkDepth(depth, location);
  const IrType* type = nullptr;
  if (scanner.peek() == '%') {
    type = resolve(scanner.readName('%').text, location, depth);
  } else if (scanner.accept('[')) {
    type = readSequence(scanner, ']', depth);
  } else if (const bool isAngled = scanner.accept('<'); scanner.peek() == '{') {
    type = intern(readStruct(scanner, isAngled, depth), location);
  } else {
    type = isAngled ? readSequence(scanner, '>', depth) : readKeyword(scanner);
  }
  if (scanner.peek() == '*') fail(location, "typed pointers are not supported: write 'ptr'");
  return type;
}

const IrType* TypeStore::readKeyword(Scanner& scanner) {
  const Location location = scanner.location();
  const std::string_view word = scanner.readWord();
  switch (keyOf(word)) {
    case key("i1"): return integer(1);
    case key("i8"): return integer(8);
    case key("i16"): return integer(16);
    case key("void"): return &voidType;
    case key("float"): return &float32;
    case key("double"): return &float64;
    case key("x86_fp80"): return &float80;
    case key("fp128"): return &float128;
    default: break;
  }
  unsigned bits = 0;
  const char* end = word.data() + word.size();
  if (word.starts_with('i') && std::from_chars(word.data() + 1, end, bits).ptr == end && bits != 0) {
    if (bits <= IrType::widestInteger) return integer(bits);
    fail(location, "the type {} is not supported: an integer may have at most {} bits", word,
         IrType::widestInteger);
  }
  for (const char* other :
       {"half", "bfloat", "ppc_fp128", "x86_mmx", "x86_amx", "token", "metadata", "target"}) {
    if (word == other) fail(location, "the type '{}' is not supported", word);
  }
  scanner.moveTo(word.data());
  scanner.failExpecting("a type");
}

const IrType* TypeStore::readSequence(Scanner& scanner, char closer, uint32_t depth) {
  const Location location{scanner.location().offset - 1};
  if (scanner.acceptWord("vscale")) fail(location, "a 'vscale' vector is not supported");
  const uint64_t count = scanner.readCount("a length", TypeTable::sizeLimit);
  scanner.expectWord("x");
  const IrType* element = readSized(scanner, depth + 1);
  scanner.expect(closer);
  if (closer == '>') return vectorOf(element, count, location);
  return intern({.kind = IrType::Kind::Array, .count = count, .element = element}, location);
}

IrType TypeStore::readStruct(Scanner& scanner, bool isPacked, uint32_t depth) {
  IrType type{.kind = IrType::Kind::Struct, .isPacked = isPacked};
  scanner.expect('{');
  if (!scanner.accept('}')) {
    do {
      type.members.push_back({readSized(scanner, depth + 1)});
    } while (scanner.accept(','));
    scanner.expect('}');
  }
  if (isPacked) scanner.expect('>');
  type.count = type.members.size();
  return type;
}

}  // namespace usm::llvm
