// Programs too long to write out in a YAML file.
#include <fmt/core.h>

#include "tests/support/cases.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"
#include "tools/testing/executor.h"

namespace usm::test {
namespace {

class Shape : public testing::TestWithParam<std::string> {
 protected:
  // Runs scripts/shapes.py.
  static std::string generate(unsigned size, unsigned seed, const std::string& request) {
    const ProcessResult result = runProcess({"python3", sourcePath("scripts/shapes.py"), GetParam(),
                                             std::to_string(size), "--seed", std::to_string(seed), request});
    if (result.status != 0) throw std::runtime_error(result.errors);
    return result.output;
  }
};

size_t phiCountOf(const std::string& text) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find("= phi ", at)) != std::string::npos; at++) count++;
  return count;
}

TEST_P(Shape, HasThePhisOfPrunedSsaAndGivesTheAnswer) {
  const bool isRandom = GetParam() == "tangle" || GetParam() == "straight";
  for (unsigned seed = 1; seed <= (isRandom ? seedCount(5) : 2); seed++) {
    const unsigned size = seed == 1 ? 3 : 20 + 7 * (seed % 8);
    const size_t phiCount = std::stoul(generate(size, seed, "--phis"));
    const std::string answer = std::to_string(std::stoll(generate(size, seed, "--answer")));
    for (const std::string language : {"usm", "qbe"}) {
      const target_tests::TestCase test{
          .place = fmt::format("{} {} --seed {} --format {}", GetParam(), size, seed, language),
          .source = generate(size, seed, "--format=" + language),
          .language = language,
          .calls = {{"shape", {"5"}, {answer}}}};
      const ProcessResult ssa = runTool({"--verify", "-x", language, "-"}, {.input = test.source});
      ASSERT_SUCCEEDS(ssa);
      EXPECT_EQ(phiCountOf(ssa.output), phiCount) << test.place;
      for (const std::string& target : builtTargets()) expectPasses(test, target);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Shape,
                         testing::Values("chain", "nest", "ladder", "fan", "temps", "spans", "rotate",
                                         "straight", "tangle", "cleanup", "cases", "loops", "falls", "links"),
                         [](const auto& shape) { return shape.param; });

using LongCode = testing::TestWithParam<std::string>;

// Each turn of the loop jumps forwards over the filler, or runs it, and then jumps backwards over it.
void addLongLoop(target_tests::TestCase& test, unsigned length) {
  const std::string name = fmt::format("loop{}", length);
  test.source +=
      "func $64 @" + name + " $64 %x $64 %turns {\n.top\n$64 %odd = and %turns $64 #1\njz %odd .skip\n";
  for (unsigned i = 0; i < length; i++)
    test.source += i % 2 == 0 ? "%x = add %x %turns\n" : "%x = xor %x %odd\n";
  test.source += ".skip\n%turns = sub %turns $64 #1\njp %turns .top\nret %x\n}\n";

  int64_t x = 0;
  for (const int turns : {3, 1}) {
    for (unsigned i = 0; i < length; i++) x = i % 2 == 0 ? x + turns : x ^ 1;
  }
  test.calls.push_back({name, {"0", "4"}, {std::to_string(x)}});
}

TEST_P(LongCode, BranchesAroundTheReachOfOneByte) {
  target_tests::TestCase test;
  for (unsigned length = 20; length < 70; length++) addLongLoop(test, length);
  expectPasses(test, GetParam());
}

TEST_P(LongCode, BranchesPast4And32KiB) {
  target_tests::TestCase test;
  for (const unsigned length : {2100, 17000}) addLongLoop(test, length);
  expectPasses(test, GetParam());
}

// Runs without the checks of each stage, which would take long at this size.
void expectResults(const target_tests::TestCase& test, const std::string& target) {
  const target_tests::Executor execute = target_tests::executorFor({.target = target});
  if (execute == nullptr) GTEST_SKIP() << "this machine cannot run code for " << target;
  const auto execution =
      execute(Source::fromText("long.usm", test.source), {.target = target}, test.calls, 60);
  ASSERT_EQ(execution.failure, "");
  EXPECT_EQ(execution.results, test.calls.at(0).results);
}

TEST_P(LongCode, BranchesPastOneMiB) {
  target_tests::TestCase test;
  addLongLoop(test, 530000);
  expectResults(test, GetParam());
}

constexpr std::string_view farFrame = R"(
  extern @memset
  extern @pthread_attr_init
  extern @pthread_attr_setstacksize
  extern @pthread_create
  extern @pthread_join
  func $64 @callee{0} {{
    $64 %padding = slot $64 #{1} $64 #8
    {2}call @memset %padding $32 #255 $64 #{1}
    $64 %sum = $64 #0
    {3}ret %sum
  }}
  func $64 @caller {{
    $64 %sum = call @callee{4}
    ret %sum
  }}
  func $64 @f {{
    $64 %attributes = slot $64 #128 $64 #16
    $64 %cell = slot $64 #8 $64 #8
    call @pthread_attr_init %attributes
    call @pthread_attr_setstacksize %attributes $64 #33554432
    call @pthread_create %cell %attributes @caller $64 #0
    $64 %thread = load %cell
    call @pthread_join %thread %cell
    $64 %sum = load %cell
    ret %sum
  }}
)";

// More values than fit in registers, in a frame whose spill slots and stack arguments are out of the reach of
// an immediate, whichever end of it they lie at. A thread has room for it.
TEST_P(LongCode, SpillsAndStackArgumentsLieFarFromTheStackPointer) {
  for (const auto& [padding, count] :
       {std::pair{1900, 40}, {4000, 40}, {32700, 40}, {17'000'000, 40}, {8, 4200}}) {
    for (const char* dynamic : {"", "$64 %more = alloca %p0 $64 #16\nstore volatile %more $8 #0\n"}) {
      std::string parameters;
      std::string arguments;
      std::string sum;
      int64_t expected = 0;
      for (int i = 0; i < count; i++) {
        const char* type = i % 3 == 2 ? "$f64" : "$64";
        parameters += fmt::format(" {} %p{}", type, i);
        arguments += fmt::format(" {} #{}", type, i + 1);
        sum += fmt::format("$64 %x = {} %p{}\n%sum = add %sum %x\n%sum = xor %sum $64 #{}\n",
                           i % 3 == 2 ? "ftos" : "mov", i, i);
        expected = (expected + i + 1) ^ i;
      }
      SCOPED_TRACE(fmt::format("{} bytes, {} arguments, {}", padding, count, dynamic));
      expectResults({.source = fmt::format(farFrame, parameters, padding, dynamic, sum, arguments),
                     .calls = {{"f", {}, {std::to_string(expected)}}}},
                    GetParam());
    }
  }
}

// An allocator that is quadratic in the uses of one value would reach the limit on time.
TEST_P(LongCode, OneValueGoesInAnotherArgumentRegisterOnEachOfManyCalls) {
  target_tests::TestCase test{.source = R"(
    func $64 @weigh $64 %sum $64 %a $64 %b $64 %c {
      $64 %r = add %a %b
      %r = add %r %b
      %r = sub %r %c
      %r = add %r %sum
      ret %r
    }
    func $64 @f $64 %x {
      $64 %sum = $64 #0
  )"};
  constexpr int rounds = 50000;
  for (int i = 0; i < rounds; i++) {
    for (const char* arguments : {"%x $64 #0 $64 #0", "$64 #0 %x $64 #0", "$64 #0 $64 #0 %x"}) {
      test.source += fmt::format("%sum = call @weigh %sum {}\n", arguments);
    }
  }
  test.source += "ret %sum\n}\n";
  test.calls = {{"f", {"7"}, {std::to_string(rounds * (7 + 14 - 7))}}};
  expectResults(test, GetParam());
}

INSTANTIATE_TEST_SUITE_P(, LongCode, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
