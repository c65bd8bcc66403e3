#include "formats/usm/vector_literals.h"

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

}  // namespace usm::text
