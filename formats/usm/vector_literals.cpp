#include "formats/usm/vector_literals.h"

#include <cstring>

#include "formats/usm/literals.h"

namespace usm::text {

std::vector<int64_t> readLanes(Lexer& lexer, Type vector) {
  const Location location = lexer.location();
  const auto readLane = [&] {
    return portableValue(lexer.expect(Token::Number, "a number"), laneTypeOf(vector));
  };
  std::vector<int64_t> lanes;
  if (!lexer.accept(Token::OpenBrace)) {
    lanes.assign(laneCountOf(vector), readLane());
    return lanes;
  }
  for (lexer.skipNewlines(); !lexer.accept(Token::CloseBrace); lexer.skipNewlines())
    lanes.push_back(readLane());
  if (lanes.size() != laneCountOf(vector))
    fail(location, "the vector has {} lanes, not {}", laneCountOf(vector), lanes.size());
  return lanes;
}

Operand readVectorConstant(Lexer& lexer, Type vector, Function& function) {
  if (isMask(vector) || accessedBytesOf(vector) > Function::constantLimit)
    fail(lexer.location(), "a constant in memory has lanes of whole bytes, and at most {} bytes",
         Function::constantLimit);
  std::string bytes;
  for (unsigned i = 0; i < laneCountOf(vector); i++) {
    const int64_t lane =
        portableValue(lexer.expect(Token::Number, "a number for each lane"), laneTypeOf(vector));
    bytes.append(reinterpret_cast<const char*>(&lane), laneBitsOf(vector) / 8);
  }
  return function.addConstant(vector, bytes);
}

void printVectorConstant(const Function& function, const Operand& constant, std::string& output) {
  const std::string_view bytes = function.bytesOfConstant(constant);
  const Type lane = laneTypeOf(constant.type);
  for (size_t at = 0; at < bytes.size(); at += bytesOf(lane)) {
    int64_t value = 0;
    std::memcpy(&value, &bytes[at], bytesOf(lane));
    printValue(Operand::constant(lane, value).value, lane, output += ' ');
  }
}

}  // namespace usm::text
