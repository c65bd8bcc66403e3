#include "tests/differential/vector_values.h"

#include <algorithm>

#include "tests/differential/evaluator.h"

namespace usm::test::model {
namespace {

using Lanes = std::vector<Value>;
using BitString = std::vector<bool>;

BitString bitStringOf(const Lanes& lanes) {
  BitString bits;
  for (const Value lane : lanes) {
    for (unsigned bit = 0; bit < lane.type.bits; bit++) bits.push_back((lane.number >> bit & 1) != 0);
  }
  return bits;
}

Lanes lanesIn(const BitString& bits, Scalar type) {
  Lanes lanes(std::max(type.lanes, 1U), constant(type.lane(), 0));
  for (size_t i = 0; i < lanes.size() * type.bits; i++)
    lanes[i / type.bits].number |= uint64_t{bits.at(i)} << i % type.bits;
  return lanes;
}

Lanes read(const std::string& memory, uint64_t address, Scalar type) {
  Lanes bytes;
  for (unsigned i = 0; i < type.bytes(); i++)
    bytes.push_back(constant(i8, static_cast<uint8_t>(memory.at(address + i))));
  return lanesIn(bitStringOf(bytes), type);
}

void write(std::string& memory, uint64_t address, const Lanes& lanes) {
  BitString bits = bitStringOf(lanes);
  bits.resize((bits.size() + 7) / 8 * 8);
  for (const Value byte : lanesIn(bits, i8.times(bits.size() / 8)))
    memory.at(address++) = static_cast<char>(byte.number);
}

Value reduce(const std::string& step, Lanes lanes) {
  while (lanes.size() > 1) {
    const size_t half = std::bit_floor(lanes.size() - 1);
    for (size_t i = half; i < lanes.size(); i++)
      lanes[i - half] = calculate(step, lanes[0].type, {lanes[i - half], lanes[i]}).value();
    lanes.resize(half);
  }
  return lanes[0];
}

Value laneOfResult(const std::string& opcode, Scalar lane, const std::vector<Lanes>& in, size_t i) {
  const size_t count = in[0].size();
  if (opcode == "splat") return in[0][0];
  if (opcode == "vector") return in[i][0];
  if (opcode == "insert") return in[2][0].number % count == i ? in[1][0] : in[0][i];
  if (opcode == "swizzle") return in[1][i].number < count ? in[0][in[1][i].number] : constant(lane, 0);
  if (opcode == "shuffle") return in.at(in[2 + i][0].number / count)[in[2 + i][0].number % count];
  Lanes operands;
  for (const Lanes& each : in) operands.push_back(each[each.size() == 1 ? 0 : i]);
  const Value result = calculate(opcode == "blend" ? "select" : opcode, lane, operands).value();
  return isComparison(opcode) ? constant(lane, -result.number) : result;
}

}  // namespace

bool VectorValues::handles(const Statement& statement) {
  const auto isVector = [](Value value) { return value.type.isVector(); };
  return std::ranges::any_of(statement.targets, isVector) ||
         std::ranges::any_of(statement.operands, isVector);
}

Lanes VectorValues::compute(const std::string& opcode, Scalar type, const std::vector<Lanes>& in) const {
  if (opcode == "bitcast") return lanesIn(bitStringOf(in[0]), type);
  if (opcode == "extract") return {in[0][in[1][0].number % in[0].size()]};
  if (opcode.starts_with("reduce.")) return {reduce(opcode.substr(opcode.find('.') + 1), in[0])};
  if (opcode == "signbits") {
    BitString signs(type.bits);
    for (size_t i = 0; i < in[0].size(); i++) signs.at(i) = signedOf(in[0][i]) < 0;
    return lanesIn(signs, type);
  }
  Lanes lanes;
  for (size_t i = 0; i < type.lanes; i++) lanes.push_back(laneOfResult(opcode, type.lane(), in, i));
  return lanes;
}

Lanes VectorValues::access(const Statement& statement, const std::vector<Lanes>& in,
                           std::string& memory) const {
  const std::string& opcode = statement.opcode;
  if (opcode.starts_with("load")) return read(memory, in[0][0].number, statement.targets[0].type);
  if (opcode.starts_with("store")) return write(memory, in[0][0].number, in[1]), Lanes();
  const bool loads = !statement.targets.empty();
  Lanes data = in[loads ? 2 : 1];
  for (size_t i = 0; i < data.size(); i++) {
    if (in[loads ? 1 : 2][i].number == 0) continue;
    const uint64_t address =
        opcode.starts_with("masked") ? in[0][0].number + i * data[i].type.bytes() : in[0][i].number;
    loads ? void(data[i] = read(memory, address, data[i].type)[0]) : write(memory, address, {data[i]});
  }
  return data;
}

std::vector<Value> VectorValues::execute(const Statement& statement, const std::vector<Value>& operands,
                                         std::string& memory) {
  const std::string& opcode = statement.opcode;
  std::vector<Lanes> in;
  for (const Value operand : operands) in.push_back(lanesOf(operand));
  const bool accesses =
      statement.targets.empty() || opcode.find("load") != std::string::npos || opcode == "gather";
  Lanes lanes = accesses ? access(statement, in, memory) : compute(opcode, statement.targets[0].type, in);
  if (statement.targets.empty()) return {};
  if (!statement.targets[0].type.isVector()) return lanes;
  table_.push_back(std::move(lanes));
  return {{Value::Kind::Constant, statement.targets[0].type, table_.size() - 1}};
}

}  // namespace usm::test::model
