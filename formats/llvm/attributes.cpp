#include "formats/llvm/attributes.h"

#include <algorithm>

namespace usm::llvm {
namespace {

constexpr std::string_view hints[] = {
    "nocapture",  "nonnull",   "dereferenceable", "noalias",  "readonly",    "writeonly",
    "readnone",   "returned",  "range",           "immarg",   "nofree",      "dead_on_unwind",
    "writable",   "nofpclass", "allocalign",      "allocptr", "initializes", "dereferenceable_or_null",
    "elementtype"};
constexpr std::string_view unsupportedForValues[] = {"inreg",     "nest",       "byref",      "inalloca",
                                                     "swiftself", "swifterror", "swiftasync", "preallocated"};
constexpr std::string_view unsupportedForFunctions[] = {
    "naked", "interrupt", "alignstack", "use-soft-float", "no_caller_saved_registers", "presplitcoroutine"};

bool isAmong(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool acceptAttribute(Scanner& scanner, TypeStore& types, Passed& passed) {
  const std::string_view word = scanner.readWord();
  switch (keyOf(word)) {
    case key("noundef"): return true;
    case key("signext"): passed.passing = Passing::SignExtend; return true;
    case key("zeroext"): passed.passing = Passing::ZeroExtend; return true;
    case key("align"): passed.alignment = scanner.readAlignment(); return true;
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
    case key("null"): scanner.moveTo(word.data()); return false;
    default: break;
  }
  if (isAmong(word, hints)) {
    scanner.skipParentheses();
    return true;
  }
  if (word == "alignstack") {
    scanner.expect('(');
    passed.stackAlignment = scanner.readAlignment();
    scanner.expect(')');
    return true;
  }
  scanner.moveTo(word.data());
  if (isAmong(word, unsupportedForValues))
    fail(scanner.location(), "the attribute '{}' is not supported", word);
  return false;
}

void readAttributes(Scanner& scanner, TypeStore& types, Passed& passed) {
  scanner.acceptWord("noundef");
  while (scanner.peek() >= 'a' && acceptAttribute(scanner, types, passed)) {
  }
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
  if (word != "ccc" && word != "fastcc" && word != "coldcc") {
    fail(scanner.location(), "the calling convention '{}' is not supported", word);
  }
  scanner.skip(word);
  return word != "ccc";
}

void skipFlags(Scanner& scanner) {
  for (;;) {
    const std::string_view word = scanner.peekWord();
    switch (keyOf(word)) {
      case key("nsw"):
      case key("nuw"):
      case key("nusw"):
      case key("inbounds"):
      case key("exact"):
      case key("disjoint"):
      case key("nneg"):
      case key("fast"):
      case key("nnan"):
      case key("ninf"):
      case key("nsz"):
      case key("arcp"):
      case key("contract"):
      case key("afn"):
      case key("reassoc"): scanner.skip(word); break;
      default: return;
    }
  }
}

void readFunctionAttribute(Scanner& scanner, FunctionAttributes& attributes) {
  const std::string_view name = scanner.peek() == '"' ? scanner.readString() : scanner.readWord();
  if (name.empty()) scanner.failExpecting("an attribute");
  std::string_view value;
  if (scanner.accept('=')) value = scanner.peek() == '"' ? scanner.readString() : scanner.readWord();
  scanner.skipParentheses();
  attributes.returnsTwice |= name == "returns_twice";
  if (name == "noinline") attributes.inlining = Inlining::Never;
  if (name == "alwaysinline") attributes.inlining = Inlining::Always;
  if (name == "inlinehint" && attributes.inlining == Inlining::Default)
    attributes.inlining = Inlining::Hinted;
  if (isAmong(name, unsupportedForFunctions) && value != "false") attributes.unsupported = name;
}

}  // namespace usm::llvm
