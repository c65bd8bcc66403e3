// Metadata is skipped when bodies are read. For debug information, an instruction's `!dbg` and the nodes that
// it leads to are read when code asks for them. The nodes are those of LLVM's LangRef, "Specialized Metadata
// Nodes". One that is missing or malformed only leaves a place unknown.
#include <algorithm>
#include <atomic>
#include <mutex>

#include "formats/llvm/text/attribute_parser.h"
#include "formats/llvm/translate/source_files.h"

namespace usm::llvm {
namespace {

constexpr size_t scopeLimit = 256;  // of nesting; it also ends a cycle

// After a word such as add, which may also open an instruction.
bool opensExpression(Scanner scanner) {
  skipFlags(scanner);
  return scanner.peek() == '(' || scanner.acceptWord("inrange");
}

class MetadataMap final : public SourceMap {
  using Node = uint32_t;  // where its '!' stands, or 0 for none

 public:
  MetadataMap(std::string_view source, MetadataNodes nodes) : source_(source), nodes_(std::move(nodes)) {}

  // False if there is no compile unit.
  bool readFiles() {
    Node unit = nodes_.find(nodes_.firstUnit);
    std::vector<Node> fileNodes;
    for (const auto [number, node] : nodes_.all) {
      const std::string_view kind = Scanner(source_, node + 1).peekWord();
      if (kind == "DIFile") fileNodes.push_back(node);
      if (kind == "DICompileUnit" && unit == 0) unit = node;
      if (kind == "DISubprogram") names_[node] = stringField(node, "name");
    }
    const Node main = follow(unit, "file");
    if (main == 0) return false;
    std::vector<SourceFile> all;
    for (const Node node : fileNodes) all.push_back(fileIn(node));
    const std::vector<uint32_t> numbers = numberFiles(*this, fileIn(main), all);
    for (size_t i = 0; i < numbers.size(); i++) fileNumbers_[fileNodes[i]] = numbers[i];
    return true;
  }

 private:
  // At the value of the field. Without such a field, it is at the end of the source.
  Scanner field(Node node, std::string_view name) const {
    Scanner scanner(source_, node);
    if (node != 0 && scanner.accept('!') && !scanner.readWord().empty() && scanner.accept('(')) {
      while (scanner.peek() != ')' && !scanner.atEnd()) {
        if (!scanner.acceptWord(name)) {
          scanner.skipToken();
        } else if (scanner.accept(':')) {
          return scanner;
        }
      }
    }
    return {source_, source_.size()};
  }
  std::string stringField(Node node, std::string_view name) const {
    Scanner value = field(node, name);
    return value.peek() == '"' ? unescape(value.readString()) : "";
  }
  int64_t numberField(Node node, std::string_view name) const {
    int64_t number = 0;
    field(node, name).acceptSmallNumber(number);
    return number;
  }
  SourceFile fileIn(Node node) const {
    return {stringField(node, "directory"), stringField(node, "filename")};
  }
  Node follow(Node node, std::string_view name) const { return nodeAt(field(node, name)); }

  // A node's number, or one that is written in place.
  Node nodeAt(Scanner scanner) const {
    const Node start = scanner.location().offset;
    if (!scanner.accept('!')) return 0;
    int64_t number = 0;
    if (!scanner.acceptSmallNumber(number)) return start;
    return number <= UINT32_MAX ? nodes_.find(static_cast<uint32_t>(number)) : 0;
  }

  // A long instruction, such as a switch, is asked for once by each piece of its code, so its node is kept.
  Node attachedAt(Location location) const {
    constexpr uint32_t longInstruction = 512;  // bytes: a shorter one is soon read again
    if (location.offset >= source_.size()) return 0;
    if (hasLongInstructions_) {
      const std::scoped_lock lock(mutex_);
      if (const auto kept = ofLongInstructions_.find(location.offset); kept != ofLongInstructions_.end())
        return kept->second;
    }
    Scanner scanner(source_, location.offset);
    const Node node = readAttachment(scanner);
    if (scanner.location().offset - location.offset > longInstruction) {
      const std::scoped_lock lock(mutex_);
      ofLongInstructions_.emplace(location.offset, node);
      hasLongInstructions_ = true;
    }
    return node;
  }

  // From the name of a function up to its body, or from the start of an instruction up to the next one.
  Node readAttachment(Scanner& scanner) const {
    const bool isFunction = scanner.peek() == '@';
    if (scanner.peek() == '%') {
      scanner.readName('%');
      scanner.accept('=');
    }
    // These words have a second one, which could be taken for the next instruction.
    if (const std::string_view first = scanner.readWord(); first.ends_with("tail") || first == "atomicrmw") {
      scanner.acceptWord("volatile");
      scanner.readWord();
    }
    while (!scanner.atEnd()) {
      const char first = scanner.peek();
      if (first == (isFunction ? '{' : '=') || first == '}' || first == ':') break;
      if (scanner.accept('!')) {
        if (scanner.acceptWord("dbg")) return nodeAt(scanner);
      } else if (first == '%' || first == '@') {
        scanner.readName(first);
      } else if (first >= 'a' && first <= 'z') {
        if (isMnemonic(scanner.readWord()) && !opensExpression(scanner)) break;
      } else {
        scanner.skipToken();
      }
    }
    return 0;
  }

  // Of a DILocation or a DISubprogram.
  SourcePlace placeOfNode(Node node) const {
    Node file = follow(node, "file");
    if (file == 0) file = follow(follow(node, "scope"), "file");
    const auto number = fileNumbers_.find(file);
    const int64_t line = numberField(node, "line");
    const int64_t column = numberField(node, "column");
    if (number == fileNumbers_.end() || line > INT32_MAX || column > INT32_MAX) return {};
    return {number->second, static_cast<uint32_t>(line), static_cast<uint32_t>(column)};
  }

  std::string_view functionAround(Node node) const {
    for (size_t depth = 0; depth < scopeLimit && node != 0; depth++, node = follow(node, "scope")) {
      if (const auto name = names_.find(node); name != names_.end()) return name->second;
    }
    return {};
  }

  SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const override {
    const Node innermost = attachedAt(location);
    const size_t first = calls.size();
    Node inner = innermost;
    while (calls.size() - first < inliningLimit) {
      const Node call = follow(inner, "inlinedAt");
      if (call == 0) break;
      calls.push_back({placeOfNode(inner = call)});
    }
    std::reverse(calls.begin() + static_cast<ptrdiff_t>(first), calls.end());
    return placeOfNode(innermost);
  }

  const std::string_view source_;
  const MetadataNodes nodes_;
  std::unordered_map<Node, uint32_t> fileNumbers_;
  std::unordered_map<Node, std::string> names_;
  mutable std::atomic<bool> hasLongInstructions_ = false;
  mutable std::mutex mutex_;
  mutable std::unordered_map<uint32_t, Node> ofLongInstructions_;  // by location
};

}  // namespace

std::unique_ptr<SourceMap> ModuleIndex::readSourceMap() const {
  auto map = std::make_unique<MetadataMap>(source, nodes);
  if (!map->readFiles()) return nullptr;
  return map;
}

}  // namespace usm::llvm
