#include <dlfcn.h>
#include <gmock/gmock.h>

#include <sstream>
#include <thread>

#include "driver/driver.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

Program loadText(const std::string& name, std::string_view text, const Options& options = {}) {
  Result<Program> program = load(Source::fromText(name, text), options);
  if (!program) throw std::runtime_error(program.error().text());
  return std::move(*program);
}

// The results, or the cause of the error.
std::vector<std::string> call(Program& program, const char* name,
                              const std::vector<std::string>& arguments = {}) {
  const auto results = program.call(name, arguments);
  return results ? *results : std::vector{results.error().cause};
}

// As "r-xp", or empty if nothing is mapped there.
std::string permissionsAt(const void* address) {
  std::istringstream maps(readFile("/proc/self/maps"));
  for (std::string range, permissions, rest; maps >> range >> permissions && std::getline(maps, rest);) {
    const auto place = reinterpret_cast<uintptr_t>(address);
    if (place >= std::stoull(range, nullptr, 16) &&
        place < std::stoull(range.substr(range.find('-') + 1), nullptr, 16)) {
      return permissions;
    }
  }
  return "";
}

TEST(Program, NoPageIsWritableAndExecutable) {
  Program program = loadText("a.usm",
                             "var @variable $64 #1\nconst @constant $64 #2\nconst @pointer $64 @variable\n"
                             "func @f {\n ret\n}\n");
  EXPECT_EQ(permissionsAt(program.addressOf("f")), "r-xp");
  EXPECT_EQ(permissionsAt(program.addressOf("constant")), "r--p");
  EXPECT_EQ(permissionsAt(program.addressOf("pointer")), "r--p");
  EXPECT_EQ(permissionsAt(program.addressOf("variable")), "rw-p");
  EXPECT_EQ(*static_cast<void**>(program.addressOf("pointer")), program.addressOf("variable"));

  const auto both = load(Source::fromText("a.ssa", "section \"s\" \"awx\" data $a = { w 1 }"));
  EXPECT_THAT(both.error().cause, HasSubstr("writable and executable"));
}

int twice(int value) { return 2 * value; }

TEST(Program, ReachesACalleeAndADatumThatAreFarAway) {
  static int datum = 21;
  Program program =
      loadText("a.ssa", "function w $f() {\n@s\n %a =w loadw $datum\n %b =w call $twice(w %a)\n ret %b\n}\n",
               {.resolver = [](std::string_view name) {
                 return Resolution{name == "datum" ? &datum : reinterpret_cast<void*>(twice)};
               }});
  const intptr_t distance =
      reinterpret_cast<intptr_t>(program.addressOf("f")) - reinterpret_cast<intptr_t>(&datum);
  if (std::abs(distance) < intptr_t{1} << 32) GTEST_SKIP() << "the code was mapped near the test";
  EXPECT_THAT(call(program, "f"), ElementsAre("42"));
}

TEST(Program, IntegersOfAnyWidthGoInAndComeOut) {
  Program program = loadText("a.usm", R"(
func $5 @next5 $5 %a {
  $5 %b = add %a $5 #1
  ret %b
}
func $64 @same $64 %a {
  ret %a
}
)");
  EXPECT_THAT(call(program, "next5", {"15"}), ElementsAre("-16"));
  EXPECT_THAT(call(program, "next5", {"31"}), ElementsAre("0"));
  EXPECT_THAT(call(program, "next5", {"-16"}), ElementsAre("-15"));
  EXPECT_THAT(call(program, "same", {"0xFFFFFFFFFFFFFFFF"}), ElementsAre("-1"));
  EXPECT_THAT(call(program, "same", {"-9223372036854775808"}), ElementsAre("-9223372036854775808"));
  for (const char* wrong : {"32", "-17", "", "1.5", "0x", "--1", "1 ", "18446744073709551616"}) {
    EXPECT_THAT(call(program, "next5", {wrong}), ElementsAre(HasSubstr("not an integer of 5 bits"))) << wrong;
  }
  EXPECT_THAT(call(program, "same"), ElementsAre("'same' takes 1 argument, but is given 0"));
}

TEST(Program, FloatsAndSeveralResultsComeOut) {
  Program program = loadText("a.usm", R"(
func $8 $f32 $16 @small $16 %c $f32 %b $8 %a {
  ret %a %b %c
}
func $f64 $64 $3 $f64 @large $f64 %a $64 %b $3 %c {
  ret %a %b %c %a
}
)");
  EXPECT_THAT(call(program, "small", {"-300", "0.1", "255"}), ElementsAre("-1", "0.1", "-300"));
  EXPECT_THAT(call(program, "large", {"-1e300", "5", "4"}), ElementsAre("-1e+300", "5", "-4", "-1e+300"));
  EXPECT_THAT(call(program, "large", {"one", "5", "4"}), ElementsAre(HasSubstr("not a float")));
}

TEST(Program, RefusesToPassAnAggregateOrAnEnvironment) {
  Program program = loadText("a.ssa",
                             "type :t = { l, l }\nfunction $f(:t %a) {\n@s\n ret\n}\n"
                             "function $g(env %e) {\n@s\n ret\n}\nfunction $main(d %a) {\n@s\n ret\n}\n");
  EXPECT_THAT(call(program, "f", {"0"}), ElementsAre(HasSubstr("cannot be called from outside")));
  EXPECT_THAT(call(program, "g", {"0"}), ElementsAre(HasSubstr("environment")));
  EXPECT_THAT(program.runMain({"a"}).error().cause, HasSubstr("only argc, argv and envp"));
}

TEST(Program, ItsEndRunsItsOwnExitHandlersAndNoOthers) {
  constexpr std::string_view text =
      "function $handler() {\n@s\n storew 1, $flag\n ret\n}\n"
      "function $f() {\n@s\n call $atexit(l $handler)\n ret\n}\n";
  int flags[2] = {};
  std::optional<Program> programs[2];
  for (int i = 0; i < 2; i++) {
    programs[i] = loadText("a.ssa", text, {.resolver = [&](std::string_view name) {
                             return Resolution{name == "flag" ? &flags[i] : nullptr};
                           }});
    EXPECT_THAT(call(*programs[i], "f"), ElementsAre());
  }
  programs[0].reset();
  EXPECT_THAT(flags, ElementsAre(1, 0));
  programs[1].reset();
  EXPECT_THAT(flags, ElementsAre(1, 1));
}

TEST(Program, AThreadsCopyOfItsDataEndsWithIt) {
  Program program = loadText("a.ssa", "thread data $a = { w 5, z 100000000 }");
  int* copy = nullptr;
  std::thread([&] {
    copy = static_cast<int*>(program.addressOf("a"));
    EXPECT_EQ(std::exchange(*copy, 6), 5);
    EXPECT_EQ(permissionsAt(copy), "rw-p");
  }).join();
  EXPECT_EQ(permissionsAt(copy), "");
  EXPECT_EQ(*static_cast<int*>(program.addressOf("a")), 5);
}

TEST(Program, ReachesALibrarysThreadLocalData) {
  const TemporaryFolder folder;
  folder.write("x.c",
               "_Thread_local int libraryCount = 3; int *addressOfCount(void) { return &libraryCount; }\n");
  ASSERT_SUCCEEDS(runProcess({"cc", "-shared", "-fPIC", "x.c", "-o", "x.so"}, {.directory = folder.path()}));
  ASSERT_NE(dlopen(folder.pathOf("x.so").c_str(), RTLD_NOW | RTLD_GLOBAL), nullptr);
  Program program = loadText("a.ssa", R"(
function w $agrees() {
@start
  %theirs =l call $addressOfCount()
  %same =w ceql %theirs, extern thread $libraryCount
  ret %same
}
)");
  EXPECT_THAT(call(program, "agrees"), ElementsAre("1"));
  std::thread([&] { EXPECT_THAT(call(program, "agrees"), ElementsAre("1")); }).join();
}

}  // namespace
}  // namespace usm::test
