#include "assembly/syntax/operand_text.h"

#include <gmock/gmock.h>

namespace usm::assembly {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> split(std::string_view text) {
  const OperandList operands = splitOperands(text, {});
  return {operands.begin(), operands.end()};
}

TEST(OperandText, SplitsOnlyAtOuterCommas) {
  EXPECT_THAT(split(" \t"), ElementsAre());
  EXPECT_THAT(split("8(%rax,%rbx,4) , %rcx"), ElementsAre("8(%rax,%rbx,4)", "%rcx"));
  EXPECT_THAT(split("{v0.4s, v1.4s}[1], [x0, #8]!,"), ElementsAre("{v0.4s, v1.4s}[1]", "[x0, #8]!", ""));
  EXPECT_THAT(split(R"($',, ',', '\'', "a,\"(", b)"),
              ElementsAre("$',", "','", R"('\'')", R"("a,\"(")", "b"));
}

TEST(OperandText, RefusesWhatCannotBeSplit) {
  for (const std::string_view text : {"(a, b", "a), (b", "\"a", "'", "1,2,3,4,5,6,7,8,9"}) {
    EXPECT_THROW(split(text), CompileError) << text;
  }
  EXPECT_EQ(split("1,2,3,4,5,6,7,8").size(), OperandList::capacity);
}

TEST(OperandText, FindsTheMnemonic) {
  EXPECT_EQ(splitMnemonic("b.eq\t1f").mnemonic, "b.eq");
  EXPECT_EQ(splitMnemonic("jmp*%rax").rest, "*%rax");
  EXPECT_EQ(splitMnemonic("?? a").mnemonic, "??");
  EXPECT_EQ(lowered("FMv.X.d").view(), "fmv.x.d");
}

TEST(OperandText, MatchesVirtualNames) {
  EXPECT_EQ(matchVirtualName("<sum_2>.4s"), 7U);
  for (const std::string_view text : {"<>", "<2>", "<a", "<a b>", "a>"})
    EXPECT_EQ(matchVirtualName(text), 0U) << text;
}

}  // namespace
}  // namespace usm::assembly
