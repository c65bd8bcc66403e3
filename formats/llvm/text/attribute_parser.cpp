#include "formats/llvm/text/attribute_parser.h"

#include <algorithm>

#include "formats/llvm/translate/abi.h"
#include "formats/llvm/translate/property_table.h"

namespace usm::llvm {
namespace {

constexpr auto promiseKeys = [] {
  std::array<uint64_t, 16> keys{};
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
      "zeroinitializer", "getelementptr", "trunc", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast", "add", "sub",
      "mul", "shl", "xor", "extractelement", "insertelement", "shufflevector",
      // clang-format on
  };
  return (word.size() > 1 && word[0] == 'i' && isDigit(word[1])) || std::ranges::count(openers, word) != 0;
}

bool acceptValueAttribute(Scanner& scanner, TypeParser& types, Passed& passed) {
  const std::string_view word = scanner.readWord();
  switch (keyOf(word)) {
    case key("noundef"): return true;
    case key("nonnull"):
    case key("noalias"):
    case key("readonly"): return true;
    case key("captures"): scanner.skipParentheses(); return true;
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
  if (word == "dereferenceable") {
    scanner.skipParentheses();
    return true;
  }
  if (word == "elementtype") {
    scanner.expect('(');
    passed.elementType = types.read(scanner);
    scanner.expect(')');
    return true;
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

[[gnu::noinline]] void readRareValueAttributes(Scanner& scanner, TypeParser& types, Passed& passed) {
  while (scanner.peek() >= 'a' && scanner.peek() != '{' && acceptValueAttribute(scanner, types, passed)) {
  }
  if (const Location location = scanner.location(); scanner.peek() == '"')
    refuse(Place::ValueAttribute, scanner.readString(), location);
}

void readValueAttributes(Scanner& scanner, TypeParser& types, Passed& passed) {
  scanner.acceptWord("noundef");
  if (scanner.peek() >= 'a' || scanner.peek() == '"') readRareValueAttributes(scanner, types, passed);
}

}  // namespace

Passed readArgumentType(Scanner& scanner, TypeParser& types) {
  Passed passed{.location = scanner.location()};
  passed.type = types.readSized(scanner);
  readValueAttributes(scanner, types, passed);
  return passed;
}

Passed readResultType(Scanner& scanner, TypeParser& types) {
  Passed passed;
  readValueAttributes(scanner, types, passed);
  passed.location = scanner.location();
  passed.type = scanner.acceptWord("void") ? &types.store.voidType : types.readSized(scanner);
  return passed;
}

IrConvention readCallingConvention(Scanner& scanner) {
  const std::string_view word = scanner.peekWord();
  const bool isNumbered = word.starts_with("cc") && word.size() > 2 && isDigit(word[2]);
  if (!word.ends_with("cc") && !word.ends_with("_pcs") && !isNumbered) return IrConvention::C;
  const IrConvention convention = conventionNamed(word, scanner.location());
  scanner.skip(word);
  return convention;
}

bool skipFlags(Scanner& scanner) {
  for (bool mayReassociate = false;;) {
    // No flag starts as an integer's type, "ptr" or a type in brackets does.
    if (scanner.peek() < 'a' || scanner.peek() == 'p' || isDigit(scanner.position()[1]))
      return mayReassociate;
    const std::string_view word = scanner.peekWord();
    if (std::ranges::find(promiseKeys, keyOf(word)) == promiseKeys.end()) return mayReassociate;
    mayReassociate |= keyOf(word) == key("reassoc") || keyOf(word) == key("fast");
    scanner.skip(word);
  }
}

void refuseFlag(const Scanner& scanner) {
  const std::string_view word = scanner.peekWord();
  if (findProperty(Place::InstructionFlag, word) != nullptr)
    admit(Place::InstructionFlag, word, scanner.location());
}

bool atCallAttribute(const Scanner& scanner) {
  const char first = scanner.peek();
  if (first == '#') return isDigit(scanner.position()[1]);  // else a debug record
  if (first < 'a' || first > 'z') return first == '"';
  const std::string_view word = scanner.peekWord();
  switch (keyOf(word)) {
    case key("store"):
    case key("br"):
    case key("ret"):
    case key("call"):
    case key("tail"):
    case key("to"): return false;
    default: break;
  }
  if (findProperty(Place::Attribute, word) != nullptr) return true;
  // Any word but a mnemonic is an error, and the layout only decides how the message puts it.
  return !isMnemonic(word) && !scanner.isFirstOnLine();
}

bool isMnemonic(std::string_view word) {
  // clang-format off
  static constexpr std::string_view mnemonics[] = {
      "add", "addrspacecast", "alloca", "and", "ashr", "atomicrmw", "bitcast", "br", "call", "callbr", "catchpad",
      "catchret", "catchswitch", "cleanuppad", "cleanupret", "cmpxchg", "extractelement", "extractvalue", "fadd",
      "fcmp", "fdiv", "fence", "fmul", "fneg", "fpext", "fptosi", "fptoui", "fptrunc", "freeze", "frem", "fsub",
      "getelementptr", "icmp", "indirectbr", "insertelement", "insertvalue", "inttoptr", "invoke", "landingpad",
      "load", "lshr", "mul", "musttail", "notail", "or", "phi", "ptrtoaddr", "ptrtoint", "resume", "ret", "sdiv",
      "select", "sext", "shl", "shufflevector", "sitofp", "srem", "store", "sub", "switch", "tail", "trunc", "udiv",
      "uitofp", "unreachable", "urem", "va_arg", "xor", "zext"};
  // clang-format on
  return std::ranges::binary_search(mnemonics, word);
}

Attribute readSpelledAttribute(Scanner& scanner) {
  const Location location = scanner.location();
  const std::string_view name = scanner.peek() == '"' ? scanner.readString() : scanner.readWord();
  if (name.empty()) scanner.failExpecting("an attribute");
  std::string_view value;
  if (scanner.accept('=')) {
    value = scanner.peek() == '"' ? scanner.readString() : scanner.readWord();
  } else if (const char* const start = scanner.position(); *start == '(') {
    const char* const end = scanner.skipGroup<'(', ')'>();
    value = {Space::after(start + 1), end};
  }
  Attribute attribute = Attribute::of(name, value);
  attribute.location = location;
  return attribute;
}

void readAttributeOfGlobal(Scanner& scanner, ModuleIndex& index, std::vector<Attribute>& attributes) {
  const bool isGroup = scanner.peek() == '#';
  readAttributes(scanner, index, [&](const Attribute& attribute) { attributes.push_back(attribute); });
  if (isGroup) return;
  attributes.back().value = withoutEscapes(index.context.module, attributes.back().value);
  digest(index.context, attributes.back());
}

void readAttributeGroups(ModuleIndex& index, const Outline& outline) {
  for (const auto& [number, start] : outline.attributeGroups) {
    const auto [entry, isNew] = index.attributeGroups.try_emplace(number);
    if (!isNew) fail({start}, "the attribute group #{} is defined twice", number);
    Scanner scanner(index.source, start);
    for (scanner.skipSpace(); !scanner.accept('}');) {
      Attribute attribute = readSpelledAttribute(scanner);
      attribute.value = withoutEscapes(index.context.module, attribute.value);
      addToGroup(index.context, attribute, entry->second);
    }
  }
}

std::string_view withoutEscapes(Module& module, std::string_view text) {
  return text.find('\\') == text.npos ? text : module.keep(unescape(text));
}

}  // namespace usm::llvm
