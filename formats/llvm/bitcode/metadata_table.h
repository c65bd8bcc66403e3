#pragma once

#include <functional>

#include "formats/llvm/bitcode/outline.h"
#include "formats/llvm/translate/debug_fields.h"

namespace usm::llvm::bitcode {

// Gives the nodes of all bodies ids of their own.
struct MetadataNumbering {
  MetadataId idOf(uint64_t number) const {
    if (number >= INT32_MAX) return {};
    const uint64_t id = number < moduleEnd ? number : number + skipped;
    return id < INT32_MAX ? MetadataId(id) : MetadataId();
  }

  uint64_t moduleEnd = 0;
  uint64_t skipped = 0;  // the numbers that earlier bodies have
};

// Where the metadata of a module or of one function stands. A node is read only when it is asked for.
// The strings are numbered first and then the nodes, and a function's numbers follow the module's.
class MetadataTable {
 public:
  struct NamedList {
    std::string name;
    Location location;
    std::vector<uint64_t> nodes;
  };
  struct GlobalAttachment {
    uint64_t global;
    uint64_t kind;
    uint64_t node;
  };
  // It is given each node that no index covers, whose number is then the table's `end()`.
  using Visitor = std::function<void(const MetadataTable&, Record&)>;

  // The block may be absent.
  MetadataTable(const Stream& stream, const Block& block, const MetadataTable* outer = nullptr,
                const Visitor& visit = {});

  uint64_t firstNode() const { return first_ + strings_.size(); }
  uint64_t end() const { return firstNode() + positions_.size(); }
  std::optional<std::string_view> string(uint64_t number) const;
  // False if the number is not a node's.
  bool readNode(uint64_t number, Record& record, Budget& budget) const;

  std::vector<NamedList> lists;
  std::vector<GlobalAttachment> attachments;  // but not those of a function that has a body

 private:
  void readStrings(const Stream& stream, Record& record);
  void readIndex(Record& record);

  const MetadataTable* outer_;
  uint64_t first_;
  Cursor cursor_;
  std::vector<std::string_view> strings_;
  std::vector<uint64_t> positions_;
};

}  // namespace usm::llvm::bitcode
