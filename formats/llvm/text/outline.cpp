#include "formats/llvm/text/outline.h"

#include <algorithm>

#include "formats/llvm/translate/hints.h"
#include "formats/llvm/translate/properties.h"

namespace usm::llvm {
namespace {

class OutlineReader {
 public:
  explicit OutlineReader(std::string_view source) : scanner_(source, afterByteOrderMark(source)) {}

  Outline run() {
    for (scanner_.skipSpace(); !scanner_.atEnd();) readItem();
    for (const std::vector<Outline::Item>* items : {&aliases_, &indirectFunctions_, &functions_})
      outline_.globals.insert(outline_.globals.end(), items->begin(), items->end());
    std::vector<MetadataNodes::Node>& nodes = outline_.nodes.all;
    if (!std::ranges::is_sorted(nodes, {}, &MetadataNodes::Node::number))
      std::ranges::sort(nodes, {}, &MetadataNodes::Node::number);
    return std::move(outline_);
  }

 private:
  void readItem() {
    const Location location = scanner_.location();
    const char first = scanner_.peek();
    if (first == '!') {
      readMetadata();
    } else if (first == '%' || first == '@') {
      const Name name = scanner_.readName(first);
      scanner_.expect('=');
      if (first == '%') scanner_.expectWord("type");
      const uint32_t start = scanner_.location().offset;
      std::vector<Outline::Item>& list = first == '%' ? outline_.types : listForGlobal();
      list.push_back({name, location, start, skipToNextItem()});
    } else if (const bool hasBody = scanner_.acceptWord("define");
               hasBody || scanner_.acceptWord("declare")) {
      readFunction(hasBody);
    } else if (scanner_.acceptWord("attributes")) {
      readAttributeGroup();
    } else if (scanner_.acceptWord("target")) {
      readTarget();
    } else if (scanner_.acceptWord("module")) {
      scanner_.expectWord("asm");
      outline_.assembly.push_back({scanner_.readString(), location});
    } else if (first == '$') {
      readComdat();
    } else if (scanner_.acceptWord("source_filename")) {
      scanner_.expect('=');
      scanner_.readString();
    } else if (scanner_.accept('^') || scanner_.acceptWord("uselistorder") ||
               scanner_.acceptWord("uselistorder_bb")) {
      skipToNextItem();
    } else {
      scanner_.failExpectingKeyword("a top-level item such as 'define'");
    }
  }

  // From after the '='. It looks past the qualifiers.
  std::vector<Outline::Item>& listForGlobal() {
    for (Scanner ahead = scanner_;; ahead.skipParentheses()) {
      const std::string_view word = ahead.readWord();
      if (word == "alias" || word == "ifunc") return word == "alias" ? aliases_ : indirectFunctions_;
      if (word.empty() || word == "global" || word == "constant") return outline_.globals;
    }
  }

  // Skips one token or name, unless it opens a top-level item or the file ends.
  bool skipWithinItem() {
    const char* const start = scanner_.position();
    bool opensItem = false;
    if (*start == '@' || *start == '%' || *start == '$' || *start == '^' ||
        (*start == '!' && isNameCharacter(start[1]))) {
      scanner_.readName(*start);
      opensItem = scanner_.peek() == '=';
    } else if (*start >= 'a' && *start <= 'z') {
      const std::string_view word = scanner_.readWord();
      switch (keyOf(word)) {
        case key("define"):
        case key("declare"): opensItem = true; break;
        case key("target"): opensItem = scanner_.peek() != '('; break;  // else a type
        case key("module"): opensItem = scanner_.peek() != ':'; break;  // else a part of the summary
        case 0:
          opensItem = word == "attributes" || word == "source_filename" || word.starts_with("uselistorder");
          break;
        default: break;
      }
    } else if (scanner_.atEnd()) {
      return false;
    } else {
      scanner_.skipToken();
    }
    if (opensItem) scanner_.moveTo(start);
    return !opensItem;
  }

  uint32_t skipToNextItem() {
    while (skipWithinItem()) {
    }
    return scanner_.location().offset;
  }

  void readFunction(bool hasBody) {
    const uint32_t start = scanner_.location().offset;
    // The name is the first that has an @.
    for (;;) {
      scanner_.moveTo(findFirst(scanner_.position(), [](Chunk c) {
        return (c == '@') | (c == '"') | (c == ';') | (c == '/') | (c == 0);
      }));
      const char* const stop = scanner_.position();
      *stop == '"' ? void(scanner_.readString()) : scanner_.skipSpace();
      if (scanner_.position() == stop) break;
    }
    const Location location = scanner_.location();
    Outline::Item item{
        .name = scanner_.readName('@'), .location = location, .start = start, .isFunction = true};
    item.end = hasBody ? skipToBody() : skipToNextItem();
    if (hasBody) item.bodyEnd = scanner_.locationOf(scanner_.skipGroup<'{', '}', true>()).offset;
    functions_.push_back(item);
  }

  uint32_t skipToBody() {
    while (scanner_.peek() != '{') {
      if (scanner_.peek() == '!' && scanner_.position()[1] == '{') {
        scanner_.skipMetadata();
      } else if (!skipWithinItem()) {
        scanner_.failExpecting("'{'");
      }
    }
    return scanner_.location().offset;
  }

  void readAttributeGroup() {
    scanner_.expect('#');
    const auto number = static_cast<uint32_t>(scanner_.readCount("a number", UINT32_MAX));
    scanner_.expect('=');
    if (scanner_.peek() != '{') scanner_.failExpecting("'{'");
    outline_.attributeGroups.emplace_back(number, scanner_.location().offset + 1);
    scanner_.skipToken();
  }

  void readMetadata() {
    const Location location = scanner_.location();
    const Name name = scanner_.readDefinedName();
    scanner_.acceptWord("distinct");
    const uint32_t start = scanner_.location().offset;
    if (name.number == Name::noNumber) {
      outline_.namedMetadata.push_back({name, location, start});
      if (name.text == "llvm.dbg.cu") outline_.nodes.units = start;
    } else {
      outline_.nodes.all.push_back({name.number, start});
      if (scanner_.acceptText("!DILocation(")) {  // most nodes are
        scanner_.moveTo(scanner_.position() - 1);
        return scanner_.skipParentheses();
      }
      if (scanner_.position()[1] != 'D') readBranchWeights(scanner_, name.number);
    }
    scanner_.skipMetadata();
  }

  // They are only hints, so whatever is malformed is passed over.
  void readBranchWeights(Scanner node, uint32_t number) {
    const auto acceptString = [&](std::string_view quoted) {
      if (!node.accept('!') || !node.acceptText(quoted)) return false;
      node.skipSpace();
      return node.accept(',');
    };
    if (!node.accept('!') || !node.accept('{') || !acceptString(R"("branch_weights")")) return;
    acceptString(R"("expected")");
    std::array<uint32_t, 2> weights{};
    for (const size_t i : {0, 1}) {
      int64_t weight = 0;
      if (!node.acceptWord("i32")) return;
      const bool isNegative = node.acceptText("-");
      if (!node.acceptSmallNumber(weight) || !node.accept(i == 0 ? ',' : '}')) return;
      weights[i] = static_cast<uint32_t>(isNegative ? -weight : weight);
    }
    if (const auto hint = hintFor(weights[0], weights[1])) outline_.branchHints[number] = *hint;
  }

  void readComdat() {
    const std::string_view name = scanner_.readName('$').text;
    scanner_.expect('=');
    scanner_.expectWord("comdat");
    admit(Place::Comdat, scanner_.peekWord(), scanner_.location());
    if (scanner_.readWord() == "nodeduplicate") outline_.comdatsOfOne.insert(name);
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
  std::vector<Outline::Item> aliases_, indirectFunctions_, functions_;
};

}  // namespace

uint32_t MetadataNodes::positionOf(uint32_t number) const {
  if (number < all.size() && all[number].number == number) return number;
  const auto found = std::ranges::lower_bound(all, number, {}, &Node::number);
  return found != all.end() && found->number == number ? static_cast<uint32_t>(found - all.begin())
                                                       : UINT32_MAX;
}

uint32_t MetadataNodes::find(uint32_t number) const {
  const uint32_t position = positionOf(number);
  return position < all.size() ? all[position].start : 0;
}

std::string_view findProducer(std::string_view source) {
  constexpr std::string_view list = "!llvm.ident";
  const size_t start = source.rfind(list);
  if (start == source.npos) return {};
  Scanner scanner(source, start + list.size());
  const auto acceptAll = [&](std::string_view tokens) {
    scanner.skipSpace();
    return std::ranges::all_of(tokens, [&](char c) { return scanner.accept(c); });
  };
  if (!acceptAll("=!{!")) return {};
  const std::string node = fmt::format("!{}", scanner.readWord());
  for (size_t at = source.find(node); at != source.npos;) {
    scanner.moveTo(source.data() + at + node.size());
    if (acceptAll("=!{!") && scanner.acceptText("\"")) {
      const std::string_view rest = source.substr(scanner.location().offset);
      return rest.substr(0, rest.find('"'));
    }
    at = source.find(node, scanner.location().offset);
  }
  return {};
}

Outline readOutline(std::string_view source) { return OutlineReader(source).run(); }

}  // namespace usm::llvm
