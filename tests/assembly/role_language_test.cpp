// The language of roles, as a new target would use it.
#include <gmock/gmock.h>

#include "assembly/syntax/role_table.h"
#include "engine/support/error.h"

namespace usm::assembly {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Use = Mention::Use;

struct ToyRole : OperandRole {
  bool addKind(std::string_view word) {
    kinds += word;
    return word != "nonsense";
  }
  bool addDetail(std::string_view word) { return isOdd = word == "odd"; }

  std::string kinds;
  bool isOdd = false;
};

struct ToyForm : BasicForm<ToyRole> {
  bool addTrait(std::string_view word) { return adds = word == "add"; }

  bool adds = false;
};

const ToyForm& firstForm(const FormTable<ToyForm>& table, std::string_view mnemonic) {
  return table.forms()[table.find(mnemonic).front()];
}

TEST(RoleLanguage, DecodesOperandsAndTraits) {
  const FormTable<ToyForm> table(R"(
flags CZN
out r early, in r/m low2 odd, inout r computed, 'up/down'?, in (%k); moved tests=C sets=all cancels add: op
)");
  const ToyForm& form = firstForm(table, "op");
  ASSERT_EQ(form.written().size(), 4U);
  ASSERT_EQ(form.implied().size(), 1U);
  const std::vector<ToyRole>& roles = form.roles;
  EXPECT_TRUE(roles[0].writes && !roles[0].reads && roles[0].isEarly);
  EXPECT_TRUE(roles[1].reads && !roles[1].writes && roles[1].isOdd);
  EXPECT_EQ(roles[1].kinds, "rm");
  EXPECT_EQ(roles[1].bytesWithin(8), 2U);
  EXPECT_EQ(roles[1].use, Use::Moved);
  EXPECT_TRUE(roles[2].reads && roles[2].writes);
  EXPECT_EQ(roles[2].use, Use::Computed);
  EXPECT_EQ(roles[3].keywords, "up/down");
  EXPECT_TRUE(roles[3].isOptional);
  EXPECT_EQ(roles[4].kinds, "%k");
  EXPECT_EQ(form.flagsTested, 1U);
  EXPECT_EQ(form.flagsSet, 7U);
  EXPECT_TRUE(form.cancels && form.adds);
}

TEST(RoleLanguage, ExpandsNamesAndKeepsTheOrderOfLines) {
  const FormTable<ToyForm> table("in r: {,v}add{b,w}  # not: this\n\n  sub\n: addw\n");
  for (const char* name : {"addb", "vaddb", "vaddw", "sub"})
    EXPECT_THAT(table.find(name), ElementsAre(0)) << name;
  EXPECT_THAT(table.find("addw"), ElementsAre(0, 1));
  for (const char* name : {"add", "this", ""}) EXPECT_THAT(table.find(name), ElementsAre()) << name;
  EXPECT_EQ(table.select("addw", [](const ToyForm& form) { return form.roles.empty(); }), &table.forms()[1]);
}

TEST(RoleLanguage, MatchesKeywordsAndOptionalOperands) {
  struct Text {
    std::string_view text;
  };
  const FormTable<ToyForm> table("in r, 'up/down'?, out (%k): op");
  const auto accepts = [&](const std::vector<Text>& operands) {
    return firstForm(table, "op").accepts(std::span(operands), [](Text operand, const ToyRole& role) {
      return operand.text == role.kinds;
    });
  };
  EXPECT_TRUE(accepts({{"r"}}));
  EXPECT_TRUE(accepts({{"r"}, {"DOWN"}}));
  EXPECT_FALSE(accepts({}));
  EXPECT_FALSE(accepts({{"up"}}));
  EXPECT_FALSE(accepts({{"r"}, {"up/down"}}));
  EXPECT_FALSE(accepts({{"r"}, {"up"}, {"%k"}}));
}

TEST(RoleLanguage, ATransferWithNoLabelIsIndirect) {
  const FormTable<ToyForm> table(
      "label; jump: j\nin r; jump: jr\nlabel, out (%l); call: c\nin r; call: cr\n");
  EXPECT_EQ(firstForm(table, "j").flow, Flow::Jump);
  EXPECT_EQ(firstForm(table, "jr").flow, Flow::IndirectJump);
  EXPECT_EQ(firstForm(table, "c").flow, Flow::Call);
  EXPECT_EQ(firstForm(table, "cr").flow, Flow::IndirectCall);
  EXPECT_TRUE(table.endsInName("c"));
  EXPECT_FALSE(table.endsInName("cr"));
}

TEST(RoleLanguage, NamesTheWordThatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"in nonsense: a", "'nonsense' in 'in nonsense'"},
      {"in r even: a", "'even'"},
      {"in r; subtract: a", "'subtract'"},
      {"flags C\n; sets=Z: a", "'sets=Z'"},
      {"; sets=all: a", "'sets=all'"},
      {"in: a", "in 'in'"},
      {"in r,, in r: a", "in 'in r,, in r'"},
      {"in (%k), in r: a", "'r'"},
      {"imm?, in r: a", "'r'"},
      {"in r a", "'a' in 'in r a'"},
      {"  a", "'a'"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { const FormTable<ToyForm> table(each.first); },
                testing::ThrowsMessage<CompileError>(HasSubstr(each.second)))
        << each.first;
  }
}

}  // namespace
}  // namespace usm::assembly
