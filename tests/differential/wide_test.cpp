// Every operation on integers of more than 64 bits. The legaliser writes other code where it knows words, so
// an operand is a parameter, a constant, or the extension of one word.
#include <stdexcept>

#include "tests/differential/fixture.h"

namespace usm::test::model {
namespace {

// Two words, with a partial last one; more than libgcc has routines for; so many that a product is a loop.
const std::vector<Scalar> wideTypes{{65}, {128}, {200}, {576}};

enum class Form { Parameter, ZeroExtended, SignExtended };
using Number = std::vector<uint64_t>;

class WideTrials {
 public:
  // Leaves out the rows on which the outcome is unspecified.
  void add(const std::vector<Scalar>& types, const Body& body) {
    for (const Form form : {Form::Parameter, Form::ZeroExtended, Form::SignExtended})
      addRows(types, form, {}, body);
    // Code for a constant is long, and alike for all long types.
    if (types.back().bits > 256) return;
    for (const Number& number : boundaryWords(types.back())) addRows(types, Form::Parameter, number, body);
  }

  Program finish() {
    main_.finish(program_);
    return std::move(program_);
  }

 private:
  // A parameter is wider than the operand, so that there are stray bits above that.
  static Scalar passedType(Scalar type, Form form) {
    return {form == Form::Parameter ? 64 * type.words() : 64};
  }

  static Value receive(Builder& builder, Scalar type, Form form) {
    const Value passed = builder.newParameter(passedType(type, form));
    if (passed.type == type) return passed;
    const char* const extension = form == Form::SignExtended ? "sext" : "zext";
    return builder.compute(passed.type.bits > type.bits ? "trunc" : extension, type, {passed});
  }

  static void call(Builder& caller, Value routine, const std::vector<Scalar>& types, Form form,
                   const std::vector<Number>& row) {
    Statement statement{"call", {}, {routine}};
    for (size_t i = 0; i < row.size(); i++)
      statement.operands.push_back(caller.integerOf(passedType(types[i], form), row[i]));
    caller.add(std::move(statement));
  }

  void addRows(const std::vector<Scalar>& types, Form form, const Number& lastOperand, const Body& body) {
    Builder builder;
    std::vector<Value> operands;
    std::vector<std::vector<Number>> rows{{}};
    for (size_t i = 0; i + (lastOperand.empty() ? 0 : 1) < types.size(); i++) {
      operands.push_back(receive(builder, types[i], form));
      std::vector<std::vector<Number>> longer;
      for (const Number& number : boundaryWords(form == Form::Parameter ? types[i] : i64)) {
        for (const auto& row : rows) longer.emplace_back(row).push_back(number);
      }
      rows = std::move(longer);
    }
    if (!lastOperand.empty()) operands.push_back(builder.integerOf(types.back(), lastOperand));
    body(builder, operands);
    const Value routine = builder.finish(program_);
    Builder caller;
    for (const auto& row : rows) {
      if ((rows.size() < 20 || random_.oneIn(form == Form::Parameter && types[0].bits <= 256 ? 1 : 4)) &&
          isSpecified(types, form, row))
        call(caller, routine, types, form, row);
    }
    main_.add({"call", {}, {caller.finish(program_)}});
  }

  // Of the latest routine.
  bool isSpecified(const std::vector<Scalar>& types, Form form, const std::vector<Number>& row) const {
    Program trial{program_.back()};
    Builder caller;
    call(caller, {Value::Kind::Routine, i64, 0}, types, form, row);
    caller.finish(trial);
    try {
      evaluate(trial);
    } catch (const std::domain_error&) {
      return false;
    }
    return true;
  }

  Random random_{0};
  Program program_;
  Builder main_;
};

class Wide : public Differential {
 protected:
  void addOperation(Scalar result, const std::vector<Scalar>& types) {
    wide_.add(types, [&](Builder& builder, const std::vector<Value>& operands) {
      builder.show(builder.compute(opcode_, result, operands));
    });
  }
  void TearDown() override {
    if (IsSkipped()) return;
    const Program program = wide_.finish();
    check(program, "wide-" + opcode_, false);
    checkInterpreted(program);
  }

  WideTrials wide_;
};

#define WIDE_TEST(Suite, Name, ...) DIFFERENTIAL_TEST_OF(Wide, Suite, Name, __VA_ARGS__)

WIDE_TEST(WideArithmetic, WrapsAtItsWidth, "add", "sub", "mul", "div", "udiv", "rem", "urem", "and", "or",
          "xor", "mulh", "umulh") {
  for (const Scalar type : wideTypes) addOperation(type, {type, type});
}

WIDE_TEST(WideShift, TakesItsCountModuloTheWidth, "shl", "shr", "sar", "rotl") {
  for (const Scalar type : wideTypes) addOperation(type, {type, type});
  addOperation({256}, {{256}, i8});
  for (const Scalar type : {Scalar{12}, i64}) addOperation(type, {type, {128}});
}

WIDE_TEST(WideFunction, SeesOnlyTheBitsOfItsType, "neg", "bswap", "clz", "ctz", "popcount") {
  for (const Scalar type : {Scalar{72}, Scalar{128}, Scalar{200}, Scalar{576}}) addOperation(type, {type});
}

WIDE_TEST(WideComparison, AgreesAsAValueAndAJump, "eq", "ne", "lt", "le", "gt", "ge", "ult", "ule", "ugt",
          "uge") {
  for (const Scalar type : {Scalar{65}, Scalar{128}, Scalar{200}}) {
    wide_.add({type, type}, [&](Builder& builder, const std::vector<Value>& operands) {
      builder.show(builder.compute(opcode_, {type.bits == 65 ? 65U : 8U}, operands));
      builder.showJump("jz", builder.compute(opcode_, i1, operands));
    });
  }
}

WIDE_TEST(WideCheckedArithmetic, FlagsWhatDoesNotFit, "addo", "uaddo", "subo", "usubo", "mulo", "umulo",
          "addc", "subb") {
  for (const Scalar type : wideTypes) {
    wide_.add({type, type}, [&](Builder& builder, std::vector<Value> operands) {
      if (!opcode_.ends_with('o')) operands.push_back(operands[0]);
      const auto [value, flag] = builder.computeChecked(opcode_, type.bits == 65 ? type : i1, operands);
      builder.showJump("jnz", flag);
      builder.show(value);
    });
  }
}

WIDE_TEST(WideResize, WorksBetweenAllTypes, "sext", "zext", "trunc") {
  const std::vector<Scalar> types{i1, i32, i64, {65}, {100}, {128}, {129}, {256}};
  for (const Scalar from : types) {
    for (const Scalar to : types) {
      if ((from.isWide() || to.isWide()) && from != to && (to.bits < from.bits) == (opcode_ == "trunc"))
        addOperation(to, {from});
    }
  }
}

WIDE_TEST(WideToFloat, RoundsOnce, "stof", "utof") {
  for (const Scalar type : {Scalar{65}, Scalar{128}, Scalar{129}, Scalar{192}, Scalar{1024}, Scalar{1200}}) {
    for (const Scalar to : floats) addOperation(to, {type});
  }
}

WIDE_TEST(WideFromFloat, RoundsTowardsZero, "ftos", "ftou") {
  for (const Scalar type : {Scalar{65}, Scalar{128}, Scalar{129}, Scalar{192}, Scalar{1200}}) {
    for (const Scalar from : floats) {
      for (const double scale : {0x1p-64, 1.5, 0x1p62, from == f32 ? 0x1p63 : 0x1p950}) {
        wide_.add({i64}, [&](Builder& builder, const std::vector<Value>& operands) {
          const Value number = builder.compute(
              "mul", from, {builder.compute("stof", from, operands), floatConstant(from, scale)});
          builder.show(builder.compute(opcode_, type, {number}));
        });
      }
    }
  }
}

WIDE_TEST(WideCondition, SeesAllOfItsWords, "jz", "jnz", "jp", "jnp", "jn", "jnn", "select", "switch") {
  for (const Scalar type : wideTypes) {
    wide_.add({type, type}, [&](Builder& builder, const std::vector<Value>& operands) {
      if (opcode_ == "select")
        return builder.show(builder.compute(opcode_, type, {operands[0], operands[1], operands[0]}));
      if (opcode_ != "switch") return builder.showJump(opcode_, operands[0]);
      const Statement choice{opcode_,
                             {},
                             {operands[0], builder.integerOf(type, {1}), operands[1]},
                             {builder.newBlock(), builder.newBlock(), builder.newBlock()}};
      const size_t join = builder.newBlock();
      builder.add(choice);
      for (const size_t label : choice.labels) {
        builder.block = label;
        builder.show(constant(i32, label));
        builder.add({"j", {}, {}, {join}});
      }
      builder.block = join;
    });
  }
}

WIDE_TEST(WideStore, IsReadBackAndSparesItsNeighbours, "store") {
  for (const Scalar type : wideTypes) {
    wide_.add({type}, [&](Builder& builder, const std::vector<Value>& operands) {
      const Scalar all{8 * memorySize};
      builder.add({"store", {}, {memoryAddress, builder.compute("sext", all, {constant(i8, 0xFF)})}});
      const Value place = builder.compute("add", i64, {memoryAddress, constant(i64, 9)});
      builder.add({"store", {}, {place, operands[0]}});
      builder.show(builder.compute("load", type, {place}));
      builder.show(builder.compute("load", {16 * type.bytes()}, {memoryAddress}));
    });
  }
}

}  // namespace
}  // namespace usm::test::model
