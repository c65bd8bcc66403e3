// The text and the bitcode of one module give the same object, or are refused for the same cause. LLVM's
// tools make both forms, and the text reader is the oracle.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "driver/driver.h"
#include "formats/llvm/translate/property_table.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"
#include "tools/testing/test_case.h"

namespace usm::test {
namespace {

// Whether they compile.
bool expectSameObjects(const std::string& text, const std::string& bitcode, Options options) {
  bool compiles = true;
  options.pluginDirectory = pluginDirectory();
  for (const bool optimizes : {false, true}) {
    SCOPED_TRACE(fmt::format("{} -O{}", options.target, optimizes ? 2 : 0));
    options.optimizes = optimizes;
    const auto wanted = compile(Source::fromText("module.ll", text), Product::Object, options);
    const auto found = compile(Source::fromText("module.ll", bitcode), Product::Object, options);
    compiles &= wanted && found;
    if (wanted && found) {
      EXPECT_TRUE(found->str() == wanted->str()) << "the objects differ";
    } else if (wanted || found) {
      ADD_FAILURE() << "only the " << (wanted ? "bitcode" : "text")
                    << " is refused: " << (wanted ? found : wanted).error().text();
    } else {
      // The text reader may go on to say what it expected.
      const std::string& cause = wanted.error().cause;
      EXPECT_THAT(found.error().cause, testing::HasSubstr(cause.substr(0, cause.find(": expected"))));
    }
  }
  return compiles;
}

std::vector<target_tests::TestCase> textCasesIn(const std::string& path) {
  if (path.ends_with(".ll")) return {{.name = path, .source = readFile(path)}};
  auto cases = *target_tests::readTestCases(*Source::fromFile(path));
  std::erase_if(cases, [](const auto& it) { return it.language != "llvm"; });
  return cases;
}

// A file of the suite, and a version of LLVM.
class TextCases : public testing::TestWithParam<std::tuple<std::string, int>> {};

TEST_P(TextCases, GiveTheSameObjectAsBitcode) {
  const auto& [file, version] = GetParam();
  const std::string assembler = fmt::format("llvm-as-{}", version);
  if (!isInstalled(assembler)) GTEST_SKIP() << "needs " << assembler;
  for (const target_tests::TestCase& test : textCasesIn(sourcePath("tests/" + file))) {
    SCOPED_TRACE(test.place + " " + test.name);
    // LLVM refuses invalid cases, and the syntax of later versions. It may also fold and upgrade what it
    // reads.
    const ProcessResult bitcode = runProcess({assembler, "-o", "-"}, {.input = test.source});
    if (bitcode.status != 0) continue;
    const ProcessResult text = runProcess({fmt::format("llvm-dis-{}", version)}, {.input = bitcode.output});
    ASSERT_SUCCEEDS(text);
    for (const std::string& target : builtTargets()) {
      if (test.appliesTo(target))
        expectSameObjects(text.output, bitcode.output, {.target = target, .cpu = test.cpuFor(target)});
    }
  }
}

std::vector<std::string> filesWithText() {
  std::vector<std::string> files = filesBelow(sourcePath("tests"), ".ll");
  for (const std::string& file : filesBelow(sourcePath("tests"), ".yaml")) {
    if (readFile(sourcePath("tests/" + file)).find("language: llvm") != std::string::npos)
      files.push_back(file);
  }
  return files;
}

INSTANTIATE_TEST_SUITE_P(Bitcode, TextCases,
                         testing::Combine(testing::ValuesIn(filesWithText()), testing::Values(19, 22)),
                         [](const auto& test) {
                           return testName(
                               fmt::format("{}_{}", std::get<0>(test.param), std::get<1>(test.param)));
                         });

// Here the text is not LLVM's own print of the bitcode, so its globals are in another order.
TEST(Bitcode, GivesTheObjectOfTheTextThatItWasMadeFrom) {
  if (!isInstalled("llvm-as-22")) GTEST_SKIP() << "needs llvm-as-22";
  const std::string text = readFile(sourcePath("tests/formats/bitcode/corners.ll"));
  const ProcessResult bitcode = runProcess({"llvm-as-22"}, {.input = text});
  ASSERT_SUCCEEDS(bitcode);
  for (const std::string& target : builtTargets())
    EXPECT_TRUE(expectSameObjects(text, bitcode.output, {.target = target}));
}

// Ways to spell a name of the table. The first that LLVM accepts is the one that is tried.
std::vector<std::string> modulesNaming(llvm::Place place, std::string_view name) {
  std::vector<std::string> modules;
  const auto add = [&](std::string_view before, std::initializer_list<std::string_view> values,
                       std::string_view after) {
    for (const std::string_view value : values)
      modules.push_back(fmt::format("{}{}{}{}\n", before, name, value, after));
  };
  switch (place) {
    case llvm::Place::ValueAttribute:
      add("define void @f(ptr ", {"", "(i64)", " 8", "(8)", "(none)", "(nan)", "((0, 8))", "(i128 -1, 5)"},
          " %p) { ret void }");
      break;
    case llvm::Place::Attribute:
      add("define void @f(i64 %n) ", {"", "(0)", "(32)", "(none)", "(\"alloc\")"}, " { ret void }");
      add("define void @f() \"", {"\"=\"1\""}, " { ret void }");
      break;
    case llvm::Place::Qualifier:
      add("@x = ", {"", "(1)"}, " global i32 0");
      add("@x = ", {""}, " global i32");
      add("@x = thread_local(", {""}, ") global i32 0");
      add("@x = global i32 0, ", {"", " \"large\""}, "");
      add("define void @f() ", {" \"shadow-stack\"", " ptr @f"}, " { ret void }");
      break;
    case llvm::Place::Comdat: add("$x = comdat ", {""}, "\n@x = global i32 0, comdat"); break;
    case llvm::Place::Convention: add("define ", {""}, " i32 @f(i32 %x) { ret i32 %x }"); break;
    case llvm::Place::Metadata:
      if (name.starts_with("llvm.")) add("!0 = !{i32 1, !\"wchar_size\", i32 4}\n!", {""}, " = !{!0}");
      add("!0 = !{}\ndefine void @f() !", {""}, " !0 { ret void }");
      break;
    case llvm::Place::ModuleFlag:
      add("!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"", {""}, "\", i32 1}");
      break;
    default: break;
  }
  return modules;
}

TEST(Bitcode, GivesEachPropertyTheVerdictOfTheText) {
  if (!isInstalled("llvm-as-22")) GTEST_SKIP() << "needs llvm-as-22";
  unsigned triedCount = 0;
  for (const llvm::Property& property : llvm::table::properties) {
    forEachName(property, [&](std::string_view name) {
      for (const std::string& text : modulesNaming(property.place, name)) {
        const ProcessResult bitcode = runProcess({"llvm-as-22", "-disable-verify"}, {.input = text});
        if (bitcode.status != 0) continue;
        SCOPED_TRACE(text);
        expectSameObjects(text, bitcode.output, {.target = "x86_64"});
        triedCount++;
        return;
      }
    });
  }
  EXPECT_GT(triedCount, 250U);
}

// A sample, a version of clang and a target.
class ClangOutput : public testing::TestWithParam<std::tuple<std::string, int, std::string>> {};

TEST_P(ClangOutput, GivesTheSameObjectAsBitcode) {
  const auto& [sample, version, target] = GetParam();
  const std::string clang = fmt::format("clang-{}", version);
  if (!isInstalled(clang)) GTEST_SKIP() << "needs " << clang;
  const std::vector<std::string> flagSets[] = {{"-O0", "-g", "-fno-discard-value-names"},
                                               {"-O2", "-Xclang", "-disable-llvm-passes", "-fPIC"},
                                               {"-O3", "-g", "-ffast-math", "-fstack-protector-strong"},
                                               {"-O2", "-flto=thin", "-frounding-math"},
                                               {"-O1", "-flto", "-gline-tables-only"}};
  for (const std::vector<std::string>& flags : flagSets) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(flags, " ")));
    std::vector<std::string> command{
        clang, fmt::format("--target={}-linux-gnu", target), "-w", "-emit-llvm", "-o",
        "-",   sourcePath("tests/formats/bitcode/" + sample)};
    command.insert(command.end(), flags.begin(), flags.end());
    command.emplace_back("-c");
    const ProcessResult bitcode = runProcess(command);
    command.back() = "-S";
    const ProcessResult text = runProcess(command);
    ASSERT_SUCCEEDS(bitcode);
    ASSERT_SUCCEEDS(text);
    EXPECT_TRUE(expectSameObjects(text.output, bitcode.output, {.debugInfo = DebugInfo::IfInputHasIt}));
  }
}

INSTANTIATE_TEST_SUITE_P(Bitcode, ClangOutput,
                         testing::Combine(testing::Values("sample.c", "sample.cc"), testing::Values(19, 22),
                                          testing::ValuesIn(builtTargets())),
                         [](const auto& test) {
                           return testName(fmt::format("{}_{}_{}", std::get<0>(test.param),
                                                       std::get<1>(test.param), std::get<2>(test.param)));
                         });

}  // namespace
}  // namespace usm::test
