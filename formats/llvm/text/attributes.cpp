#include "formats/llvm/text/attributes.h"

#include <algorithm>

#include "formats/llvm/translate/property_table.h"

namespace usm::llvm {
namespace {

constexpr auto promiseKeys = [] {
  std::array<uint64_t, 15> keys{};
  size_t count = 0;
  for (const Property& property : table::properties) {
    if (property.place == Place::Promise)
      forEachName(property, [&](std::string_view name) { keys.at(count++) = key(name); });
  }
  return keys;
}();
static_assert(promiseKeys.back() != 0, "0 is the key of any long word");

// What may follow the attributes, if it starts with a small letter.
bool opensTypeOrValue(std::string_view word) {
  static constexpr std::string_view openers[] = {
      // clang-format off
      "half", "bfloat", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "label", "metadata", "token",
      "target", "addrspace", "none", "c", "splat", "blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth",
      "zeroinitializer", "getelementptr", "trunc", "ptrtoint", "inttoptr", "bitcast", "addrspacecast", "add", "sub",
      "mul", "shl", "xor",
      // clang-format on
  };
  return (word.size() > 1 && word[0] == 'i' && isDigit(word[1])) || std::ranges::count(openers, word) != 0;
}

bool acceptAttribute(Scanner& scanner, TypeStore& types, Passed& passed) {
  const std::string_view word = scanner.readWord();
  switch (keyOf(word)) {
    case key("noundef"): return true;
    case key("signext"): passed.passing = Passing::SignExtend; return true;
    case key("zeroext"): passed.passing = Passing::ZeroExtend; return true;
    case key("align"): passed.alignment = scanner.readPromisedAlignment(); return true;
    case key("sret"):
      passed.passing = Passing::ResultAddress;
      scanner.skipParentheses();
      return true;
    case key("byval"):
      scanner.expect('(');
      passed.byValue = types.readSized(scanner);
      scanner.expect(')');
      return true;
    case key("void"):
    case key("ptr"):
    case key("i8"):
    case key("i32"):
    case key("i64"):
    case key("float"):
    case key("double"):
    case key("true"):
    case key("false"):
    case key("undef"):
    case key("poison"):
    case key("i1"):
    case key("null"): scanner.moveTo(word.data()); return false;
    default: break;
  }
  if (word == "alignstack") {
    scanner.expect('(');
    passed.stackAlignment = scanner.readAlignment();
    scanner.expect(')');
    return true;
  }
  if (verdictOn(Place::ValueAttribute, word) == Verdict::Harmless) {
    scanner.skipParentheses();
    return true;
  }
  scanner.moveTo(word.data());
  if (!opensTypeOrValue(word)) refuse(Place::ValueAttribute, word, scanner.location());
  return false;
}

[[gnu::noinline]] void readRareAttributes(Scanner& scanner, TypeStore& types, Passed& passed) {
  while (scanner.peek() >= 'a' && scanner.peek() != '{' && acceptAttribute(scanner, types, passed)) {
  }
  if (const Location location = scanner.location(); scanner.peek() == '"')
    refuse(Place::ValueAttribute, scanner.readString(), location);
}

void readAttributes(Scanner& scanner, TypeStore& types, Passed& passed) {
  scanner.acceptWord("noundef");
  if (scanner.peek() >= 'a' || scanner.peek() == '"') readRareAttributes(scanner, types, passed);
}

}  // namespace

Passed readArgumentType(Scanner& scanner, TypeStore& types) {
  Passed passed{.location = scanner.location()};
  passed.type = types.readSized(scanner);
  readAttributes(scanner, types, passed);
  return passed;
}

Passed readResultType(Scanner& scanner, TypeStore& types) {
  Passed passed;
  readAttributes(scanner, types, passed);
  passed.location = scanner.location();
  passed.type = scanner.acceptWord("void") ? &types.voidType : types.readSized(scanner);
  return passed;
}

bool readCallingConvention(Scanner& scanner) {
  const std::string_view word = scanner.peekWord();
  const bool isNumbered = word.starts_with("cc") && word.size() > 2 && isDigit(word[2]);
  if (!word.ends_with("cc") && !word.ends_with("_pcs") && !isNumbered) return false;
  admit(Place::Convention, word, scanner.location());
  scanner.skip(word);
  return word != "ccc";
}

void skipFlags(Scanner& scanner) {
  for (;;) {
    const std::string_view word = scanner.peekWord();
    if (std::ranges::find(promiseKeys, keyOf(word)) == promiseKeys.end()) return;
    scanner.skip(word);
  }
}

void refuseFlag(const Scanner& scanner) {
  const std::string_view word = scanner.peekWord();
  if (findProperty(Place::InstructionFlag, word) != nullptr)
    admit(Place::InstructionFlag, word, scanner.location());
}

}  // namespace usm::llvm
