// What each target says of its assembler and preprocessor, against the real ones.
#include <map>

#include "assembly/reader/scanner.h"
#include "assembly/reader/target_clues.h"
#include "assembly/syntax/operand_text.h"
#include "tests/assembly/role_oracle.h"
#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using assembly::AssemblerInfo;
using testing::HasSubstr;

class TargetAssembler : public ToolFixture, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler;
  }

  const Toolchain toolchain = Toolchain::of(GetParam());
  const AssemblerInfo& info = syntaxOf(GetParam()).assembler;
};

TEST_P(TargetAssembler, PredefinesWhatGccDoes) {
  const ProcessResult gcc = run({toolchain.compiler, "-E", "-dM", folder.write("empty.S", "")});
  ASSERT_FALSE(info.macros.empty());
  for (std::string_view value : info.macros) {
    const std::string_view name = assembly::takeUntil(value, '=');
    EXPECT_THAT(gcc.output, HasSubstr(fmt::format("#define {} {}\n", name, value)));
  }
}

TEST_P(TargetAssembler, GivesEachDirectiveOfIntegersItsSize) {
  std::string text;
  for (const assembly::DirectiveRow& row : info.directives) {
    if (row.directive.kind != assembly::Directive::Kind::Integers) continue;
    for (std::string_view names = row.names; !names.empty();) {
      const std::string_view name = assembly::takeUntil(names, ' ');
      // The byte overflows if the size is wrong.
      text += fmt::format(".data\n.balign 8\n1: {} {}\n2: .byte 1000 * (2b - 1b - {})\n", name,
                          name.starts_with(".dtprel") ? "datum" : "0", row.directive.size);
    }
  }
  EXPECT_THAT(text, HasSubstr("1: .word 0"));
  ASSERT_SUCCEEDS(run({toolchain.compiler, "-c", "-Wa,--fatal-warnings", folder.write("sizes.s", text)}));
}

// Wherever the last operand may be a label, an alias of the same name leaves it alone.
TEST_P(TargetAssembler, TellsALabelFromAnAlias) {
  const std::map<std::string, std::array<std::string, 3>> lines{
      {"x86_64", {"%rax", "jne out", "inc "}},
      {"aarch64", {"x0", "prfm pldl1keep, out", "mov x1, "}},
      {"riscv64", {"a0", "bgeu a1, a2, out", "mv a1, "}}};
  const auto& [reg, toLabel, toRegister] = lines.at(GetParam());
  const ProcessResult result =
      tool({"-S", "-xasm", "-t", GetParam(), "-"},
           fmt::format("out .req {}\n{}\n{}out\nout: ret\n", reg, toLabel, toRegister));
  EXPECT_THAT(result.output, HasSubstr(fmt::format("\t{}\n\t{}{}\n", toLabel, toRegister, reg)))
      << result.errors;
}

TEST_P(TargetAssembler, KnowsOnlyItsOwnDirectives) {
  for (const auto& [owner, directive] :
       {std::pair("x86_64", ".code64"), {"aarch64", ".ltorg"}, {"riscv64", ".option push"}}) {
    const std::string path = folder.write("a.s", std::string(directive) + "\n");
    const bool isOwn = GetParam() == owner;
    EXPECT_EQ(run({toolchain.compiler, "-c", path}).status == 0, isOwn) << directive;
    EXPECT_EQ(tool({"-S", "-t", GetParam(), path}).status == 0, isOwn) << directive;
  }
}

INSTANTIATE_TEST_SUITE_P(, TargetAssembler, testing::Values("x86_64", "aarch64", "riscv64"),
                         [](const auto& target) { return target.param; });

TEST(NewAssembler, MayHaveAnyMarkForComments) {
  for (const std::string mark : {"@", ";"}) {
    const std::string text = "add r0, #1 " + mark + " it's a comment\nret";
    std::deque<std::string> kept;
    gas::Scanner scanner(text, mark, kept);
    gas::Piece piece;
    ASSERT_TRUE(scanner.next(piece));
    EXPECT_EQ(piece.text, "add r0, #1");
    EXPECT_EQ(piece.comment, mark + " it's a comment");
  }
}

TEST(NewAssembler, IsGuessedByItsOwnClues) {
  const AssemblerInfo silent;
  const AssemblerInfo toy{.weighWord = [](const assembly::OperandWord& word) {
    return word.isNumbered("$r") ? assembly::clue::strong : 0;
  }};
  const std::array candidates{&silent, &syntaxOf("riscv64").assembler, &toy, &toy};
  EXPECT_EQ(gas::likeliestTarget("add $r4, $R5, a0", candidates), 2U);
  EXPECT_EQ(gas::likeliestTarget("add a0, a1, a2", candidates), 1U);
  EXPECT_EQ(gas::likeliestTarget("ret", candidates), std::nullopt);
}

}  // namespace
}  // namespace usm::test
