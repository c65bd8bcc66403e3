#pragma once

#include "formats/llvm/bitcode/outline.h"

namespace usm::llvm::bitcode {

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
  };

  // The block may be absent.
  MetadataTable(const Stream& stream, const Block& block, const MetadataTable* outer = nullptr);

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
