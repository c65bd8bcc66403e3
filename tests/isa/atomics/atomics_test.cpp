// Atomic instructions give what plain arithmetic on the host says, and hold against gcc's on other threads.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <optional>

#include "tests/support/cases.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

struct CellType {
  std::string name;
  unsigned bits;

  explicit CellType(const std::string& text) : name(text), bits(std::stoi(text.substr(isFloat() ? 1 : 0))) {}

  bool isFloat() const { return name[0] == 'f'; }
  uint64_t mask() const { return ~uint64_t{0} >> (64 - bits); }
  int64_t asSigned(uint64_t value) const { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }

  std::vector<std::string> operations() const {
    std::vector<std::string> names{"load", "store", "cas", "swap", "add", "sub", "min", "max"};
    if (!isFloat()) names.insert(names.end(), {"and", "or", "xor", "nand", "umin", "umax"});
    return names;
  }

  std::vector<uint64_t> boundaryValues() const {
    if (!isFloat()) return {0, 1, mask(), mask() >> 1, (mask() >> 1) + 1, 0xA5C3'96F0'5A3C'690F & mask()};
    std::vector<uint64_t> values;
    for (const double value : {0.0, -0.0, 0.1, -2.5, HUGE_VAL, std::nan("")}) {
      values.push_back(bits == 64 ? std::bit_cast<uint64_t>(value)
                                  : std::bit_cast<uint32_t>(static_cast<float>(value)));
    }
    return values;
  }
};

// None where the language leaves the bits open: those of a NaN, and which of two zeros is the lesser.
template <class Float, class Bits>
std::optional<uint64_t> updatedFloat(const std::string& operation, uint64_t oldBits, uint64_t operandBits) {
  const auto old = std::bit_cast<Float>(static_cast<Bits>(oldBits));
  const auto operand = std::bit_cast<Float>(static_cast<Bits>(operandBits));
  const bool chooses = operation == "min" || operation == "max";
  const Float result = chooses ? (operation == "min" ? std::fmin(old, operand) : std::fmax(old, operand))
                       : operation == "add" ? old + operand
                                            : old - operand;
  if (std::isnan(result) || (chooses && old == 0 && operand == 0)) return {};
  return std::bit_cast<Bits>(result);
}

// What the operation leaves in the cell. A cas expects `operand`.
std::optional<uint64_t> updated(const std::string& operation, const CellType& type, uint64_t old,
                                uint64_t operand, uint64_t replacement) {
  if (operation == "load") return old;
  if (operation == "store" || operation == "swap") return operand;
  if (operation == "cas") return old == operand ? replacement : old;
  if (type.isFloat()) {
    return type.bits == 32 ? updatedFloat<float, uint32_t>(operation, old, operand)
                           : updatedFloat<double, uint64_t>(operation, old, operand);
  }
  if (operation == "add") return old + operand;
  if (operation == "sub") return old - operand;
  if (operation == "and") return old & operand;
  if (operation == "or") return old | operand;
  if (operation == "xor") return old ^ operand;
  if (operation == "nand") return ~(old & operand);
  if (operation == "umin") return std::min(old, operand);
  if (operation == "umax") return std::max(old, operand);
  return (type.asSigned(old) < type.asSigned(operand)) == (operation == "min") ? old : operand;
}

// A program that tries each row of a table on the middle one of three words, and prints all three.
class Trials {
 public:
  explicit Trials(CellType type) : type_(std::move(type)) {}

  void add(const std::string& operation) {
    const std::vector<uint64_t> values = type_.boundaryValues();
    const size_t plain = addFunction(operation, {}, true);
    const size_t withoutResult = addFunction(operation, {}, false);
    for (const uint64_t operand : values) {
      const bool givesResult = random_.oneIn(2);
      const size_t withConstant = addFunction(operation, operand, givesResult);
      for (const uint64_t old : values) {
        addRow(operation, plain, true, old, operand);
        addRow(operation, withoutResult, false, old, operand);
        addRow(operation, withConstant, givesResult, old, operand);
      }
    }
  }

  target_tests::TestCase finish() const {
    target_tests::TestCase test{.name = type_.name, .output = output_};
    test.source = functions_ + "const @rows {" + rows_ + R"( $64 #0 }
      var @words $64 ^3 { #-1 #0 #-1 }
      func @main {
          $64 %row = @rows
      .next
          $64 %function = load %row
          jz %function .done
      )";
    for (const char* field : {"word", "place", "operand", "replacement"})
      test.source += fmt::format("%row = add %row $64 #8\n $64 %{} = load %row\n", field);
    test.source += R"(
          %row = add %row $64 #8
          store @words +8 %word
          $64 %cell = add @words +8 %place
          $64 %old = call %function %cell %operand %replacement
          put %old
          %word = load @words +8
          put %word
          $64 %below = load @words
          $64 %above = load @words +16
          $64 %around = and %below %above
          put %around
          j .next
      .done
          ret
      }
    )";
    return test;
  }

 private:
  std::string orderingFor(const std::string& operation) {
    if (operation == "load") return random_.pick({"relaxed", "acquire", "seq_cst"});
    if (operation == "store") return random_.pick({"relaxed", "release", "seq_cst"});
    return random_.pick({"relaxed", "acquire", "release", "acq_rel", "seq_cst", "singlethread"});
  }

  // Its values are the low bits of its parameters, whose other bits are not zero.
  size_t addFunction(const std::string& operation, std::optional<uint64_t> constant, bool givesResult) {
    const auto narrowed = [&](const std::string& name, const std::string& source) {
      return fmt::format("${0} %{1}_bits = {2} {3}\n ${4} %{1} = {5} %{1}_bits\n", type_.bits, name,
                         type_.bits < 64 ? "trunc" : "", source, type_.name,
                         type_.isFloat() ? "bitcast" : "");
    };
    functions_ += fmt::format("func $64 @f{} $64 %cell $64 %first $64 %second {{\n", functionCount_);
    functions_ += narrowed("operand", constant ? fmt::format("$64 #{}", *constant) : "%first");
    functions_ += narrowed("replacement", "%second");
    functions_ +=
        fmt::format("{}{}{} {} %cell {} {}\n", operation == "store" ? "" : "$" + type_.name + " %old = ",
                    operation == "cas" ? "" : "atomic.", operation, orderingFor(operation),
                    operation == "load" ? "" : "%operand", operation == "cas" ? "%replacement" : "");
    if (givesResult && operation != "store") {
      functions_ += fmt::format("${} %bits = {} %old\n $64 %result = {} %bits\n ret %result\n}}\n",
                                type_.bits, type_.isFloat() ? "bitcast" : "",
                                type_.bits == 64 ? "" : (functionCount_ % 2 == 0 ? "sext" : "zext"));
    } else {
      functions_ += "ret $64 #0\n}\n";
    }
    return functionCount_++;
  }

  void addRow(const std::string& operation, size_t function, bool givesResult, uint64_t old,
              uint64_t operand) {
    const uint64_t replacement = random_.bits();
    const std::optional<uint64_t> left = updated(operation, type_, old, operand, replacement);
    if (!left) return;
    const unsigned shift = type_.bits * random_.below(64 / type_.bits);
    const uint64_t neighbours = random_.bits() & ~(type_.mask() << shift);
    rows_ += fmt::format(" @f{} $64 #{} $64 #{} $64 #{} $64 #{}\n", function, neighbours | old << shift,
                         shift / 8, operand | (random_.bits() & ~type_.mask()), replacement);
    const int64_t result = function % 2 == 0 ? type_.asSigned(old) : static_cast<int64_t>(old);
    output_ += fmt::format("{}\n{}\n-1\n", givesResult && operation != "store" ? result : 0,
                           static_cast<int64_t>(neighbours | (*left & type_.mask()) << shift));
  }

  CellType type_;
  Random random_{1};
  size_t functionCount_ = 0;
  std::string functions_;
  std::string rows_;
  std::string output_;
};

// The parameter is a target and a type.
using AtomicValues = testing::TestWithParam<std::tuple<std::string, std::string>>;

TEST_P(AtomicValues, AreThoseOfPlainArithmeticAndSpareTheirNeighbours) {
  const CellType type(std::get<1>(GetParam()));
  Trials trials(type);
  for (const std::string& operation : type.operations()) trials.add(operation);
  expectPasses(trials.finish(), std::get<0>(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(, AtomicValues,
                         testing::Combine(testing::ValuesIn(builtTargets()),
                                          testing::Values("8", "16", "32", "64", "f32", "f64")),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" + std::get<1>(test.param);
                         });

using AtomicThreads = testing::TestWithParam<std::string>;

TEST_P(AtomicThreads, LoseNothingAgainstThreadsThatGccCompiled) {
  const Toolchain toolchain = Toolchain::of(GetParam());
  if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler;
  const TemporaryFolder folder;
  const std::string ours = folder.pathOf("ours.o");
  const std::string theirs = folder.pathOf("theirs.o");
  const std::string program = folder.pathOf("program");
  ASSERT_SUCCEEDS(runProcess(
      {toolchain.compiler, "-O2", "-c", sourcePath("tests/isa/atomics/contention.c"), "-o", theirs}));
  std::vector<std::pair<std::string, std::string>> builds{{"-O0", "generic"}, {"-O2", "generic"}};
  if (GetParam() == "aarch64" && !toolchain.emulator.empty()) builds.emplace_back("-O2", "+lse");
  for (const auto& [level, cpu] : builds) {
    ASSERT_SUCCEEDS(runTool({level, "--cpu", cpu, "--verify", "-t", GetParam(), "-c",
                             sourcePath("tests/isa/atomics/contention.usm"), "-o", ours}));
    ASSERT_SUCCEEDS(runProcess({toolchain.compiler, ours, theirs, "-pthread", "-latomic", "-o", program}));
    ASSERT_SUCCEEDS(toolchain.run({program, toolchain.emulator.empty() ? "native" : "emulated"}));
  }
}

INSTANTIATE_TEST_SUITE_P(, AtomicThreads, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
