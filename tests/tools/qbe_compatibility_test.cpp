// What front ends rely on under QBE besides the language: addressing, rounding, and room in the frame.
#include <fmt/core.h>

#include <array>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::ContainsRegex, testing::Not;

class QbeCompatibility : public ToolFixture,
                         public testing::WithParamInterface<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    if (!tools.isAvailable()) GTEST_SKIP() << "needs " << tools.compiler << " and a way to run";
  }

  // Leaves the assembly in a.s.
  ProcessResult qbe(const std::string& text) const {
    const std::map<std::string, std::string> names{
        {"x86_64", "amd64_sysv"}, {"aarch64", "arm64"}, {"riscv64", "rv64"}};
    return runProcess({buildPath("bin/usm-qbe"), "-t", names.at(target), level, "-o", "a.s"},
                      {.input = text, .directory = folder.path()});
  }

  ProcessResult gcc(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), tools.compiler);
    return run(arguments);
  }

  std::string relocationsOf(const std::string& body) const {
    EXPECT_EQ(qbe("export function l $f() {\n@s\n" + body + "\n\tret %a\n}\n").status, 0);
    EXPECT_EQ(gcc({"-c", "a.s"}).status, 0);
    return run({"readelf", "--relocs", "--wide", "a.o"}).output;
  }

  const std::string target = std::get<0>(GetParam());
  const std::string level = std::get<1>(GetParam());
  const Toolchain tools = Toolchain::of(target);
};

TEST_P(QbeCompatibility, ReachesASymbolAsTheWordsBeforeItSay) {
  const auto got = ContainsRegex("_GOT");
  const auto localExec = ContainsRegex("_TPOFF32|_TLSLE_|RISCV_TPREL_");
  const auto initialExec = ContainsRegex("_GOTTPOFF|_TLSIE_|_TLS_GOT_");
  EXPECT_THAT(relocationsOf("%a =l copy $x"), testing::AllOf(ContainsRegex(" x [-+]"), Not(got)));
  EXPECT_THAT(relocationsOf("%a =l loadl $x\ncall extern $x()"), Not(got));
  EXPECT_THAT(relocationsOf("%extern =l copy 0\n%a =l add %extern, $x"), Not(got));
  EXPECT_THAT(relocationsOf("%a =l copy extern $x"), got);
  EXPECT_THAT(relocationsOf("%a =l copy extern\t$x\nstorel %a, $x"), got);
  EXPECT_THAT(relocationsOf("%a =l copy thread $x"), testing::AllOf(localExec, Not(initialExec)));
  EXPECT_THAT(relocationsOf("%a =l copy extern thread $x"), initialExec);
  EXPECT_THAT(relocationsOf("%a =l copy extern thread $x\nstorel %a, thread $x"), Not(localExec));
}

// Hare's linker script puts data there. x86_64's linker cannot relax a load from the GOT to such an address.
TEST_P(QbeCompatibility, LinksWithDataAtTwoGibibytes) {
  ASSERT_SUCCEEDS(qbe(
      "export data $counter = { w 0 }\nexport function $_start() {\n@s\n\tstorew 1, $counter\n\thlt\n}\n"));
  ASSERT_SUCCEEDS(gcc({"-nostdlib", "-static", "-Wl,-Ttext=0x8000000,-Tdata=0x80000000", "a.s"}));
}

// QBE assumes nothing about the alignment of data that it does not define.
TEST_P(QbeCompatibility, ReachesDataInTheExecutableAndInALibrary) {
  folder.write("library.c", "int far = 1; __thread int farThread = 2;");
  folder.write("near.c",
               "__thread int nearThread = 4;\n"
               "__asm__(\".data; .balign 8; .byte 0; .globl odd; odd: .8byte 8; .text\");");
  ASSERT_SUCCEEDS(qbe(R"(thread data $own = { w 16 }
    export function w $main() {
    @s
      %a =w loadw extern $far
      %b =w loadw extern thread $farThread
      %c =w loadw thread $nearThread
      %d =l loadl $odd
      %e =w loadw thread $own
      %f =w call $abs(w -32)
      %a =w or %a, %b
      %a =w or %a, %c
      %a =w or %a, %d
      %a =w or %a, %e
      %a =w or %a, %f
      ret %a
    })"));
  ASSERT_SUCCEEDS(gcc({"-shared", "-fPIC", "library.c", "-o", "library.so"}));
  ASSERT_SUCCEEDS(gcc({"-pie", "-fPIE", "a.s", "near.c", folder.pathOf("library.so"), "-o", "a"}));
  EXPECT_EQ(tools.run({folder.pathOf("a")}).status, 63);
}

// The thread-local data is larger than what the C library sets aside for initial-exec.
TEST_P(QbeCompatibility, UsmSsaMakesALibraryThatDlopenLoads) {
  folder.write("library.ssa", R"(export data $shared = { w 2 }
    export thread data $large = { w 40, z 1000000 }
    export function w $answer() {
    @s
      %a =w loadw $shared
      %b =w loadw thread $large
      %a =w add %a, %b
      ret %a
    })");
  folder.write("main.c", R"(#include <dlfcn.h>
    int main(int count, char** words) {
      void* library = dlopen(words[1], RTLD_NOW);
      return library ? ((int (*)(void))dlsym(library, "answer"))() : 1;
    })");
  ASSERT_SUCCEEDS(tool({"-t", target, level, "-c", "library.ssa", "-o", "library.o"}));
  ASSERT_SUCCEEDS(gcc({"-shared", "library.o", "-o", "library.so"}));
  ASSERT_SUCCEEDS(gcc({"main.c", "-o", "a"}));
  EXPECT_EQ(tools.run({folder.pathOf("a"), folder.pathOf("library.so")}).status, 42);
}

// Each slot has a neighbour on either side, and all of them escape.
TEST_P(QbeCompatibility, EnlargesASlotThatIsOverrunAtAConstantOffset) {
  folder.write("driver.c", "void keep(void* a, void* b, void* c, void* d, void* e) {}");
  ASSERT_SUCCEEDS(qbe(R"(data $ones = { l -1, l -1 }
    export function w $main() {
    @s
      %a =l alloc8 8
      %copied =l alloc8 8
      %b =l alloc8 8
      %stored =l alloc8 8
      %c =l alloc8 8
      storel 2, %a
      storel 8, %b
      storel 32, %c
      call $keep(l %a, l %copied, l %b, l %stored, l %c)
      blit $ones, %copied, 16
      %p =l copy %stored
      %p =l add %p, 8
      storel -1, %p
      call $keep(l %a, l %copied, l %b, l %stored, l %c)
      %x =w loadw %a
      %y =w loadw %b
      %z =w loadw %c
      %x =w or %x, %y
      %x =w or %x, %z
      ret %x
    })"));
  ASSERT_SUCCEEDS(gcc({"a.s", "driver.c", "-o", "a"}));
  EXPECT_EQ(tools.run({folder.pathOf("a")}).status, 42);
}

struct FloatOperation {
  const char* qbe;  // from %a and %b to %r, all `d`
  const char* c;    // the same, from a and b
  const char* a;
  const char* b;
};

// Each gives another result in some mode. The last ones do so by the sign of a zero.
constexpr auto operations = std::to_array<FloatOperation>({
    {"%r =d add %a, %b", "a + b", "1", "1e-30"},
    {"%r =d sub %a, %b\n%r =d add %r, %b", "a - b + b", "-0.5", "4503599627370496."},
    {"%r =d mul %a, %b", "a * b", "0.1", "0.3"},
    {"%r =d div %a, %b", "a / b", "1", "3"},
    {"%n =d neg %a\n%r =d mul %n, %b\n%r =d neg %r", "-(double)(volatile double){-a * b}", "0.1", "0.3"},
    {"%s =s truncd %a\n%r =d exts %s", "(float)a", "0.1", "0"},
    {"%i =w dtosi %a\n%s =s swtof %i\n%r =d exts %s", "(float)(int)a", "16777217", "0"},
    {"%i =w dtoui %a\n%s =s uwtof %i\n%r =d exts %s", "(float)(unsigned)a", "4294967295.", "0"},
    {"%i =l dtosi %a\n%i =l add %i, 1\n%r =d sltof %i", "(double)((long)a + 1)", "1e18", "0"},
    {"%i =l dtoui %a\n%i =l add %i, 1\n%r =d ultof %i", "(double)((unsigned long)a + 1)", "1e19", "0"},
    {"%r =d sub %a, %b", "a - b", "1", "1"},
    {"%r =d sub %a, d_0", "a - b", "0", "0"},
    {"%r =d add %a, d_-0", "a + b", "0", "-0."},
});

// Four ways in which an operation can meet the call that changes the mode.
constexpr std::string_view roundingFunctions = R"(
function d $operation{0}(d %a, d %b) {{
@s
  {1}
  ret %r
}}
export function d $inlined{0}(w %mode) {{
@s
  call $fesetround(w %mode)
  %r =d call $operation{0}(d d_{2}, d d_{3})
  call $fesetround(w 0)
  ret %r
}}
export function d $repeated{0}(w %mode, d %a, d %b) {{
@s
  {1}
  stored %r, $sink
  call $fesetround(w %mode)
  {1}
  call $fesetround(w 0)
  jnz %mode, @changed, @unchanged
@changed
  ret %r
@unchanged
  %r =d loadd $sink
  ret %r
}}
export function d $looped{0}(w %mode, d %a, d %b, w %count) {{
@s
@loop
  call $fesetround(w %mode)
  {1}
  call $fesetround(w 0)
  %count =w sub %count, 1
  jnz %count, @loop, @end
@end
  ret %r
}}
export function d $constant{0}(w %mode) {{
@s
  %a =d copy d_{2}
  %b =d copy d_{3}
  call $fesetround(w %mode)
  {1}
  call $fesetround(w 0)
  ret %r
}}
)";

constexpr std::string_view roundingChecks = R"(
  for (int i = 0; i < 4; i++) {{
    double inlined{0}(int), repeated{0}(int, double, double), looped{0}(int, double, double, int), constant{0}(int);
    volatile double a = {2}, b = {3}, nearest = {1}, rounded;
    fesetround(modes[i]);
    rounded = {1};
    fesetround(FE_TONEAREST);
    expect("inlined{0}", inlined{0}(modes[i]), rounded);
    expect("repeated{0}", repeated{0}(modes[i], a, b), rounded);
    expect("looped{0}", looped{0}(modes[i], a, b, 3), rounded);
    expect("constant{0}", constant{0}(modes[i]), nearest);
  }})";

TEST_P(QbeCompatibility, RoundsInTheCurrentModeButFoldsAFunctionsOwnConstantsToNearest) {
  std::string text = "export data $sink = { d 0 }\n";
  std::string driver = R"(#include <fenv.h>
    #include <stdio.h>
    #include <string.h>
    const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    void expect(const char* name, double actual, double wanted) {
      if (memcmp(&actual, &wanted, sizeof actual)) printf("%s gives %a, not %a\n", name, actual, wanted);
    }
    int main(void) {)";
  for (size_t i = 0; i < operations.size(); i++) {
    const FloatOperation& operation = operations[i];
    text += fmt::format(roundingFunctions, i, operation.qbe, operation.a, operation.b);
    driver += fmt::format(roundingChecks, i, operation.c, operation.a, operation.b);
  }
  folder.write("driver.c", driver + "puts(\"done\");}");
  ASSERT_SUCCEEDS(qbe(text));
  ASSERT_SUCCEEDS(gcc({"-frounding-math", "driver.c", "a.s", "-lm", "-o", "a"}));
  EXPECT_EQ(tools.run({folder.pathOf("a")}).output, "done\n");
}

INSTANTIATE_TEST_SUITE_P(Targets, QbeCompatibility,
                         testing::Combine(testing::ValuesIn(builtTargets()), testing::Values("-O0", "-O2")),
                         [](const auto& test) {
                           return testName(std::get<0>(test.param) + std::get<1>(test.param));
                         });

}  // namespace
}  // namespace usm::test
