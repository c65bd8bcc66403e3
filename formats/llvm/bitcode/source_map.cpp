// Decodes the debug metadata of the module, and that at the head of each body. A record that is too short
// counts as filled up with zeros.

#include <algorithm>

#include "formats/llvm/bitcode/constant_decoder.h"

namespace usm::llvm::bitcode {
namespace {

class MetadataDecoder {
 public:
  MetadataDecoder(const ModuleIndex& index, DebugMetadata& out)
      : index_(index), out_(out), budget_(0, 8 * index.stream.bytes.size()) {}

  bool run() {
    const MetadataTable& outer = index_.metadata;
    const auto list = std::ranges::find(outer.lists, "llvm.dbg.cu", &MetadataTable::NamedList::name);
    if (list == outer.lists.end() || list->nodes.empty()) return false;
    const std::vector<Block> blocks = findBlocks();
    Record record;
    numbering_ = {outer.end()};
    for (uint64_t number = outer.firstNode(); outer.readNode(number, record, budget_); number++)
      decode(outer, number, record);
    readBodies(blocks);
    numbering_ = {outer.end()};
    for (const auto& [global, kind, node] : outer.attachments) {
      if (kind == index_.debugKind) out_.attach(index_.globals[global].symbol, numbering_.idOf(node));
    }
    std::vector<MetadataId> units;
    for (const uint64_t node : list->nodes) units.push_back(numbering_.idOf(node));
    return out_.finish(units, index_.context.module);
  }

 private:
  using Kind = DebugFields::Kind;

  // By the number of the global. A body's block comes before its first instruction.
  std::vector<Block> findBlocks() {
    constexpr uint64_t bitsPerNode = 128;  // few take less
    uint64_t bits = index_.outline->metadata.size();
    std::vector<Block> blocks;
    Record record;
    for (const Outline::Item& item : index_.outline->globals) {
      Block& block = blocks.emplace_back();
      if (!item.body) continue;
      out_.addBody(item.location, locationAt(item.body.start));
      Cursor cursor(index_.stream, item.body);
      if (cursor.next(record) != Cursor::Entry::Record) continue;
      while (!block && cursor.next(record) == Cursor::Entry::Block) {
        if (cursor.inner().code == BlockCode::Metadata) block = cursor.inner();
      }
      bits += block.size();
    }
    out_.reserve(bits / bitsPerNode);
    return blocks;
  }

  void readBodies(std::span<const Block> blocks) {
    uint64_t skipped = 0;
    for (const Block& block : blocks) {
      index_.metadataNumberings.push_back(numbering_ = {index_.metadata.end(), skipped});
      if (!block) continue;
      const MetadataTable table(
          index_.stream, block, &index_.metadata,
          [&](const MetadataTable& partial, Record& record) { decode(partial, partial.end(), record); });
      skipped += table.end() - index_.metadata.end();
    }
  }

  uint64_t number(size_t i) const { return i < operands_.size() ? operands_[i] : 0; }
  bool bit(size_t i, unsigned position = 0) const { return (number(i) >> position & 1) != 0; }
  MetadataId node(size_t i) const { return numbering_.idOf(number(i) - 1); }
  std::string_view string(size_t i) {
    const std::string_view text = table_->string(number(i) - 1).value_or("");
    budget_.spend(text.size(), location_);
    return text;
  }
  // From LLVM 21 on, a size or an offset is a constant.
  uint64_t amount(size_t i, bool isNode) const {
    return isNode ? static_cast<uint64_t>(out_.integerOf(node(i)).value_or(0)) : number(i);
  }

  void decode(const MetadataTable& table, uint64_t own, Record& record) {
    const MetadataId id = numbering_.idOf(own);
    if (!id) return;
    table_ = &table;
    location_ = record.location();
    operands_ = record.takeRest();
    switch (const auto code = record.code<MetadataCode>()) {
      case MetadataCode::Value: return decodeValue(id);
      case MetadataCode::Node:
      case MetadataCode::DistinctNode:
        elements_.clear();
        for (size_t i = 0; i < operands_.size(); i++) elements_.push_back(node(i));
        return out_.addList(id, elements_);
      case MetadataCode::Expression:
        return out_.addExpression(id, operands_.subspan(operands_.empty() ? 0 : 1));
      default: return out_.add(id, fieldsOf(code));
    }
  }

  void decodeValue(MetadataId id) {
    const uint64_t value = number(1);
    if (value >= UINT32_MAX) return;
    out_.addValue(id, static_cast<uint32_t>(value));
    if (!index_.constants.has(value)) return;
    const ConstantTable::Entry& entry = index_.constants[value];
    const IrType* const type = entry.isNumber() ? index_.types.find(entry.type) : nullptr;
    if (type == nullptr || !type->isScalar() || type->isLong()) return;
    constants_.setUser(location_);
    out_.addConstant(id, constants_.readScalar(value, type));
  }

  // The words leave out high zeros.
  Bits128 enumerator(bool isUnsigned) const {
    Operands words(operands_.subspan(std::min<size_t>(3, operands_.size())), location_);
    Bits128 value = 0;
    for (const unsigned shift : {0, 64})
      value |= Bits128{words.atEnd() ? 0 : static_cast<uint64_t>(words.takeSigned())} << shift;
    const uint64_t bits = number(1);
    const bool isNegative = !isUnsigned && bits - 1 < 127 && (value >> (bits - 1) & 1) != 0;
    return isNegative ? value | ~Bits128{0} << bits : value;
  }

  // What derived and composite types have alike.
  DebugFields typeFields(Kind kind, bool hasNodesForAmounts) {
    return {.kind = kind,
            .tag = number(1),
            .flags = number(10),
            .line = number(4),
            .size = amount(7, hasNodesForAmounts),
            .offset = amount(9, hasNodesForAmounts),
            .alignment = number(8),
            .name = string(2),
            .scope = node(5),
            .file = node(3),
            .type = node(6)};
  }

  // The first operand says whether the node is distinct, and which layout it has.
  DebugFields fieldsOf(MetadataCode code) {
    using enum MetadataCode;
    // clang-format off
    switch (code) {
      case Location:
        return {.kind = Kind::Location, .line = number(1), .column = number(2),
                .scope = numbering_.idOf(number(3)), .inlinedAt = node(4)};
      case File: return {.kind = Kind::File, .name = string(1), .text = string(2)};
      case CompileUnit:
        return {.kind = Kind::CompileUnit, .encoding = number(1), .index = number(8), .name = string(3),
                .file = node(2), .elements = node(12), .enums = node(9), .retainedTypes = node(10),
                .imports = node(13)};
      case BasicType:
        return {.kind = Kind::BasicType, .tag = number(1), .flags = number(6), .size = amount(3, bit(0, 1)),
                .alignment = number(4), .encoding = number(5), .name = string(2)};
      case DerivedType: {
        DebugFields fields = typeFields(Kind::DerivedType, bit(0, 1));
        fields.value = node(11);
        return fields;
      }
      case CompositeType: {
        DebugFields fields = typeFields(Kind::CompositeType, bit(0, 2));
        fields.elements = node(11);
        fields.holder = node(13);
        fields.templateParams = node(14);
        fields.discriminator = node(16);
        return fields;
      }
      case SubroutineType:
        return {.kind = Kind::SubroutineType, .flags = number(1), .encoding = number(3), .elements = node(2)};
      case Subrange: return {.kind = Kind::Subrange, .value = node(1), .lowerBound = node(2)};
      case Enumerator:
        return {.kind = Kind::Enumerator, .isUnsigned = bit(0, 1), .enumerator = enumerator(bit(0, 1)),
                .name = string(2)};
      case TemplateType:
        return {.kind = Kind::TemplateType, .isDefaulted = bit(3), .name = string(1), .type = node(2)};
      case TemplateValue:
        return {.kind = Kind::TemplateValue, .isDefaulted = bit(4), .tag = number(1), .name = string(2),
                .text = string(5), .type = node(3), .value = node(5)};
      case Subprogram:
        return {.kind = Kind::Subprogram, .flags = number(11), .subprogramFlags = number(9), .line = number(5),
                .index = number(10), .name = string(2), .linkageName = string(3), .scope = node(1),
                .file = node(4), .type = node(6), .elements = node(15), .templateParams = node(13),
                .declaration = node(14), .holder = node(8)};
      case LexicalBlock:
        return {.kind = Kind::LexicalBlock, .line = number(3), .scope = node(1), .file = node(2)};
      case LexicalBlockFile: return {.kind = Kind::LexicalBlockFile, .scope = node(1), .file = node(2)};
      case Namespace:
        return {.kind = Kind::Namespace, .flags = bit(0, 1) ? DebugFields::ExportSymbols : 0U,
                .name = string(2), .scope = node(1)};
      case Module:
        return {.kind = Kind::Module, .line = number(7), .name = string(3), .scope = node(2), .file = node(1)};
      case GlobalVariable:
        return {.kind = Kind::GlobalVariable,
                .subprogramFlags = (bit(7) ? DebugFields::LocalToUnit : 0U) | (bit(8) ? DebugFields::Definition : 0U),
                .line = number(5), .alignment = number(11), .name = string(2), .linkageName = string(3),
                .scope = node(1), .file = node(4), .type = node(6), .templateParams = node(10),
                .declaration = node(9)};
      case GlobalVariableExpression:
        return {.kind = Kind::GlobalVariableExpression, .type = node(1), .value = node(2)};
      case LocalVariable:
        return {.kind = Kind::LocalVariable, .flags = number(7), .line = number(4), .alignment = number(8),
                .index = number(6), .name = string(2), .scope = node(1), .file = node(3), .type = node(5)};
      case Label:
        return {.kind = Kind::Label, .line = number(4), .name = string(2), .scope = node(1), .file = node(3)};
      case ImportedEntity:
        return {.kind = Kind::ImportedEntity, .tag = number(1), .line = number(4), .name = string(5),
                .scope = node(2), .file = node(6), .type = node(3)};
      default: return {};
    }
    // clang-format on
  }

  const ModuleIndex& index_;
  DebugMetadata& out_;
  Budget budget_;
  BlockNumbers noBlocks_;
  ConstantDecoder constants_{index_, ConstantBuilder(index_.context), index_.constants, noBlocks_, budget_};
  MetadataNumbering numbering_;
  std::vector<MetadataId> elements_;
  // Of the record at hand.
  const MetadataTable* table_ = nullptr;
  std::span<const uint64_t> operands_;
  Location location_;
};

}  // namespace

std::unique_ptr<SourceMap> ModuleIndex::readSourceMap() const {
  auto map = std::make_unique<DebugMetadata>();
  if (!MetadataDecoder(*this, *map).run()) return nullptr;
  debugMetadata = map.get();
  return map;
}

}  // namespace usm::llvm::bitcode
