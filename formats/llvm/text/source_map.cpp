// Metadata is skipped when bodies are read. For debug information, one more walk over the lines notes each
// `!dbg` and where each node stands, and a node is read when code asks for it. The nodes are those of LLVM's
// LangRef, "Specialized Metadata Nodes". One that is missing or malformed only leaves a place unknown.
#include <algorithm>
#include <charconv>

#include "formats/llvm/text/module_index.h"
#include "formats/llvm/translate/source_files.h"

namespace usm::llvm {
namespace {

constexpr uint32_t noNumber = UINT32_MAX;
constexpr size_t scopeLimit = 256;  // of nesting; it also ends a cycle

uint32_t numberAt(std::string_view text, uint32_t otherwise) {
  if (text.starts_with('!')) text.remove_prefix(1);
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

// The text from the first `word` that stands outside quotes and comments on, without the word.
std::string_view after(std::string_view line, std::string_view word) {
  bool isQuoted = false;
  for (size_t i = 1; i < line.size() && (isQuoted || line[i] != ';'); i++) {
    if (line[i] == '"') isQuoted = !isQuoted;
    if (isQuoted || line[i] != word[0] || isNameCharacter(line[i - 1]) || !line.substr(i).starts_with(word))
      continue;
    return line.substr(std::min(line.find_first_not_of(" \t", i + word.size()), line.size()));
  }
  return {};
}

std::string_view stringField(std::string_view node, std::string_view name) {
  const std::string_view rest = after(node, name);
  return rest.starts_with('"') ? rest.substr(1, rest.find('"', 1) - 1) : std::string_view();
}

SourceFile fileIn(std::string_view node) {
  return {unescape(stringField(node, "directory:")), unescape(stringField(node, "filename:"))};
}

class MetadataMap final : public SourceMap {
 public:
  explicit MetadataMap(std::string_view source) {
    Scanner scanner(source, afterByteOrderMark(source));
    for (scanner.skipSpace(); scanner.peek() != 0; scanner.skipSpace()) {
      const char* const start = scanner.position();
      scanner.skipLine();
      noteLine(scanner.locationOf(start).offset, {start, scanner.position()});
    }
  }

  // False if there is no compile unit.
  bool readFiles() {
    const std::string_view main = follow(unit_, "file:");
    if (main.empty()) return false;
    std::vector<SourceFile> all;
    for (const std::string_view node : fileNodes_) all.push_back(fileIn(node));
    const std::vector<uint32_t> numbers = numberFiles(*this, fileIn(main), all);
    for (size_t i = 0; i < numbers.size(); i++) fileNumbers_[fileNodes_[i].data()] = numbers[i];
    return true;
  }

 private:
  void noteLine(uint32_t offset, std::string_view line) {
    if (line[0] == '!') {
      nodes_.emplace(numberAt(line, noNumber), line);
      const std::string_view head = line.substr(0, line.find('('));
      if (head.ends_with("!DIFile")) fileNodes_.push_back(line);
      if (head.ends_with("!DICompileUnit") && unit_.empty()) unit_ = line;
      if (head.ends_with("!DISubprogram")) names_[line.data()] = unescape(stringField(line, "name:"));
      return;
    }
    const uint32_t node = numberAt(after(line, "!dbg"), noNumber);
    if (line.starts_with("switch")) lastSwitch_ = attachments_.size();
    if (line[0] == ']' && lastSwitch_ < attachments_.size()) attachments_[lastSwitch_].node = node;
    attachments_.push_back({offset, node});
  }

  std::string_view nodeAt(uint32_t number) const {
    const auto found = number != noNumber ? nodes_.find(number) : nodes_.end();
    return found != nodes_.end() ? found->second : std::string_view();
  }
  std::string_view follow(std::string_view node, std::string_view field) const {
    return nodeAt(numberAt(after(node, field), noNumber));
  }

  // Of a DILocation or a DISubprogram.
  SourcePlace placeOfNode(std::string_view node) const {
    std::string_view file = follow(node, "file:");
    if (file.empty()) file = follow(follow(node, "scope:"), "file:");
    const auto number = fileNumbers_.find(file.data());
    const uint32_t line = numberAt(after(node, "line:"), 0);
    const uint32_t column = numberAt(after(node, "column:"), 0);
    if (number == fileNumbers_.end() || line > INT32_MAX || column > INT32_MAX) return {};
    return {number->second, line, column};
  }

  std::string_view functionAround(std::string_view node) const {
    for (size_t depth = 0; depth < scopeLimit && !node.empty(); depth++, node = follow(node, "scope:")) {
      if (const auto name = names_.find(node.data()); name != names_.end()) return name->second;
    }
    return {};
  }

  SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const override {
    const auto later = std::ranges::upper_bound(attachments_, location.offset, {}, &Attachment::offset);
    if (later == attachments_.begin()) return {};
    const std::string_view innermost = nodeAt(later[-1].node);
    const size_t first = calls.size();
    std::string_view inner = innermost;
    while (calls.size() - first < inliningLimit) {
      const std::string_view call = follow(inner, "inlinedAt:");
      if (call.empty()) break;
      calls.push_back({functionAround(std::exchange(inner, call)), placeOfNode(call)});
    }
    std::reverse(calls.begin() + static_cast<ptrdiff_t>(first), calls.end());
    return placeOfNode(innermost);
  }

  struct Attachment {
    uint32_t offset;  // of a line
    uint32_t node;
  };
  std::vector<Attachment> attachments_;
  size_t lastSwitch_ = SIZE_MAX;  // its `!dbg` follows the cases
  std::unordered_map<uint32_t, std::string_view> nodes_;
  std::string_view unit_;
  std::vector<std::string_view> fileNodes_;
  // By where the node starts.
  std::unordered_map<const char*, uint32_t> fileNumbers_;
  std::unordered_map<const char*, std::string> names_;
};

}  // namespace

std::unique_ptr<SourceMap> ModuleIndex::readSourceMap() const {
  auto map = std::make_unique<MetadataMap>(source);
  if (!map->readFiles()) return nullptr;
  return map;
}

}  // namespace usm::llvm
