// Inputs on which careless SSA construction, inlining or editing of switches is quadratic or worse. The code
// has to give the right answer, and its size has to be in proportion to the input.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "tests/support/cases.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"
#include "tools/testing/executor.h"

namespace usm::test {
namespace {

using target_tests::Call;

std::string compiled(const std::string& text, Product product, const Options& options) {
  const Result<ByteChain> result = compile(Source::fromText("input", text), product, options);
  if (!result) throw std::runtime_error(result.error().text());
  return result->str();
}

size_t objectSizeOf(const std::string& text, const Options& options) {
  return compiled(text, Product::Object, options).size();
}

size_t countOf(std::string_view word, const std::string& text) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; at++) count++;
  return count;
}

void expectResult(const std::string& text, const Options& options, const Call& call) {
  const target_tests::Executor execute = target_tests::executorFor(options);
  if (execute == nullptr) GTEST_SKIP() << "this machine cannot run code for " << options.target;
  const auto execution = execute(Source::fromText("input", text), options, {&call, 1}, 120);
  ASSERT_EQ(execution.failure, "");
  EXPECT_EQ(execution.results, call.results);
}

std::string generate(const std::string& shape, unsigned size, const std::string& request) {
  const ProcessResult result =
      runProcess({"python3", sourcePath("scripts/shapes.py"), shape, std::to_string(size), request});
  if (result.status != 0) throw std::runtime_error(result.errors);
  return result.output;
}

Call callOfShape(const std::string& shape, unsigned size) {
  return {"shape", {"5"}, {std::to_string(std::stoll(generate(shape, size, "--answer")))}};
}

// The shape and the language.
using LargeShape = testing::TestWithParam<std::tuple<std::string, std::string>>;

TEST_P(LargeShape, GivesTheAnswerWithCodeInProportion) {
  const auto& [shape, language] = GetParam();
  constexpr unsigned size = 1200;
  const std::string small = generate(shape, size / 4, "--format=" + language);
  const std::string large = generate(shape, size, "--format=" + language);
  const Call call = callOfShape(shape, size);
  for (const std::string& target : builtTargets()) {
    for (const bool optimizes : {false, true}) {
      SCOPED_TRACE(target + (optimizes ? " -O2" : " -O0"));
      const Options options{.language = language, .target = target, .optimizes = optimizes};
      // Linear growth is 4 and quadratic 16. Far slots and far branches take longer instructions.
      EXPECT_LT(objectSizeOf(large, options), 7 * objectSizeOf(small, options));
      expectResult(large, options, call);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, LargeShape,
                         testing::Combine(testing::Values("cleanup", "cases", "loops", "falls", "links",
                                                          "doubles", "callers"),
                                          testing::Values("usm", "qbe", "llvm")),
                         [](const auto& it) { return std::get<0>(it.param) + "_" + std::get<1>(it.param); });

TEST(SsaBudget, DoesNotApplyToThePassItself) {
  const std::string text = generate("cleanup", 300, "--format=usm");
  // One for `a`, `c` and each `v` but the first, which is assigned before any edge to the join.
  EXPECT_EQ(countOf("= phi ", compiled(text, Product::Ssa, {.language = "usm"})), 301);
  EXPECT_LT(countOf("= phi ", compiled(text, Product::Input, {.language = "usm", .passes = "fold"})), 10);
}

TEST(SsaBudget, LeavesInRegistersWhatEveryCaseUses) {
  const std::string text = compiled(generate("cases", 300, "--format=llvm"), Product::Ssa,
                                    {.language = "llvm", .passes = "promote"});
  EXPECT_EQ(countOf("= slot ", text), 301) << "only the cases' own variables and the counter stay in memory";
}

// A parameter, odd widths, floats, and written phis that swap their values in a block of nothing else.
TEST(SsaBudget, EveryKindOfRegisterCanBeKeptInMemory) {
  constexpr int count = 300;
  constexpr int leavingStep = 200;
  const std::vector<std::string> types{"$64", "$7", "$16", "$33", "$f32", "$f64"};
  std::string start;
  std::string steps;
  std::string sum;
  int64_t expected = 0;
  for (int i = 0; i < count; i++) {
    const std::string& type = types[i % types.size()];
    start += fmt::format("{0} %v{1} = {0} #1\n", type, i);
    steps += fmt::format("%v{0} = {1} #{2}\n$64 %c = sub %n $64 #{0}\njz %c .out\n", i, type, i % 60);
    if (i == count / 2) steps += "%p = add %p $64 #1000\n%x = $64 #3\n%y = $64 #4\n";
    const char* widening = type == "$64" ? "mov" : type[1] == 'f' ? "ftos" : "zext";
    sum += fmt::format("$64 %w = {} %v{}\n%p = add %p %w\n", widening, i);
    expected += i <= leavingStep ? i % 60 : 1;
  }
  const target_tests::TestCase test{
      .source = "func $64 @f $64 %n $64 %p {\n$64 %x = $64 #1\n$64 %y = $64 #2\n" + start + steps +
                ".out\n$64 %yes = $64 #1\n$64 %no = $64 #0\n$64 %again = $64 #1\n" + sum + R"(
        .before
          j .swap
        .swap
          %x = phi .before %x .swap %y
          %y = phi .before %y .swap %x
          %again = phi .before %yes .swap %no
          jnz %again .swap
          %x = mul %x $64 #100000
          %p = add %p %x
          %y = mul %y $64 #1000000
          %p = add %p %y
          ret %p
        })",
      .passes = "fold",
      .calls = {{"f", {std::to_string(leavingStep), "7"}, {std::to_string(expected + 1007 + 3'400'000)}}}};
  EXPECT_GT(countOf("= slot ", compiled(test.source, Product::Input, {.language = "usm", .passes = "fold"})),
            250);
  for (const std::string& target : builtTargets()) expectPasses(test, target);
}

// Each record is in a slot that only split-slots can turn into registers.
TEST(SsaBudget, AppliesToTheFieldsOfRecords) {
  constexpr int count = 600;
  std::string start;
  std::string steps;
  std::string sum;
  for (int i = 0; i < count; i++) {
    start += fmt::format(
        "$64 %s{0} = slot $64 #16 $64 #8\n$64 %t{0} = add %s{0} $64 #8\nstore %s{0} $64 #0\nstore %t{0} $64 "
        "#1\n",
        i);
    steps += fmt::format("store %s{0} %n\nstore %t{0} $64 #2\n%n = sub %n $64 #1\njz %n .out\n", i);
    sum += fmt::format("$64 %w = load %s{0}\n%n = add %n %w\n%w = load %t{0}\n%n = add %n %w\n", i);
  }
  const std::string text = "func $64 @f $64 %n {\n" + start + steps + ".out\n" + sum + "ret %n\n}\n";
  for (const std::string& target : builtTargets()) {
    const Options options{.language = "usm", .target = target, .optimizes = true, .verify = true};
    EXPECT_LT(objectSizeOf(text, options), 300 * count) << target;
    expectResult(text, options, {"f", {"100"}, {std::to_string(5050 + count + 100)}});
  }
}

TEST(SsaBudget, AppliesToCleanupInC) {
  if (!isInstalled("clang-19")) GTEST_SKIP() << "needs clang-19";
  constexpr int count = 2000;
  std::string start;
  std::string steps;
  std::string cleanup;
  for (int i = 0; i < count; i++) {
    start += fmt::format("long v{} = 0;\n", i);
    steps += fmt::format("if (!(v{} = take())) goto out;\n", i);
    cleanup += fmt::format("give(v{});\n", i);
  }
  const std::string program = R"(
    static volatile long left = 300, given;
    __attribute__((noinline)) long take(void) { return left > 0 ? left-- : 0; }
    __attribute__((noinline)) void give(long r) { given += r; }
    long f(void) {)" + start + steps +
                              "out:\n" + cleanup + "return given;\n}\n";
  for (const std::string& target : builtTargets()) {
    const ProcessResult ir = runProcess(
        {"clang-19", "--target=" + target + "-linux-gnu", "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"},
        {.input = program});
    ASSERT_SUCCEEDS(ir);
    for (const bool optimizes : {false, true}) {
      const Options options{.language = "llvm", .target = target, .optimizes = optimizes};
      EXPECT_LT(objectSizeOf(ir.output, options), 200 * count) << target;
      expectResult(ir.output, options, {"f", {}, {"45150"}});
    }
  }
}

TEST(WideSwitch, WhoseCasesAreLoopsGivesTheAnswer) {
  constexpr unsigned size = 40000;
  expectResult(generate("loops", size, "--format=llvm"),
               {.language = "llvm", .target = std::string(hostTarget()), .optimizes = true},
               callOfShape("loops", size));
}

// Comparisons and extensions count as no size at all.
TEST(InliningBudget, HoldsForCalleesOfNoSize) {
  constexpr int depth = 23;
  std::string text = "local func $32 @f0 $32 %a $32 %b {\n$32 %r = lt %a %b\nret %r\n}\n";
  for (int i = 1; i <= depth; i++) {
    text += fmt::format(
        "{0}func $32 @f{1} $32 %a $32 %b {{\n%a = call @f{2} %a %b\n%a = call @f{2} %a %b\nret %a\n}}\n",
        i < depth ? "local " : "", i, i - 1);
  }
  const Options options{.language = "usm", .target = std::string(hostTarget()), .optimizes = true};
  EXPECT_LT(objectSizeOf(text, options), 20000);
  // With b = 1 each comparison negates a, and their number is even.
  for (const std::string a : {"0", "1"})
    expectResult(text, options, {fmt::format("f{}", depth), {a, "1"}, {a}});
}

TEST(InliningBudget, SufficesForALongChainOfAlwaysinline) {
  const std::string text = generate("links", 20000, "--format=usm");
  EXPECT_EQ(countOf("call ", compiled(text, Product::Ssa, {.language = "usm", .passes = "optimize"})), 0);
}

TEST(InliningBudget, RunsOutAtTheSameCallForAnyNumberOfThreads) {
  const std::string text = generate("callers", 1000, "--format=usm");
  const std::string alone = compiled(text, Product::Ssa, {.language = "usm", .passes = "optimize"});
  const size_t remaining = countOf("call @large", alone);
  EXPECT_GT(remaining, 0);
  EXPECT_LT(remaining, 1000);
  EXPECT_TRUE(alone == compiled(text, Product::Ssa, {.language = "usm", .passes = "optimize", .threads = 4}));
}

}  // namespace
}  // namespace usm::test
