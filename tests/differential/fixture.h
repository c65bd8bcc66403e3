#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "tests/differential/evaluator.h"
#include "tests/support/files.h"
#include "tests/support/targets.h"
#include "tools/testing/executor.h"

// What the differential tests share.
namespace usm::test::model {

inline const std::vector<Scalar> integers{{1}, {2}, {7}, {8}, {12}, {16}, {24}, {31}, {32}, {33}, {63}, {64}};
inline const std::vector<Scalar> floats{f32, f64};
inline const std::vector<Scalar> scalars{i1, i8, {12}, i16, i32, {33}, i64, f32, f64};

// Empty if there is none.
inline std::string firstDifference(const std::vector<PrintedLine>& expected, const std::string& output) {
  std::istringstream lines(output);
  std::string line;
  for (size_t i = 0; i < expected.size(); i++) {
    if (std::getline(lines, line) && line == std::to_string(expected[i].number)) continue;
    return fmt::format("line {} is '{}', not {}; it comes from '{}' in @f{}", i + 1, line, expected[i].number,
                       textOf(*expected[i].statement), expected[i].routine);
  }
  return std::getline(lines, line) ? "there are too many lines" : "";
}

// Passes a constant through a parameter, where no pass can see it, with stray bits above its width.
inline Value disguised(Value value) {
  return constant(i64, value.number | (0xB7E1'5162'8AED'2A6B & ~value.type.mask()));
}
inline Value newOpaqueValue(Builder& builder, Scalar type) {
  Value value = builder.newParameter(i64);
  if (type.bits < 64) value = builder.compute("trunc", {type.bits}, {value});
  return type.isFloat ? builder.compute("bitcast", type, {value}) : value;
}

// Writes code that shows the outcome of some operation on these operands.
using Body = std::function<void(Builder&, const std::vector<Value>&)>;
using Rows = std::vector<std::vector<Value>>;

inline Rows boundaryRows(const std::vector<Scalar>& types) {
  Rows rows{{}};
  for (const Scalar type : types) {
    Rows longer;
    for (const Value value : boundaryValues(type)) {
      for (const std::vector<Value>& row : rows) longer.emplace_back(row).push_back(value);
    }
    rows = std::move(longer);
  }
  return rows;
}

// Tries rows of operands with each mix of registers and immediates.
class OperandTrials {
 public:
  void add(const Rows& rows, const Body& body) {
    std::map<std::vector<std::optional<uint64_t>>, Value> routines;  // by their immediates
    for (const std::vector<Value>& row : rows) {
      const unsigned allImmediates = (1U << row.size()) - 1;
      for (unsigned form = 0; form <= allImmediates; form++) {
        // These share no code, and only folding sees them.
        if (form == allImmediates && row.size() > 1 && !random_.oneIn(4)) continue;
        std::vector<std::optional<uint64_t>> immediates(row.size());
        Statement call{"call", {}, {Value()}};
        for (size_t i = 0; i < row.size(); i++) {
          if ((form >> i & 1) != 0) immediates[i] = row[i].number;
          if (!immediates[i]) call.operands.push_back(disguised(row[i]));
        }
        if (!routines.contains(immediates)) routines[immediates] = writeRoutine(row, form, body);
        call.operands[0] = routines[immediates];
        main_.add(std::move(call));
      }
    }
  }

  // The result is shown both sign- and zero-extended.
  void addOperation(const std::string& opcode, Scalar type, const std::vector<Scalar>& operandTypes) {
    Rows rows = boundaryRows(operandTypes);
    std::erase_if(rows, [&](const std::vector<Value>& row) { return !calculate(opcode, type, row); });
    add(rows, [&](Builder& builder, const std::vector<Value>& operands) {
      const Value result = builder.compute(opcode, type, operands);
      builder.show(result);
      if (!type.isFloat && type.bits < 64) builder.show(builder.compute("zext", i64, {result}));
    });
  }

  Program finish() {
    main_.finish(program_);
    return std::move(program_);
  }

 private:
  Value writeRoutine(std::vector<Value> operands, unsigned form, const Body& body) {
    Builder builder;
    for (size_t i = 0; i < operands.size(); i++) {
      if ((form >> i & 1) == 0) operands[i] = newOpaqueValue(builder, operands[i].type);
    }
    body(builder, operands);
    return builder.finish(program_);
  }

  Random random_{0};
  Program program_;
  Builder main_;
};

// The parameter is a target, and an opcode or the name of a batch of seeds.
class Differential : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    if (execute_ == nullptr) GTEST_SKIP() << "this machine cannot run code for " << target_;
  }

  // A program that fails is left in a file.
  void check(const Program& program, const std::string& name, bool alsoAssembles,
             const std::string& cpu = "") {
    const std::string text = textOf(program);
    const std::vector<PrintedLine> expected = evaluate(program);
    ASSERT_FALSE(expected.empty());
    std::string fault;
    for (const bool optimizes : {false, true}) {
      Options options{.target = target_, .optimizes = optimizes, .verify = true};
      options.cpu = cpu;
      const auto execution =
          target_tests::executorFor(options)(Source::fromText("generated.usm", text), options, {}, 60);
      fault = execution.failure.empty() ? firstDifference(expected, execution.output) : execution.failure;
      if (fault.empty()) continue;
      fault.insert(0, optimizes ? "at -O2, " : "");
      break;
    }
    if (fault.empty() && alsoAssembles) fault = faultThroughAssembler(text, expected);
    if (fault.empty()) return;
    const std::string path = fmt::format("{}usm-differential-{}-{}.usm", testing::TempDir(), target_, name);
    std::ofstream(path) << text;
    FAIL() << path << (cpu.empty() ? "" : ", for ") << cpu << ": " << fault;
  }
  // The interpreter is the same for all targets.
  void checkInterpreted(const Program& program) const {
    if (target_ != hostTarget() || target_ != "x86_64") return;
    const ProcessResult result = runTool({"--interpret", "-"}, {.input = textOf(program)});
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_EQ(firstDifference(evaluate(program), result.output), "") << "in the interpreter";
  }
  void checkTrials() { check(trials_.finish(), opcode_, true); }

  std::string faultThroughAssembler(const std::string& text, const std::vector<PrintedLine>& expected) const {
    const Toolchain toolchain = Toolchain::of(target_);
    const TemporaryFolder folder;
    const std::string program = folder.pathOf("program");
    ProcessResult step = runTool({"-S", "-t", target_, "-"}, {.input = text});
    if (step.status == 0) {
      step = runProcess({toolchain.compiler, "-Wa,--fatal-warnings", folder.write("code.s", step.output),
                         "-lstdc++", "-lm", "-o", program});
    }
    if (step.status == 0) step = toolchain.run({program});
    const std::string fault =
        step.status == 0 ? firstDifference(expected, step.output) : testing::PrintToString(step);
    return fault.empty() ? "" : "through -S, " + fault;
  }

  const std::string target_ = std::get<0>(GetParam());
  const std::string opcode_ = std::get<1>(GetParam());
  const target_tests::Executor execute_ = target_tests::executorFor({.target = target_});
  OperandTrials trials_;
};

#define DIFFERENTIAL_TEST_OF(Fixture, Suite, Name, ...)                                          \
  using Suite = Fixture;                                                                         \
  INSTANTIATE_TEST_SUITE_P(                                                                      \
      Differential, Suite,                                                                       \
      testing::Combine(testing::ValuesIn(builtTargets()), testing::Values(__VA_ARGS__)),         \
      [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param); }); \
  TEST_P(Suite, Name)
#define DIFFERENTIAL_TEST(Suite, Name, ...) DIFFERENTIAL_TEST_OF(Differential, Suite, Name, __VA_ARGS__)

}  // namespace usm::test::model
