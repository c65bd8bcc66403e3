#include "tests/matrix/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/matrix/values.h"

namespace usm::test::matrix {
namespace {

using namespace portable;

constexpr size_t mostLanesWhenQuick = 96;
constexpr size_t mostDifferencesShown = 12;

// The bytes of so many rows of an operand. A mask's are packed, and some of them are nearly all ones or
// zeros.
std::string tableOf(Type type, const std::vector<Bytes>& lanes, size_t rows, Random& random) {
  std::string table;
  const unsigned count = laneCountOf(type);
  for (size_t row = 0; row < rows; row++) {
    if (!isMask(type)) {
      for (size_t i = 0; i < count; i++) table += lanes[(row * count + i) % lanes.size()];
      continue;
    }
    std::string bits(accessedBytesOf(type), '\0');
    for (size_t i = 0; i < 8 * bits.size(); i++) {
      const bool isSet = i < count ? lanes[(row * count + i) % lanes.size()][0] != 0 : random.oneIn(2);
      bits[i / 8] |= static_cast<char>((isSet ? 1 : 0) << i % 8);
    }
    table += bits;
  }
  return table;
}

// So that `all` and `any` have both outcomes, however many lanes there are.
std::vector<Bytes> evenedMasks(unsigned count, size_t rows, Random& random) {
  std::vector<Bytes> lanes;
  for (size_t row = 0; row < rows; row++) {
    const unsigned odd = row % 4 < 2 ? count : random.below(count);
    for (unsigned i = 0; i < count; i++)
      lanes.emplace_back(1, static_cast<char>((row % 2 == 0) != (i == odd) ? 1 : 0));
  }
  return lanes;
}

bool movesBitsOnly(Opcode opcode) {
  return !isReduction(opcode) &&
         (!isArithmetic(opcode) || isAnyOf(opcode, Bitcast, Select, Neg, FAbs, CopySign));
}

// Which NaN is unspecified, and so is which zero `min` or `max` gives.
bool isAsGood(const Case& test, std::string_view expected, std::string_view actual) {
  const Type lane = laneTypeOf(test.result);
  if (expected == actual || movesBitsOnly(test.opcode) || (!isFloat(lane) && test.opcode != ToHalf))
    return expected == actual;
  const uint64_t infinity = lane == Type::F64   ? 0x7FF0'0000'0000'0000
                            : lane == Type::F32 ? 0x7F80'0000
                                                : 0x7C00;
  const auto sizeOf = [&](std::string_view bytes) {
    int64_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    return zeroExtend(bits, bitsOf(lane) - 1);
  };
  if (sizeOf(expected) > infinity) return sizeOf(actual) > infinity;
  return isAnyOf(test.opcode, Min, Max, ReduceMin, ReduceMax) && sizeOf(expected) == 0 && sizeOf(actual) == 0;
}

std::string hexOf(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text.insert(0, fmt::format("{:02x}", static_cast<uint8_t>(byte)));
  return text;
}

}  // namespace

MatrixProgram::MatrixProgram(const std::vector<Opcode>& opcodes, bool isWhole) : isWhole_(isWhole) {
  for (const Opcode opcode : opcodes) {
    for (unsigned round = 0; round < seedCount(1); round++) {
      for (const Case& test : casesOf(opcode, isWhole, random_)) {
        add(test, Form::Registers);
        if (test.operands.size() == 1 || isWide(test.operands.back())) continue;
        if (isWhole || random_.oneIn(3)) add(test, Form::Constant);
        if (isVector(test.operands.back()) && (isWhole || random_.oneIn(3))) add(test, Form::Splat);
      }
    }
  }
}

// A mask comes from memory, or from a comparison of lanes of some width.
std::string MatrixProgram::loadOperand(const std::string& name, Type type, const std::string& table,
                                       size_t rows) {
  const size_t size = table.size() / rows;
  text_ += fmt::format("local const @table{} {{", tableCount_);
  for (size_t i = 0; i < table.size(); i += 8) text_ += " $64 " + literalOf(Type::I64, table.substr(i, 8));
  text_ += " }\n";
  const std::string place = fmt::format("$64 %o{0} = mul %row $64 #{1}\n$64 %p{0} = add @table{2} %o{0}\n",
                                        name, size, tableCount_++);
  if (!isMask(type) || random_.oneIn(3))
    return place + fmt::format("{0} %{1} = load %p{1}\n", nameOf(type), name);
  return place + fmt::format(
                     "{0} %m{2} = load %p{2}\n{1} %z{2} = zext %m{2}\n{1} %h{2} = hide %z{2}\n{0} %{2} = gt "
                     "%h{2} {1} #0\n",
                     nameOf(type), nameOf(withLanesOf(type, integerType(8U << random_.below(4)))), name);
}

void MatrixProgram::add(const Case& test, Form form) {
  std::vector<std::vector<Bytes>> columns =
      lanesOfOperands(test, isWhole_ ? SIZE_MAX : mostLanesWhenQuick, random_);
  const unsigned count = laneCountOf(test.operands[0]);
  const size_t rows = std::max<size_t>(8, (columns[0].size() + count - 1) / count);
  if (isReduction(test.opcode) && isMask(test.operands[0])) columns[0] = evenedMasks(count, rows, random_);
  const bool mayBeFirst = isArithmetic(test.opcode) && !isDivision(test.opcode) &&
                          !isWide(test.operands[0]) && (form != Form::Splat || isVector(test.operands[0]));
  const size_t special = mayBeFirst && random_.oneIn(4) ? 0 : columns.size() - 1;
  std::string name =
      fmt::format("f{}.{}.{}", routines_.size(), nameOf(test.opcode), nameOf(test.result).substr(1));
  std::string code;
  std::string operands;
  for (size_t i = 0; i < columns.size(); i++) {
    const Type type = test.operands[i];
    const Type lane = laneTypeOf(type);
    const std::string reg(1, static_cast<char>('a' + i));
    operands += " %" + reg;
    name += "." + nameOf(type).substr(1);
    if (form == Form::Registers || i != special) {
      code += loadOperand(reg, type, tableOf(type, columns[i], rows, random_), rows);
      continue;
    }
    std::erase_if(columns[i], [&](const Bytes& value) { return !suitsAnyFirstOperand(test, value); });
    if (columns[i].empty()) return;
    name += form == Form::Constant ? "constant" : "splat";
    if (form == Form::Splat && random_.oneIn(3)) {
      code += loadOperand("s", lane, tableOf(lane, columns[i], rows, random_), rows);
      code += fmt::format("{} %{} = splat %s\n", nameOf(type), reg);
      continue;
    }
    const unsigned literals = form == Form::Constant ? laneCountOf(type) : 1;
    code += fmt::format("{} %{} = {}", nameOf(type), reg,
                        !isVector(type)          ? "mov"
                        : form == Form::Constant ? "vector"
                                                 : "splat");
    for (unsigned j = 0; j < literals; j++)
      code += fmt::format(" {} {}", nameOf(lane), literalOf(lane, random_.pick(columns[i])));
    code += "\n";
  }
  code += test.code.empty() ? fmt::format("%r = {}{}", nameOf(test.opcode), operands) : test.code;
  code += fmt::format("\nstore %out {} %r\n", nameOf(test.result));
  const size_t stride = accessedBytesOf(test.result) + 1;
  text_ += fmt::format(
      "func @{} $64 %out {{\n$64 %row = $64 #0\n.next\n{}%out = add %out $64 #{}\n%row = add %row $64 #1\n"
      "$1 %more = ult %row $64 #{}\njnz %more .next\nret\n}}\n",
      name, code, stride, rows);
  routines_.push_back({test, name, rows, stride});
}

std::string MatrixProgram::text() const {
  size_t size = 0;
  std::string calls;
  for (const Routine& routine : routines_) {
    calls += fmt::format("call @{} @results +{}\n", routine.name, size);
    size += routine.rows * routine.stride;
  }
  return fmt::format(
      "{0}var @results $8 ^{1}\nextern @memset\nextern @write\nfunc $32 @main {{\ncall @memset @results $32 "
      "#165 $64 #{1}\n"
      "{2}call @write $32 #1 @results $64 #{1}\nret $32 #0\n}}\n",
      text_, size, calls);
}

std::string MatrixProgram::differences(const std::string& expected, const std::string& actual) const {
  if (actual.size() != expected.size())
    return fmt::format("{} bytes were written, not {}", actual.size(), expected.size());
  std::string found;
  size_t shown = 0;
  size_t start = 0;
  for (const Routine& routine : routines_) {
    const size_t laneSize = bytesOf(laneTypeOf(routine.test.result));
    const size_t size = routine.rows * routine.stride;
    for (size_t at = 0; at < size && shown < mostDifferencesShown;) {
      const bool isGap = at % routine.stride == routine.stride - 1;
      const std::string_view wanted = std::string_view(expected).substr(start + at, isGap ? 1 : laneSize);
      const std::string_view got = std::string_view(actual).substr(start + at, wanted.size());
      if (isGap ? wanted != got : !isAsGood(routine.test, wanted, got)) {
        found += fmt::format("@{}, row {}, byte {}: 0x{}, not 0x{}\n", routine.name, at / routine.stride,
                             at % routine.stride, hexOf(got), hexOf(wanted));
        shown++;
        break;
      }
      at += wanted.size();
    }
    start += size;
  }
  return found;
}

}  // namespace usm::test::matrix
