// After `ld -r`, our code shares a section with the C compiler's, from which the final link may delete bytes.
#include <fmt/format.h>

#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

// Every call in `shrinks` can be relaxed. The status says which kind of address went wrong.
constexpr std::string_view caller = R"(
#include <unwind.h>
long pick(long), other(long), viaLabel(void), callsBack(void);
extern long (*const table)(void);
static void* start;
static _Unwind_Reason_Code step(struct _Unwind_Context* context, void* count) {
  if (++*(int*)count == 2) start = (void*)_Unwind_GetRegionStart(context);
  return _URC_NO_REASON;
}
long back(void) {
  int count = 0;
  _Unwind_Backtrace(step, &count);
  return count;
}
void nothing(void) {}
void shrinks(void) { nothing(); nothing(); nothing(); nothing(); nothing(); nothing(); nothing(); nothing(); }
int main(void) {
  for (long n = 0; n < 8; n++) {
    if (pick(n) != 100 + n * n || other(n) != 100 + n * n) return 1;
  }
  if (viaLabel() != 8 || table() != 7) return 2;
  callsBack();
  return start == (void*)callsBack ? 42 : 3;
})";

std::string callee() {
  std::string text = "func $64 @pick $64 %n {\nswitch %n .out";
  for (int i = 0; i < 8; i++) text += fmt::format(" $64 #{0} .case{0}", i);
  for (int i = 0; i < 8; i++) text += fmt::format("\n.case{}\nret $64 #{}", i, 100 + i * i);
  return text + R"(
.out
ret %n
}
alias @other @pick
local func $64 @".Lseven" {
ret $64 #7
}
const @table $64 @".Lseven"
func $64 @viaLabel {
$64 %n = call @".Lseven"
%n = add %n $64 #1
ret %n
}
func $64 @back
func $64 @callsBack {
$64 %n = call @back
%n = add %n $64 #1
ret %n
}
)";
}

class PartialLink : public ToolFixture, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Targets, PartialLink, testing::ValuesIn(builtTargets()),
                         [](const auto& it) { return it.param; });

TEST_P(PartialLink, AddressesOfCodeSurviveRelaxation) {
  const Toolchain tools = Toolchain::of(GetParam());
  if (!tools.isAvailable()) GTEST_SKIP() << "needs " << tools.compiler;
  folder.write("main.c", std::string(caller));
  folder.write("a.usm", callee());
  ASSERT_SUCCEEDS(run({tools.compiler, "-c", "-funwind-tables", "main.c"}));
  for (const std::string output : {"a.o", "a.s"}) {
    SCOPED_TRACE(output);
    ASSERT_SUCCEEDS(
        tool({"-t", GetParam(), "-O0", "-g", output == "a.o" ? "-c" : "-S", "a.usm", "-o", output}));
    ASSERT_SUCCEEDS(run({tools.compiler, "-r", "-nostdlib", "main.o", output, "-o", "both.o"}));
    ASSERT_SUCCEEDS(run({tools.compiler, "both.o", "-o", "program"}));
    EXPECT_EQ(tools.run({folder.pathOf("program")}).status, 42);

    // The symbol table says where the first function is, and each debug table has to agree.
    const std::string symbol = shell("readelf -sW program | grep -m1 ' pick$' | awk '{print $2}'").output;
    const uint64_t address = std::stoull(symbol, nullptr, 16);
    EXPECT_THAT(shell("readelf --debug-dump=info program").output,
                testing::ContainsRegex(fmt::format("DW_AT_low_pc +: (0x)?{:x}\n", address)));
    EXPECT_THAT(shell("readelf --debug-dump=rawline program").output,
                testing::ContainsRegex(fmt::format("set Address to (0x)?{:x}\n", address)));
    EXPECT_THAT(shell("readelf --debug-dump=aranges program").output,
                testing::HasSubstr(fmt::format(" {:016x} ", address)));
  }
}

}  // namespace
}  // namespace usm::test
