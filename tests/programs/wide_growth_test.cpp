// The code for a wide operation grows with its width, and not with the square of that.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/process.h"

namespace usm::test {
namespace {

ProcessResult legalized(unsigned bits, const std::string& opcode, unsigned count) {
  std::string text = fmt::format("func ${0} @f ${0} %a ${0} %b {{\n", bits);
  for (unsigned i = 0; i < count; i++) text += fmt::format("%a = {} %a %b\n", opcode);
  return runTool({"--passes", "legalize", "-"}, {.input = text + "ret %a\n}\n"});
}

TEST(WideGrowth, AProductOrAQuotientTakesAFewInstructionsForEachWord) {
  constexpr unsigned words = 128;
  for (const char* opcode : {"mul", "mulh", "div", "urem"}) {
    const ProcessResult result = legalized(64 * words, opcode, 1);
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_LT(std::ranges::count(result.output, '\n'), 20 * words) << opcode;
  }
}

TEST(WideGrowth, AFunctionWithTooMuchIsRefusedByName) {
  const ProcessResult result = legalized(16383, "rotl", 10'000);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(testing::PrintToString(result),
              testing::HasSubstr("'f' has too much arithmetic on wide integers"));
}

TEST(WideGrowth, AFunctionWithTooManyLongVectorsIsRefused) {
  std::string text = "func $32x4000 @f $32x4000 %a $32x4000 %b {\n";
  for (int i = 0; i < 10'000; i++) text += "%a = add %a %b\n";
  const ProcessResult result = runTool({"-S", "-"}, {.input = text + "ret %a\n}\n"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(testing::PrintToString(result), testing::HasSubstr("vectors of more than 256 lanes"));
}

}  // namespace
}  // namespace usm::test
