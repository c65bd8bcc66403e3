// DWARF 5, section 6.2. Each function is a sequence of its own, since functions may lie in any section.
#include "object/dwarf/line_table.h"

#include <map>

#include "object/dwarf/constants.h"
#include "object/dwarf/dwarf_bytes.h"

namespace usm {
namespace {

using namespace dwarf;

enum LineOperation : uint8_t {
  Extended,
  AdvancePc = 2,
  AdvanceLine,
  SetFile,
  SetColumn,
  NegateStatement,
  AddConstantToPc = 8,
  SetPrologueEnd = 10,
  FirstSpecial = 13,
};
enum ExtendedOperation : uint8_t { EndSequence = 1, SetAddress };
enum FileContent : char { Path = 1, DirectoryIndex };

// A special operation adds a row, with a step of the line in this range and a small one of the address.
constexpr int lowestLineStep = -5;
constexpr int lineSteps = 14;
constexpr uint32_t constantAddressStep = (UINT8_MAX - FirstSpecial) / lineSteps;

// The first directory is that of the compilation. The others only keep the table short.
void putFiles(std::string& bytes, const SourceMap& map) {
  std::string directories;
  std::string files;
  std::map<std::string_view, size_t> numbers;
  putString(directories, map.directory);
  for (std::string_view path : map.files) {
    const size_t slash = path.rfind('/');
    size_t number = 0;
    if (slash != path.npos && slash != 0 && slash + 1 != path.size()) {
      const auto [known, isNew] = numbers.try_emplace(path.substr(0, slash), numbers.size() + 1);
      if (isNew) putString(directories, known->first);
      number = known->second;
      path.remove_prefix(slash + 1);
    }
    putString(files, path);
    putUnsigned(files, number);
  }

  bytes += {1, Path, static_cast<char>(Form::String)};
  putUnsigned(bytes, numbers.size() + 1);
  bytes += directories;
  bytes += {2, Path, static_cast<char>(Form::String), DirectoryIndex, static_cast<char>(Form::Unsigned)};
  putUnsigned(bytes, map.files.size());
  bytes += files;
}

void putHeader(std::string& bytes, const SourceMap& map) {
  bytes += {version, 0, addressSize, 0};  // no segments
  const size_t start = openLength(bytes);
  // Instructions have at least one byte and one operation, and rows start as statements.
  bytes += {1, 1, 1, static_cast<char>(lowestLineStep), lineSteps, FirstSpecial};
  bytes += {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};  // the operands of each standard operation
  putFiles(bytes, map);
  closeLength(bytes, start);
}

void put(std::string& bytes, LineOperation operation, uint64_t operand) {
  putByte(bytes, operation);
  putUnsigned(bytes, operand);
}

void putRow(std::string& bytes, const LineRow& last, const LineRow& row) {
  if (row.place.file != last.place.file) put(bytes, SetFile, row.place.file);
  if (row.place.column != last.place.column) put(bytes, SetColumn, row.place.column);
  if (row.isStatement != last.isStatement) putByte(bytes, NegateStatement);
  if (row.endsPrologue) putByte(bytes, SetPrologueEnd);
  int64_t lineStep = int64_t{row.place.line} - last.place.line;
  if (lineStep < lowestLineStep || lineStep >= lowestLineStep + lineSteps) {
    putByte(bytes, AdvanceLine);
    putSigned(bytes, std::exchange(lineStep, 0));
  }
  const auto special = static_cast<uint32_t>(FirstSpecial + lineStep - lowestLineStep);
  const uint32_t longestStep = (UINT8_MAX - special) / lineSteps;
  uint32_t addressStep = row.offset - last.offset;
  if (addressStep > longestStep + constantAddressStep) {
    put(bytes, AdvancePc, std::exchange(addressStep, 0));
  } else if (addressStep > longestStep) {
    putByte(bytes, AddConstantToPc);
    addressStep -= constantAddressStep;
  }
  putByte(bytes, special + lineSteps * addressStep);
}

}  // namespace

void addLineTable(ObjectFile& object, std::span<const DescribedFunction> functions) {
  ObjectFile::Table& table = object.tables[ObjectFile::LineTable];
  std::string& bytes = table.bytes;
  const size_t start = openLength(bytes);
  putHeader(bytes, *object.module.sourceMap);
  for (const DescribedFunction& function : functions) {
    if (function.lines.empty() || function.lines[0].offset == function.end) continue;
    bytes += {Extended, 1 + addressSize, SetAddress};
    ObjectFile::putAddress(table, fixup::Address64, function.symbol, 0);
    LineRow last{.place = {.file = 1, .line = 1}};
    for (const LineRow& row : function.lines) {
      if (row.offset == function.end) break;  // it would seem to describe the next function
      putRow(bytes, std::exchange(last, row), row);
    }
    put(bytes, AdvancePc, function.end - last.offset);
    bytes += {Extended, 1, EndSequence};
  }
  closeLength(bytes, start);
}

}  // namespace usm
