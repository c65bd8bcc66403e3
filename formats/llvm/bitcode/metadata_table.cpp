#include "formats/llvm/bitcode/metadata_table.h"

namespace usm::llvm::bitcode {

MetadataTable::MetadataTable(const Stream& stream, const Block& block, const MetadataTable* outer,
                             const Visitor& visit)
    : outer_(outer), first_(outer != nullptr ? outer->end() : 0), cursor_(stream, block) {
  if (!block) return;
  Record record;
  while (cursor_.nextRecord(record)) {
    switch (const auto code = record.code<MetadataCode>()) {
      case MetadataCode::Strings: readStrings(stream, record); break;
      case MetadataCode::IndexOffset: readIndex(record); break;
      case MetadataCode::Name: lists.push_back({record.takeText(), record.location()}); break;
      case MetadataCode::NamedList: {
        if (lists.empty()) failMalformed(record.location(), "a list of metadata has no name");
        const std::span<const uint64_t> nodes = record.takeRest();
        lists.back().nodes.assign(nodes.begin(), nodes.end());
        break;
      }
      case MetadataCode::GlobalAttachment:
        for (const uint64_t global = record.take(); !record.atEnd();) {
          const std::span<const uint64_t> pair = record.take(2);
          attachments.push_back({global, pair[0], pair[1]});
        }
        break;
      default:
        if (code < MetadataCode::Value || code > MetadataCode::Last || code == MetadataCode::Kind ||
            code == MetadataCode::Index)
          stream.failUnknown(record.location(), "the metadata", record.code<uint32_t>());
        if (visit) visit(*this, record);
        positions_.push_back(record.position());
    }
  }
}

void MetadataTable::readStrings(const Stream& stream, Record& record) {
  const uint64_t count = record.take();
  const uint64_t start = record.take();
  std::string_view blob = record.takeBlob();
  if (end() != first_ || blob.empty() || start > blob.size())
    failMalformed(record.location(), "the strings of the metadata are out of place");
  const std::vector<uint32_t> lengths = Cursor::readLengths(stream, blob.substr(0, start), count);
  blob.remove_prefix(start);
  strings_.reserve(lengths.size());
  for (const uint32_t length : lengths) {
    if (length > blob.size()) failMalformed(record.location(), "a string of the metadata is cut short");
    strings_.push_back(blob.substr(0, length));
    blob.remove_prefix(length);
  }
}

// It follows the nodes, so none of those has to be read.
void MetadataTable::readIndex(Record& record) {
  const std::span<const uint64_t> halves = record.take(2);
  uint64_t position = cursor_.position();
  cursor_.jumpTo(position + (halves[0] | halves[1] << 32));
  if (!cursor_.nextRecord(record) || record.code<MetadataCode>() != MetadataCode::Index)
    failMalformed(record.location(), "the index of the metadata is missing");
  for (const uint64_t distance : record.takeRest()) positions_.push_back(position += distance);
}

std::optional<std::string_view> MetadataTable::string(uint64_t number) const {
  if (number < first_) return outer_->string(number);
  return number < firstNode() ? std::optional(strings_[number - first_]) : std::nullopt;
}

bool MetadataTable::readNode(uint64_t number, Record& record, Budget& budget) const {
  if (number < first_) return outer_->readNode(number, record, budget);
  if (number < firstNode() || number >= end()) return false;
  cursor_.readAt(positions_[number - firstNode()], record);
  budget.spend(record.left(), record.location());
  return true;
}

}  // namespace usm::llvm::bitcode
