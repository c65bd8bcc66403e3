// The Itanium C++ ABI leaves this format to each personality. All that are in use read GCC's, which follows
// HP's "Exception Handling Tables".
#include "object/dwarf/language_data.h"

#include "object/dwarf/dwarf_bytes.h"

namespace usm::dwarf {
namespace {

constexpr size_t typeSize = 4;

}  // namespace

LanguageData::LanguageData(const ExceptionTable& table) : typeCount_(table.types.size()) {
  std::vector<int64_t> filterOffsets;
  for (const std::vector<uint32_t>& filter : table.filters) {
    filterOffsets.push_back(std::ssize(filters));
    for (const uint32_t selector : filter) putUnsigned(filters, selector);
    putByte(filters, 0);
  }
  for (const auto [selector, next] : table.actions) {
    actionOffsets_.push_back(static_cast<uint32_t>(actions.size()));
    putSigned(actions, selector >= 0 ? selector : -1 - filterOffsets[static_cast<size_t>(-1 - selector)]);
    // The distance counts from its own field.
    putSigned(actions, next == 0 ? 0 : int64_t{actionOffsets_[next - 1]} - std::ssize(actions));
  }
}

std::string LanguageData::actionOf(const ExceptionTable::Range& range) const {
  std::string bytes;
  putUnsigned(bytes, range.action == 0 ? 0 : actionOffsets_[range.action - 1] + 1);
  return bytes;
}

std::string LanguageData::header(uint8_t rangeEncoding, size_t sizeOfRanges) const {
  std::string ofRanges;
  putByte(ofRanges, rangeEncoding);
  putUnsigned(ofRanges, sizeOfRanges);
  std::string bytes;
  putByte(bytes, encoding::Omitted);  // so pads count from the function's start
  const bool hasTypes = typeCount_ != 0 || !filters.empty();
  putByte(bytes, hasTypes ? encoding::IndirectDistance32 : encoding::Omitted);
  // The distance to the end of the types, where the filters start.
  if (hasTypes) putUnsigned(bytes, ofRanges.size() + sizeOfRanges + actions.size() + typeSize * typeCount_);
  return bytes + ofRanges;
}

PoolId addLanguageData(ObjectFile& object, SymbolId function, const ExceptionTable& table) {
  const LanguageData data(table);
  std::string ranges;
  for (size_t i = 0; i < table.ranges.size(); i++) {
    const ExceptionTable::Range& range = table.ranges[i];
    putUnsigned(ranges, range.start);
    putUnsigned(ranges, table.endOf(i) - range.start);
    putUnsigned(ranges, range.pad == ExceptionTable::noPad ? 0 : range.pad);
    ranges += data.actionOf(range);
  }
  const SectionId section = object.sectionBeside(SectionKind::ExceptionTables, function);
  const uint64_t start = object.contents[section].bytes.size();
  std::string bytes = data.header(encoding::Unsigned, ranges.size()) + ranges + data.actions;
  for (auto type = table.types.rbegin(); type != table.types.rend(); ++type) {
    if (type->symbol) {
      const PoolId word = object.addressIn(object.sectionBeside(SectionKind::Addresses, function),
                                           type->symbol, type->offset);
      object.contents[section].fixups.push_back(
          {start + bytes.size(), fixup::Offset32, Fixup::To::Pool, word.index});
    }
    putInteger(bytes, 0, typeSize);
  }
  object.contents[section].bytes.append(bytes += data.filters);
  return object.pool.push({section, start});
}

}  // namespace usm::dwarf
