// DWARF 4, section 6.2. Each function is a sequence of its own, since functions may lie in any section.
#include "object/dwarf/line_table.h"

#include "object/dwarf/dwarf_bytes.h"

namespace usm {
namespace {

using namespace dwarf;

enum LineOperation : uint8_t { Extended, AdvancePc = 2, AdvanceLine, SetFile, SetColumn, FirstSpecial = 13 };
enum ExtendedOperation : uint8_t { EndSequence = 1, SetAddress };
// A special operation adds a row, with a step of the line in this range and a small one of the address.
constexpr int lowestLineStep = -5;
constexpr int lineSteps = 14;
constexpr uint32_t longestAddressStep = (256 - FirstSpecial) / lineSteps - 1;

void putHeader(std::string& bytes, const SourceMap& map) {
  putInteger(bytes, 4, 2);  // the version
  const size_t start = openLength(bytes);
  // Instructions have at least one byte and one operation, and each row is a statement.
  bytes += {1, 1, 1, static_cast<char>(lowestLineStep), lineSteps, FirstSpecial};
  bytes += {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};  // the operands of each standard operation
  putByte(bytes, 0);                              // no directories
  for (const std::string& file : map.files) {
    putString(bytes, file);
    bytes.append(3, '\0');  // its directory, time and size
  }
  putByte(bytes, 0);
  closeLength(bytes, start);
}

void put(std::string& bytes, LineOperation operation, uint32_t operand) {
  putByte(bytes, operation);
  putUnsigned(bytes, operand);
}

void putRow(std::string& bytes, const LineRow& last, const LineRow& row) {
  if (row.place.file != last.place.file) put(bytes, SetFile, row.place.file + 1);
  if (row.place.column != last.place.column) put(bytes, SetColumn, row.place.column);
  int64_t lineStep = int64_t{row.place.line} - last.place.line;
  if (lineStep < lowestLineStep || lineStep >= lowestLineStep + lineSteps) {
    putByte(bytes, AdvanceLine);
    putSigned(bytes, std::exchange(lineStep, 0));
  }
  uint32_t addressStep = row.offset - last.offset;
  if (addressStep > longestAddressStep) put(bytes, AdvancePc, std::exchange(addressStep, 0));
  putByte(bytes, FirstSpecial + static_cast<uint32_t>(lineStep - lowestLineStep) + lineSteps * addressStep);
}

}  // namespace

void addLineTable(ObjectFile& object, std::span<const DescribedFunction> functions) {
  ObjectFile::Table& table = object.tables[ObjectFile::LineTable];
  std::string& bytes = table.bytes;
  const size_t start = openLength(bytes);
  putHeader(bytes, *object.module.sourceMap);
  for (const DescribedFunction& function : functions) {
    if (function.lines.empty()) continue;
    bytes += {Extended, 9, SetAddress};
    ObjectFile::putAddress(table, fixup::Address64, function.symbol, 0);
    LineRow last{.place = {.line = 1}};
    for (const LineRow& note : function.lines) {
      putRow(bytes, last, note);
      last = note;
    }
    put(bytes, AdvancePc, function.end - last.offset);
    bytes += {Extended, 1, EndSequence};
  }
  closeLength(bytes, start);
}

}  // namespace usm
