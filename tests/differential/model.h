#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/random.h"

// Portable programs as the tests see them. Nothing here uses the compiler's own types, reader or
// arithmetic, so that one mistake cannot be made on both sides.
namespace usm::test::model {

// With `lanes`, a vector of such scalars, which is always in a register.
struct Scalar {
  unsigned bits = 64;
  bool isFloat = false;
  unsigned lanes = 0;

  bool isVector() const { return lanes != 0; }
  Scalar lane() const { return {bits, isFloat}; }
  Scalar times(unsigned count) const { return {bits, isFloat, count}; }
  uint64_t mask() const { return bits >= 64 ? ~uint64_t{0} : ~uint64_t{0} >> (64 - bits); }
  unsigned bytes() const { return isVector() ? (bits * lanes + 7) / 8 : std::bit_ceil((bits + 7) / 8); }
  // A value of such a type is always in a register.
  bool isWide() const { return bits > 64; }
  unsigned words() const { return (bits + 63) / 64; }
  friend bool operator==(Scalar, Scalar) = default;
};
constexpr Scalar i1{1}, i8{8}, i16{16}, i32{32}, i64{64}, f32{32, true}, f64{64, true};

// The one global variable.
constexpr unsigned memorySize = 256;

struct Value {
  enum class Kind { Register, Constant, Memory, Routine };
  Kind kind = Kind::Constant;
  Scalar type;
  uint64_t number = 0;  // an index, or a constant's bits, zero-extended
};
inline Value constant(Scalar type, uint64_t bits) {
  return {Value::Kind::Constant, type, bits & type.mask()};
}
Value floatConstant(Scalar type, double value);
constexpr Value memoryAddress{Value::Kind::Memory, i64};

// Exceptions have one of a few types, and hold a number. A clause of a landing pad is a type, or one of the
// two numbers that follow those.
constexpr uint64_t exceptionTypeCount = 3;
constexpr uint64_t catchAll = exceptionTypeCount;
constexpr uint64_t cleanup = catchAll + 1;

// A phi has a label for each operand. A switch's first operand and label are its value and default.
// `throw` takes a type and the number, and does nothing if there is no such type. Like `call`, it is an
// invoke if it has labels. `catch` ends an exception, and gives its number.
struct Statement {
  std::string opcode;
  std::vector<Value> targets;
  std::vector<Value> operands;
  std::vector<size_t> labels;
};

struct Routine {
  std::vector<Value> parameters;
  std::vector<Scalar> results;
  std::vector<std::vector<Statement>> blocks{1};
  size_t registerCount = 0;
};

// The last routine is main.
using Program = std::vector<Routine>;

std::string textOf(const Statement& statement);
std::string textOf(const Program& program);

// Appends to one block of a routine after another.
class Builder {
 public:
  Value newRegister(Scalar type) { return {Value::Kind::Register, type, routine.registerCount++}; }
  Value newParameter(Scalar type) { return routine.parameters.emplace_back(newRegister(type)); }
  size_t newBlock();

  void add(Statement statement) { routine.blocks[block].push_back(std::move(statement)); }
  Value compute(const std::string& opcode, Scalar type, std::vector<Value> operands);
  // Gives the value and the flag.
  std::pair<Value, Value> computeChecked(const std::string& opcode, Scalar flagType,
                                         std::vector<Value> operands);
  // Of any width, from its words, lowest first.
  Value integerOf(Scalar type, const std::vector<uint64_t>& words);
  // The same float, or zero for a NaN: the bits of a computed NaN are unspecified.
  Value withoutNan(Value value);
  // Prints all that is specified of the value.
  void show(Value value);
  // Prints whether the conditional jump is taken.
  void showJump(const std::string& opcode, Value condition);
  // Ends the routine and returns its address.
  Value finish(Program& program, std::vector<Value> results = {});

  Routine routine;
  size_t block = 0;
};

// Where the behaviour of an operation or of its encoding changes.
std::vector<Value> boundaryValues(Scalar type);
// The same for an integer of any width, as words.
std::vector<std::vector<uint64_t>> boundaryWords(Scalar type);

Program randomProgram(Random& random);

}  // namespace usm::test::model
