// Random programs of the optimiser's patterns, against the interpreter on the program as it was written.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/passes/pattern_program.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tools/interpreter/interpreter.h"

namespace usm::test {
namespace {

void expectSameResults(uint64_t seed, std::optional<uint64_t> fuel) {
  const Source source = Source::fromText("pattern.usm", patternProgram("f", seed));
  Result<Program> reference = interpret(source, {.pluginDirectory = pluginDirectory()});
  ASSERT_TRUE(reference) << reference.error().text();
  Result<Program> optimized =
      load(source, {.optimizes = true, .fuel = fuel, .verify = true, .pluginDirectory = pluginDirectory()});
  ASSERT_TRUE(optimized) << "seed " << seed << ": " << optimized.error().text() << source.text();
  Random random(seed);
  for (int i = 0; i < 12; i++) {
    const auto any = [&] {
      return std::to_string(random.oneIn(2)
                                ? random.bits()
                                : random.pick<uint64_t>({0, 1, 2, 255, 256, 0x80000000, UINT32_MAX,
                                                         UINT64_MAX, uint64_t{1} << 63}));
    };
    const std::vector<std::string> arguments{any(), any()};
    ASSERT_EQ(*optimized->call("f", arguments), *reference->call("f", arguments))
        << fmt::format("seed {}, fuel {}, with {}\n{}", seed, fuel.value_or(0), fmt::join(arguments, " and "),
                       source.text());
  }
}

TEST(Patterns, KeepTheirResultsWhenOptimised) {
  if (!canInterpretOnHost()) GTEST_SKIP() << "needs the interpreter";
  for (unsigned seed = 0; seed < seedCount(1500) && !HasFailure(); seed++)
    expectSameResults(seed, std::nullopt);
}

// Or bisecting would blame the wrong rewrite.
TEST(Patterns, KeepTheirResultsWhereverTheFuelRunsOut) {
  if (!canInterpretOnHost()) GTEST_SKIP() << "needs the interpreter";
  for (unsigned seed = 0; seed < seedCount(700) && !HasFailure(); seed++) expectSameResults(seed, seed % 250);
}

}  // namespace
}  // namespace usm::test
