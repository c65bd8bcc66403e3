#include "formats/llvm/text/outline.h"

#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {
namespace {

// Whether the line names frem, or a type of more than 64 bits.
bool namesLongArithmetic(std::string_view line) {
  for (size_t i = 0; i < line.size(); i++) {
    if ((line[i] != 'f' && line[i] != 'x' && line[i] != 'i') || (i != 0 && isNameCharacter(line[i - 1])))
      continue;
    const std::string_view rest = line.substr(i);
    if (rest.starts_with("frem") || rest.starts_with("fp128") || rest.starts_with("x86_fp80")) return true;
    unsigned bits = 0;
    for (size_t digit = 1; rest[0] == 'i' && digit < 5 && isDigit(rest.data()[digit]); digit++) {
      bits = 10 * bits + static_cast<unsigned>(rest.data()[digit] - '0');
    }
    if (bits > 64) return true;
  }
  return false;
}

bool isUsualLayout(std::string_view text) {
  int wideIntegers = 0;  // which LLVM aligns to less unless it is told
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find('-'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    if (verdictOn(Place::Layout, part) == Verdict::Refused) return false;
    wideIntegers |= part == "i64:64" ? 1 : part == "i128:128" ? 2 : 0;
  }
  return wideIntegers == 3;
}

class OutlineReader {
 public:
  explicit OutlineReader(ModuleIndex& index)
      : index_(index), module_(index.module), scanner_(module_.source, afterByteOrderMark(module_.source)) {}

  Outline run() {
    if (module_.source.starts_with("BC\xC0\xDE")) fail({0}, "LLVM bitcode is not supported: give its text");
    for (scanner_.skipSpace(); !scanner_.atEnd(); scanner_.skipSpace()) readItem();
    return std::move(outline_);
  }

 private:
  void readItem() {
    const Location location = scanner_.location();
    const char first = scanner_.peek();
    if (first == '%') {
      const std::string_view name = scanner_.readName('%').text;
      scanner_.expect('=');
      scanner_.expectWord("type");
      index_.types.noteDefinition(name, scanner_.location());
    } else if (first == '@') {
      Outline::Item& item = outline_.variables.emplace_back(declare());
      scanner_.expect('=');
      item.start = scanner_.location().offset;
    } else if (const bool hasBody = scanner_.acceptWord("define");
               hasBody || scanner_.acceptWord("declare")) {
      return readFunction(hasBody);
    } else if (scanner_.acceptWord("attributes")) {
      readAttributeGroup();
    } else if (scanner_.acceptWord("target")) {
      return readTarget();
    } else if (scanner_.acceptWord("module")) {
      fail(location, "'module asm' is not supported");
    } else if (first == '!') {
      readMetadata();
    } else if (first == '$') {
      readComdat();
    } else if (first != '^' && !scanner_.acceptWord("source_filename")) {
      scanner_.failExpecting("a top-level item such as 'define'");
    }
    scanner_.skipLine();
  }

  Outline::Item declare() {
    const Location location = scanner_.location();
    const Name name = scanner_.readName('@');
    const auto [entry, isNew] = index_.globals.try_emplace(name.text);
    if (!isNew) fail(location, "@{} is defined twice", name.text);
    if (name.text.starts_with("llvm.")) {
      entry->second.intrinsic = findIntrinsic(name.text);
      index_.asksObjectSizes |= name.text.starts_with("llvm.objectsize.");
      index_.asksIfConstant |= name.text.starts_with("llvm.is.constant.");
    } else {
      entry->second.symbol = module_.intern(linkerNameOf(name, location), location);
    }
    return {name.text, location};
  }

  std::string_view linkerNameOf(const Name& name, Location location) {
    if (name.number != Name::noNumber) return module_.keep(fmt::format("__unnamed_{}", name.number));
    if (name.isPlain) return name.text;
    std::string_view text = module_.keep(unescape(name.text));
    if (text.starts_with('\1')) text.remove_prefix(1);  // which says that the name is not to be mangled
    if (text.empty() || text.find('\0') != std::string_view::npos) {
      fail(location, "a global's name cannot be empty or have a zero byte");
    }
    return text;
  }

  void readFunction(bool hasBody) {
    const uint32_t start = scanner_.location().offset;
    for (;;) {
      scanner_.moveTo(findFirst(scanner_.position(),
                                [](Chunk c) { return (c == '@') | (c == '"') | (c == '\n') | (c == 0); }));
      if (scanner_.peek() != '"') break;
      scanner_.readString();
    }
    Outline::Item& item = outline_.functions.emplace_back(declare());
    item.start = start;
    scanner_.skipLine();
    if (hasBody) skipBody(item);
  }

  // Only an instruction with "iv", "rem", "fp", "mi" or "xc" in it can need a routine: sdiv, frem, sitofp,
  // fadd fp128, load atomic, cmpxchg.
  static const char* findBraceOrSuspect(const char* text) {
    return findFirst(text, [at = text](Chunk c) mutable {
      const auto before = load<Chunk>(at - 1);
      const auto after = load<Chunk>(at + 1);
      at += sizeof(Chunk);
      return (c == '}') | (c == 0) | ((c == 'i') & ((after == 'v') | (before == 'm'))) |
             ((before == 'r') & (c == 'e') & (after == 'm')) | ((c == 'f') & (after == 'p')) |
             ((c == 'x') & (after == 'c'));
    });
  }

  void skipBody(Outline::Item& item) {
    for (;;) {
      const char* found = findBraceOrSuspect(scanner_.position());
      if (*found == 0)
        fail(item.location, "the body of @{} must end with '}}' on a line of its own", item.name);
      scanner_.moveTo(found);
      const char* start = found;
      if (*found == '}') {
        while (isBlank(start[-1])) start--;
        scanner_.accept('}');
        if (!isNewline(start[-1])) continue;
        item.bodyEnd = scanner_.locationOf(found).offset;
        return scanner_.endLine();
      }
      while (!isNewline(start[-1])) start--;
      scanner_.skipLine();
      item.mayCallRoutines |= namesLongArithmetic({start, scanner_.position()});
    }
  }

  void readAttributeGroup() {
    scanner_.expect('#');
    const auto number = static_cast<uint32_t>(scanner_.readCount("a number", UINT32_MAX));
    scanner_.expect('=');
    scanner_.expect('{');
    outline_.attributeGroups.emplace_back(number, scanner_.location().offset);
  }

  void readMetadata() {
    const Location location = scanner_.location();
    const Name name = scanner_.readName('!');
    scanner_.expect('=');
    if (name.number == Name::noNumber)
      return outline_.namedMetadata.push_back({name.text, location, scanner_.location().offset});
    scanner_.acceptWord("distinct");
    if (scanner_.accept('!') && scanner_.accept('{') && scanner_.acceptWord("i32"))
      outline_.flagNodes.emplace(name.number, scanner_.location().offset);
  }

  void readComdat() {
    const std::string_view name = scanner_.readName('$').text;
    scanner_.expect('=');
    scanner_.expectWord("comdat");
    admit(Place::Comdat, scanner_.peekWord(), scanner_.location());
    if (scanner_.acceptWord("nodeduplicate")) outline_.comdatsOfOne.insert(name);
  }

  void readTarget() {
    const bool isTriple = scanner_.acceptWord("triple");
    if (!isTriple) scanner_.expectWord("datalayout");
    scanner_.expect('=');
    const Location location = scanner_.location();
    const std::string_view text = scanner_.readString();
    if (isTriple) {
      outline_.triple = text;
      outline_.tripleLocation = location;
      return;
    }
    if (!text.empty() && !isUsualLayout(text)) outline_.foreignLayout = location;
  }

  ModuleIndex& index_;
  Module& module_;
  Scanner scanner_;
  Outline outline_;
};

}  // namespace

Outline readOutline(ModuleIndex& index) { return OutlineReader(index).run(); }

}  // namespace usm::llvm
