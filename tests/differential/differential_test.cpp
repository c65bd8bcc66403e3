// Generated programs must print what the tests' own evaluator says.
#include "tests/differential/fixture.h"

namespace usm::test::model {
namespace {

DIFFERENTIAL_TEST(IntegerArithmetic, WrapsAtItsWidth, "add", "sub", "mul", "div", "udiv", "rem", "urem",
                  "and", "or", "xor", "mulh", "umulh") {
  for (const Scalar type : integers) trials_.addOperation(opcode_, type, {type, type});
  checkTrials();
}

DIFFERENTIAL_TEST(Shift, TakesItsCountModuloTheWidth, "shl", "shr", "sar", "rotl") {
  for (const Scalar type : integers) trials_.addOperation(opcode_, type, {type, type});
  for (const Scalar type : {i8, Scalar{12}, i32, i64}) {
    for (const Scalar count : {Scalar{3}, Scalar{40}}) trials_.addOperation(opcode_, type, {type, count});
  }
  checkTrials();
}

DIFFERENTIAL_TEST(FloatArithmetic, FollowsIeee, "add", "sub", "mul", "div") {
  for (const Scalar type : floats) trials_.addOperation(opcode_, type, {type, type});
  checkTrials();
}

DIFFERENTIAL_TEST(BitOperation, SeesOnlyTheBitsOfItsType, "bswap", "clz", "ctz", "popcount") {
  const unsigned step = opcode_ == "bswap" ? 8 : 1;
  for (unsigned bits = step; bits <= 64; bits += step) trials_.addOperation(opcode_, {bits}, {{bits}});
  checkTrials();
}

DIFFERENTIAL_TEST(FloatFunction, FollowsIeee, "fabs", "sqrt") {
  for (const Scalar type : floats) trials_.addOperation(opcode_, type, {type});
  checkTrials();
}

// Adding the negated product leaves just what a second rounding would lose.
DIFFERENTIAL_TEST(MultiplyAdd, RoundsOnce, "fma") {
  for (const Scalar type : floats) {
    Rows rows = boundaryRows({type, type});
    for (std::vector<Value>& row : rows)
      row.push_back(floatConstant(type, -floatOf(row[0]) * floatOf(row[1])));
    // As floats, the sum is just short of a tie, and a double would round it to that tie.
    rows.push_back({floatConstant(type, 0x1.000002p0), floatConstant(type, 0x1.fffffcp-25),
                    floatConstant(type, 0x1.000002p0)});
    trials_.add(rows, [&](Builder& builder, const std::vector<Value>& operands) {
      builder.show(builder.compute(opcode_, type, operands));
    });
  }
  checkTrials();
}

DIFFERENTIAL_TEST(Comparison, AgreesAsAValueAJumpAndASelect, "eq", "ne", "lt", "le", "gt", "ge", "ult", "ule",
                  "ugt", "uge", "ord", "unord") {
  for (const Scalar type : scalars) {
    if (opcode_.ends_with("ord") ? !type.isFloat : type.isFloat && opcode_.starts_with('u')) continue;
    trials_.add(boundaryRows({type, type}), [&](Builder& builder, const std::vector<Value>& operands) {
      builder.show(builder.compute(opcode_, type.isFloat ? i64 : type, operands));
      builder.showJump("jz", builder.compute(opcode_, i1, operands));
      builder.showJump("jnz", builder.compute(opcode_, i32, operands));
      const Value condition = builder.compute(opcode_, i8, operands);
      builder.show(builder.compute("select", type, {condition, operands[0], operands[1]}));
    });
  }
  checkTrials();
}

bool converts(const std::string& opcode, Scalar from, Scalar to) {
  if (opcode == "neg" || opcode == "mov") return from == to;
  if (opcode == "bitcast") return from.isFloat != to.isFloat && from.bits == to.bits;
  if (from.isFloat != opcode.starts_with('f')) return false;
  if (opcode.ends_with("ext")) return from.isFloat == to.isFloat && to.bits > from.bits;
  if (opcode.ends_with("trunc")) return from.isFloat == to.isFloat && to.bits < from.bits;
  return from.isFloat != to.isFloat;
}

DIFFERENTIAL_TEST(UnaryOperation, WorksBetweenAllTypes, "mov", "neg", "sext", "zext", "trunc", "fext",
                  "ftrunc", "stof", "utof", "ftos", "ftou", "bitcast") {
  std::vector<Scalar> types = integers;
  types.insert(types.end(), floats.begin(), floats.end());
  for (const Scalar from : types) {
    for (const Scalar to : types) {
      if (converts(opcode_, from, to)) trials_.addOperation(opcode_, to, {from});
    }
  }
  checkTrials();
}

DIFFERENTIAL_TEST(ConditionalJump, SeesOnlyTheBitsOfItsType, "jz", "jnz", "jp", "jnp", "jn", "jnn") {
  for (unsigned bits = 1; bits <= 64; bits++) {
    trials_.add(boundaryRows({{bits}}), [&](Builder& builder, const std::vector<Value>& operands) {
      builder.showJump(opcode_, operands[0]);
    });
  }
  checkTrials();
}

DIFFERENTIAL_TEST(Select, SeesOnlyTheBitsOfItsCondition, "select") {
  for (const Scalar conditionType : integers) {
    for (const Scalar type : scalars) {
      const std::vector<Value> values = boundaryValues(type);
      Rows rows;
      for (const Value condition : boundaryValues(conditionType))
        rows.push_back({condition, values[1], values[0]});
      trials_.add(rows, [&](Builder& builder, const std::vector<Value>& operands) {
        builder.show(builder.compute("select", type, operands));
      });
    }
  }
  checkTrials();
}

// Its cases start at `first` and wrap at the width; every fifth is left to the default.
void showSwitch(Builder& builder, Value value, uint64_t first, uint64_t stride) {
  const size_t join = builder.newBlock();
  Statement choice{"switch", {}, {value}, {builder.newBlock()}};
  for (uint64_t i = 0; i < 24 && i <= value.type.mask(); i++) {
    if (i % 5 == 4) continue;
    choice.operands.push_back(constant(value.type, first + i * stride));
    choice.labels.push_back(builder.newBlock());
  }
  builder.add(choice);
  for (const size_t label : choice.labels) {
    builder.block = label;
    builder.show(constant(i32, label));
    builder.add({"j", {}, {}, {join}});
  }
  builder.block = join;
}

DIFFERENTIAL_TEST(Switch, FindsEachCaseAndMissesItsNeighbours, "dense", "sparse") {
  const uint64_t stride = opcode_ == "dense" ? 1 : 0x0123'4567'89AB'CDEF;
  for (const Scalar type : integers) {
    for (const uint64_t first : {uint64_t{0}, uint64_t{100}, type.mask() - 9, type.mask() / 2 - 9}) {
      Rows rows = boundaryRows({type});
      for (uint64_t i = 0; i < 28; i++) rows.push_back({constant(type, first + (i - 2) * stride)});
      trials_.add(rows, [&](Builder& builder, const std::vector<Value>& operands) {
        showSwitch(builder, operands[0], first, stride);
      });
    }
  }
  checkTrials();
}

DIFFERENTIAL_TEST(Store, IsReadBackAndSparesItsNeighbours, "global", "slot") {
  for (const Scalar type : scalars) {
    trials_.add(boundaryRows({type}), [&](Builder& builder, const std::vector<Value>& operands) {
      const Value base = opcode_ == "global"
                             ? memoryAddress
                             : builder.compute("slot", i64, {constant(i64, 24), constant(i64, 8)});
      const auto at = [&](unsigned offset) {
        return builder.compute("add", i64, {base, constant(i64, offset)});
      };
      for (const unsigned offset : {0, 8, 16})
        builder.add({"store", {}, {at(offset), constant(i64, 0x5555'5555'5555'5555)}});
      builder.add({"store", {}, {at(8), operands[0]}});
      builder.show(builder.compute("load", type, {at(8)}));
      for (const unsigned offset : {0, 8, 16}) builder.show(builder.compute("load", i64, {at(offset)}));
      if (type.isFloat || type.bits == 64) return;
      for (const char* extension : {"sext", "zext"}) {
        builder.show(builder.compute(extension, i64, {builder.compute("load", type, {at(8)})}));
      }
    });
  }
  checkTrials();
}

// One for each way of selecting instructions.
const std::map<std::string, std::vector<std::string>> cpusToTry{
    {"x86_64", {"x86-64", "x86-64-v2", "x86-64-v2,+avx", "x86-64-v3"}},
    {"aarch64", {"armv8-a", "armv8.2-a"}},
    {"riscv64", {"rv64gc", "rv64gc,+zba,+zbb"}}};

DIFFERENTIAL_TEST(RandomProgram, PrintsWhatTheEvaluatorDoes, "0", "1", "2", "3") {
  constexpr unsigned batches = 4;
  // Under qemu each program also costs a link and a start.
  const unsigned count = seedCount(target_ == hostTarget() ? 400 : 120);
  for (unsigned seed = std::stoi(opcode_); seed < count; seed += batches) {
    Random random(seed);
    const Program program = randomProgram(random);
    ASSERT_NO_FATAL_FAILURE(
        check(program, fmt::format("seed-{}", seed), seed % 9 == 0, random.pick(cpusToTry.at(target_))));
    if (seed % 5 == 0) checkInterpreted(program);
  }
}

}  // namespace
}  // namespace usm::test::model
