#include "formats/llvm/text/outline.h"

#include "formats/llvm/translate/hints.h"
#include "formats/llvm/translate/properties.h"

namespace usm::llvm {
namespace {

class OutlineReader {
 public:
  explicit OutlineReader(std::string_view source) : scanner_(source, afterByteOrderMark(source)) {}

  Outline run() {
    if (scanner_.acceptText("BC\xC0\xDE")) fail({0}, "LLVM bitcode is not supported: give its text");
    for (scanner_.skipSpace(); !scanner_.atEnd(); scanner_.skipSpace()) readItem();
    return std::move(outline_);
  }

 private:
  void readItem() {
    const Location location = scanner_.location();
    const char first = scanner_.peek();
    if (first == '%' || first == '@') {
      const Name name = scanner_.readName(first);
      scanner_.expect('=');
      if (first == '%') scanner_.expectWord("type");
      (first == '%' ? outline_.types : outline_.globals)
          .push_back({name, location, scanner_.location().offset});
    } else if (const bool hasBody = scanner_.acceptWord("define");
               hasBody || scanner_.acceptWord("declare")) {
      return readFunction(hasBody);
    } else if (scanner_.acceptWord("attributes")) {
      readAttributeGroup();
    } else if (scanner_.acceptWord("target")) {
      return readTarget();
    } else if (scanner_.acceptWord("module")) {
      scanner_.expectWord("asm");
      outline_.assembly.push_back({scanner_.readString(), location});
      return;
    } else if (first == '!') {
      readMetadata();
    } else if (first == '$') {
      readComdat();
    } else if (first != '^' && !scanner_.acceptWord("source_filename")) {
      scanner_.failExpecting("a top-level item such as 'define'");
    }
    scanner_.skipLine();
  }

  void readFunction(bool hasBody) {
    const uint32_t start = scanner_.location().offset;
    for (;;) {
      scanner_.moveTo(findFirst(scanner_.position(),
                                [](Chunk c) { return (c == '@') | (c == '"') | (c == '\n') | (c == 0); }));
      if (scanner_.peek() != '"') break;
      scanner_.readString();
    }
    const Location location = scanner_.location();
    Outline::Item item{
        .name = scanner_.readName('@'), .location = location, .start = start, .isFunction = true};
    scanner_.skipLine();
    if (hasBody) skipBody(item);
    outline_.globals.push_back(item);
  }

  void skipBody(Outline::Item& item) {
    for (;;) {
      const char* const brace = findFirst(scanner_.position(), [](Chunk c) { return (c == '}') | (c == 0); });
      if (*brace == 0)
        fail(item.location, "the body of @{} must end with '}}' on a line of its own", item.name.text);
      const char* start = brace;
      while (isBlank(start[-1])) start--;
      scanner_.moveTo(brace);
      scanner_.accept('}');
      if (!isNewline(start[-1])) continue;
      item.bodyEnd = scanner_.locationOf(brace).offset;
      return scanner_.endLine();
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
      return outline_.namedMetadata.push_back({name, location, scanner_.location().offset});
    scanner_.acceptWord("distinct");
    if (!scanner_.accept('!') || !scanner_.accept('{')) return;
    if (scanner_.acceptWord("i32")) outline_.flagNodes.emplace(name.number, scanner_.location().offset);
    if (scanner_.acceptText(R"(!"branch_weights", )")) readBranchWeights(name.number);
  }

  // They are only hints, so any other spelling than LLVM's own is passed over.
  void readBranchWeights(uint32_t node) {
    scanner_.acceptText(R"(!"expected", )");
    std::array<uint32_t, 2> weights{};
    for (const size_t i : {0, 1}) {
      int64_t number = 0;
      if (!scanner_.acceptWord("i32")) return;
      const bool isNegative = scanner_.acceptText("-");
      if (!scanner_.acceptSmallNumber(number) || !scanner_.accept(i == 0 ? ',' : '}')) return;
      weights[i] = static_cast<uint32_t>(isNegative ? -number : number);
    }
    if (const auto hint = hintFor(weights[0], weights[1])) outline_.branchHints[node] = *hint;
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
      outline_.triple = {text, location};
    } else {
      outline_.dataLayout = text;
      outline_.dataLayoutLocation = location;
    }
  }

  Scanner scanner_;
  Outline outline_;
};

}  // namespace

Outline readOutline(std::string_view source) { return OutlineReader(source).run(); }

}  // namespace usm::llvm
