#include "formats/llvm/text/type_parser.h"

#include <algorithm>
#include <charconv>

namespace usm::llvm {

TypeParser::TypeParser(std::string_view source, TypeStore& types) : store(types), source_(source) {
  const std::pair<std::string_view, const IrType*> common[] = {
      {"i1", store.integer(1)},   {"i8", store.integer(8)},   {"i16", store.integer(16)},
      {"i32", store.integer(32)}, {"i64", store.integer(64)}, {"ptr", &store.pointer},
      {"float", &store.float32},  {"double", &store.float64}, {"void", &store.voidType}};
  for (const auto& [word, type] : common) {
    for (const char after : {' ', ','}) {
      std::array<char, 8> text{};
      *std::ranges::copy(word, text.data()).out = after;
      spellings_[placeOf(text.data())] = {load<uint64_t>(text.data()), static_cast<uint8_t>(word.size()),
                                          static_cast<uint8_t>(64 - 8 * word.size()), type};
    }
  }
}

void TypeParser::readDefinitions(const std::vector<Outline::Item>& definitions) {
  for (const Outline::Item& item : definitions) {
    if (!named_.emplace(item.name.text, Named{{item.start}, item.end}).second)
      fail({item.start}, "the type %{} is defined twice", item.name.text);
  }
  for (const Outline::Item& item : definitions) resolve(item.name.text, {}, 0);
}

const IrType* TypeParser::resolve(std::string_view name, Location location, uint32_t depth) {
  const auto entry = named_.find(name);
  if (entry == named_.end()) fail(location, "unknown type %{}", name);
  Named& named = entry->second;
  if (named.type != nullptr) return named.type;
  Scanner scanner(source_, named.definition.offset);
  if (scanner.acceptWord("opaque")) {
    named.type = store.opaque(name);
  } else {
    const bool isPacked = scanner.accept('<');
    named.type = store.structOf(readMembers(scanner, isPacked, depth), isPacked, named.definition, name);
  }
  if (scanner.location().offset != named.end) scanner.failExpecting("a top-level item such as 'define'");
  return named.type;
}

void TypeParser::refuseAddressSpace(Scanner& scanner) {
  const Location location = scanner.location();
  if (scanner.acceptWord("addrspace")) fail(location, "'addrspace' is not supported");
}

const IrType* TypeParser::readOther(Scanner& scanner, uint32_t depth) {
  if (scanner.acceptWord("ptr")) {
    refuseAddressSpace(scanner);
    return &store.pointer;
  }
  const Location location = scanner.location();
  checkTypeDepth(depth, location);
  const IrType* type = nullptr;
  if (scanner.acceptWord("i32")) {
    type = store.integer(32);
  } else if (scanner.acceptWord("i64")) {
    type = store.integer(64);
  } else if (scanner.peek() == '%') {
    type = resolve(scanner.readName('%').text, location, depth);
  } else if (scanner.accept('[')) {
    type = readSequence(scanner, ']', depth);
  } else if (const bool isAngled = scanner.accept('<'); scanner.peek() == '{') {
    type = store.structOf(readMembers(scanner, isAngled, depth), isAngled, location);
  } else {
    type = isAngled ? readSequence(scanner, '>', depth) : readKeyword(scanner);
  }
  if (scanner.peek() == '*') failUnknown(location, "typed pointers are not supported: write 'ptr'");
  return type;
}

const IrType* TypeParser::readKeyword(Scanner& scanner) {
  const Location location = scanner.location();
  const std::string_view word = scanner.readWord();
  switch (keyOf(word)) {
    case key("i1"): return store.integer(1);
    case key("i8"): return store.integer(8);
    case key("i16"): return store.integer(16);
    case key("void"): return &store.voidType;
    case key("half"): return &store.float16;
    case key("bfloat"): return &store.bfloat;
    case key("x86_mmx"): return store.vectorOf(store.integer(8), 8, location);
    case key("float"): return &store.float32;
    case key("double"): return &store.float64;
    case key("x86_fp80"): return &store.float80;
    case key("fp128"): return &store.float128;
    default: break;
  }
  unsigned bits = 0;
  const char* end = word.data() + word.size();
  if (word.starts_with('i') && std::from_chars(word.data() + 1, end, bits).ptr == end && bits != 0)
    return store.integer(bits, location);
  for (const char* other : {"ppc_fp128", "x86_amx", "token", "metadata", "target"}) {
    if (word == other) fail(location, "the type '{}' is not supported", word);
  }
  scanner.moveTo(word.data());
  scanner.failExpectingKeyword("a type");
}

const IrType* TypeParser::readSequence(Scanner& scanner, char closer, uint32_t depth) {
  const Location location{scanner.location().offset - 1};
  if (scanner.acceptWord("vscale")) fail(location, "a 'vscale' vector is not supported");
  const uint64_t count = scanner.readCount("a length", TypeTable::sizeLimit);
  scanner.expectWord("x");
  const IrType* element = readSized(scanner, depth + 1);
  scanner.expect(closer);
  if (closer == '>') return store.vectorOf(element, count, location);
  return store.arrayOf(element, count, location);
}

std::vector<IrType::Member> TypeParser::readMembers(Scanner& scanner, bool isPacked, uint32_t depth) {
  std::vector<IrType::Member> members;
  scanner.expect('{');
  if (!scanner.accept('}')) {
    do {
      members.push_back({readSized(scanner, depth + 1)});
    } while (scanner.accept(','));
    scanner.expect('}');
  }
  if (isPacked) scanner.expect('>');
  return members;
}

}  // namespace usm::llvm
