// Metadata is skipped when bodies are read. For debug information, one more walk reads the files, scopes and
// locations of the module and of each body into one table. A node that is missing or of the wrong kind only
// leaves a place unknown.

#include <algorithm>

#include "formats/llvm/bitcode/body_walk.h"
#include "formats/llvm/translate/source_files.h"

namespace usm::llvm::bitcode {
namespace {

constexpr size_t scopeLimit = 256;  // of nesting; it also ends a cycle

class NodeMap final : public SourceMap {
 public:
  explicit NodeMap(const ModuleIndex& index) : index_(index), budget_(0, 8 * index.stream.bytes.size()) {}

  // False if there is no compile unit.
  bool read() {
    const auto units =
        std::ranges::find(index_.metadata.lists, "llvm.dbg.cu", &MetadataTable::NamedList::name);
    if (units == index_.metadata.lists.end() || units->nodes.empty()) return false;
    addNodes(index_.metadata);
    const Node& main = nodes_[nodes_[nodeFor(index_.metadata, units->nodes[0])].file];
    if (!main.fileIndex) return false;
    const size_t mainIndex = *main.fileIndex;
    for (const Outline::Item& item : index_.outline->globals) {
      if (item.body) readBody(item);
    }
    std::ranges::sort(attachments_, {}, &Attachment::offset);
    fileNumbers_ = numberFiles(*this, files_[mainIndex], files_);
    return true;
  }

 private:
  // It names others by their positions in nodes_, whose first is empty.
  struct Node {
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t scope = 0;
    uint32_t file = 0;
    uint32_t inlinedAt = 0;
    std::optional<uint32_t> fileIndex;  // of a DIFile, into files_
    std::string_view function;          // of a DISubprogram, which always points somewhere
  };
  struct Attachment {
    uint32_t offset;
    uint32_t node;
  };

  // The table is the module's, or that of the body at hand.
  uint32_t nodeFor(const MetadataTable& table, uint64_t number) const {
    const MetadataTable& outer = index_.metadata;
    if (number >= outer.firstNode() && number < outer.end())
      return static_cast<uint32_t>(1 + number - outer.firstNode());
    if (number < table.firstNode() || number >= table.end()) return 0;
    return static_cast<uint32_t>(firstOfTable_ + number - table.firstNode());
  }
  uint32_t takeNode(const MetadataTable& table) { return nodeFor(table, record_.take() - 1); }
  uint32_t takeCount() { return static_cast<uint32_t>(std::min<uint64_t>(record_.take(), UINT32_MAX)); }
  std::string_view takeString(const MetadataTable& table) {
    const std::string_view text = table.string(record_.take() - 1).value_or("");
    budget_.spend(text.size(), record_.location());
    return text;
  }

  void addNodes(const MetadataTable& table) {
    firstOfTable_ = nodes_.size();
    for (uint64_t number = table.firstNode(); table.readNode(number, record_, budget_); number++)
      nodes_.push_back(readNode(table));
  }

  Node readNode(const MetadataTable& table) {
    Node node;
    record_.takeOr(0);  // whether it is distinct
    switch (record_.code<MetadataCode>()) {
      case MetadataCode::File: {
        const std::string_view name = takeString(table);
        node.fileIndex = files_.size();
        files_.push_back({std::string(takeString(table)), std::string(name)});
        break;
      }
      case MetadataCode::CompileUnit:
        record_.take();
        node.file = takeNode(table);
        break;
      case MetadataCode::Subprogram:
        node.scope = takeNode(table);
        node.function = takeString(table);
        record_.take();
        node.file = takeNode(table);
        node.line = takeCount();
        break;
      case MetadataCode::LexicalBlock:
      case MetadataCode::LexicalBlockFile:
        node.scope = takeNode(table);
        node.file = takeNode(table);
        break;
      case MetadataCode::Location:
        node.line = takeCount();
        node.column = takeCount();
        node.scope = nodeFor(table, record_.take());
        node.inlinedAt = takeNode(table);
        break;
      default: break;
    }
    return node;
  }

  void readBody(const Outline::Item& item) {
    std::optional<MetadataTable> own;
    const MetadataTable* table = &index_.metadata;
    Location instruction;
    uint32_t last = 0;
    Cursor cursor(index_.stream, item.body);
    for (Cursor::Entry entry; (entry = cursor.next(record_)) != Cursor::Entry::End;) {
      if (entry == Cursor::Entry::Block) {
        if (cursor.inner().code == BlockCode::Metadata)
          addNodes(*(table = &own.emplace(index_.stream, cursor.inner(), &index_.metadata)));
        if (cursor.inner().code == BlockCode::Attachments) readSubprogram(item, cursor.inner(), *table);
        continue;
      }
      const auto code = record_.code<FunctionCode>();
      if (code == FunctionCode::DebugLocation) {
        last = static_cast<uint32_t>(nodes_.size());
        nodes_.push_back({.line = takeCount(),
                          .column = takeCount(),
                          .scope = takeNode(*table),
                          .inlinedAt = takeNode(*table)});
      }
      if (code == FunctionCode::DebugLocation || code == FunctionCode::SameDebugLocation)
        attachments_.push_back({instruction.offset, last});
      if (roleOf(code) != RecordRole::Note) instruction = record_.location();
    }
  }

  void readSubprogram(const Outline::Item& item, const Block& attachments, const MetadataTable& table) {
    if (!Cursor(index_.stream, attachments).nextRecord(record_) || record_.left() % 2 != 0) return;
    while (!record_.atEnd()) {
      const std::span<const uint64_t> pair = record_.take(2);
      if (pair[0] == index_.debugKind)
        attachments_.push_back({item.location.offset, nodeFor(table, pair[1])});
    }
  }

  // Of a DILocation or a DISubprogram.
  SourcePlace placeOfNode(const Node& node) const {
    const std::optional<uint32_t> file =
        nodes_[node.file != 0 ? node.file : nodes_[node.scope].file].fileIndex;
    if (!file || node.line > INT32_MAX || node.column > INT32_MAX) return {};
    return {fileNumbers_[*file], node.line, node.column};
  }

  std::string_view functionAround(uint32_t node) const {
    for (size_t depth = 0; depth < scopeLimit && node != 0; depth++, node = nodes_[node].scope) {
      if (nodes_[node].function.data() != nullptr) return nodes_[node].function;
    }
    return {};
  }

  SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const override {
    const auto found = std::ranges::lower_bound(attachments_, location.offset, {}, &Attachment::offset);
    if (found == attachments_.end() || found->offset != location.offset) return {};
    const size_t first = calls.size();
    for (uint32_t inner = found->node; nodes_[inner].inlinedAt != 0 && calls.size() - first < inliningLimit;
         inner = nodes_[inner].inlinedAt)
      calls.push_back({placeOfNode(nodes_[nodes_[inner].inlinedAt])});
    std::reverse(calls.begin() + static_cast<ptrdiff_t>(first), calls.end());
    return placeOfNode(nodes_[found->node]);
  }

  const ModuleIndex& index_;
  Budget budget_;
  Record record_;
  std::vector<Node> nodes_{1};
  size_t firstOfTable_ = 0;
  std::vector<Attachment> attachments_;
  std::vector<SourceFile> files_;
  std::vector<uint32_t> fileNumbers_;
};

}  // namespace

std::unique_ptr<SourceMap> ModuleIndex::readSourceMap() const {
  auto map = std::make_unique<NodeMap>(*this);
  if (!map->read()) return nullptr;
  return map;
}

}  // namespace usm::llvm::bitcode
