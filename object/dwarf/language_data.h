#pragma once

#include <string>

#include "engine/code/exception_table.h"
#include "object/object_file.h"

// A function's language-specific data area, which its personality reads. It has these parts, in order:
//   a header;
//   for each range of calls: its start, its length, its pad or 0, and its action;
//   the actions;
//   for each type, from the last to the first: 0, or the 32-bit distance to a word that holds its address;
//   the filters.
namespace usm::dwarf {

// The parts that hold no place in the code and no address.
class LanguageData {
 public:
  explicit LanguageData(const ExceptionTable& table);

  // The first three fields of a range have the encoding.
  std::string header(uint8_t rangeEncoding, size_t sizeOfRanges) const;
  // The fourth.
  std::string actionOf(const ExceptionTable::Range& range) const;

  std::string actions;
  std::string filters;

 private:
  size_t typeCount_;
  std::vector<uint32_t> actionOffsets_;
};

// Gives its place.
PoolId addLanguageData(ObjectFile& object, SymbolId function, const ExceptionTable& table);

}  // namespace usm::dwarf
