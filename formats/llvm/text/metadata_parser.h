#pragma once

#include "formats/llvm/text/module_index.h"
#include "formats/llvm/translate/debug_metadata.h"

namespace usm::llvm {

// Decodes debug metadata. Its functions fail if the text is malformed.
class MetadataParser {
 public:
  // For a body. Nodes that are written within others count as null.
  MetadataParser(const ModuleIndex& index, const Scanner& start) : scanner(start), index_(index) {}
  // For the module, whose nodes it adds.
  MetadataParser(const ModuleIndex& index, DebugMetadata& out)
      : scanner(index.source, 0), index_(index), out_(&out), nextId_(index.nodes.all.size()) {}

  void readNumberedNode(MetadataId id);  // from its '!'
  // Null, a node's number, a node, or a constant with its type.
  MetadataId readOperand();
  void readList(std::vector<MetadataId>& elements);  // from its '{'
  // These two take a number or the node itself.
  IrLocation readLocation();
  DebugExpression readExpression();
  void skipOperand();

  Scanner scanner;

 private:
  void readNode(MetadataId id);
  MetadataId readConstant();
  void readElements(std::vector<uint64_t>& elements);
  DebugFields readFields(DebugFields::Kind kind);
  void readField(DebugFields& fields, std::string_view name);
  uint64_t readNumber();
  std::string_view readText();
  bool atNodeNumber() const { return scanner.peek() == '!' && isDigit(scanner.position()[1]); }

  const ModuleIndex& index_;
  DebugMetadata* out_ = nullptr;
  size_t nextId_ = 0;  // for a node that has no number
  unsigned depth_ = 0;
};

// A number of at most 128 bits, `true`, `false` or `null`. For any other constant it reads nothing.
std::optional<Constant> readPlainNumber(Scanner& scanner, const ModuleIndex& index, const IrType* type);
// The value of a name such as DW_TAG_member or DIFlagPublic, or 0 if we have no use for it.
uint64_t debugConstantNamed(std::string_view name);

}  // namespace usm::llvm
