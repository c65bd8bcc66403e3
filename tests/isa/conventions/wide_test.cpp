// Wide integers cross calls as gcc's __int128 does, and beyond that as its struct of words.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

struct WideType {
  std::string passing;
  std::string ours;
  std::string theirs;
  std::string normalized;  // the C value `x`, as it is passed
};

// Each signature has some words, a wide integer, a word and another wide integer. Its function mixes them.
// `ours` is called by C, and `relay` calls C's `theirs`. Each has a variadic twin.
class WidePrograms {
 public:
  void add(const WideType& type, unsigned leadingWords) {
    const unsigned id = count_++;
    std::string parameters;
    std::string arguments;
    std::string reads;
    std::string cParameters;
    std::string cArguments;
    std::string cReads;
    for (unsigned i = 1; i <= leadingWords; i++) {
      parameters += fmt::format(" $64 %w{}", i);
      arguments += fmt::format(" %w{}", i);
      reads += fmt::format("$64 %w{} = vaarg %list\n", i);
      cParameters += fmt::format("long w{}, ", i);
      cArguments += fmt::format("{}L, ", 11 * i);
      cReads += fmt::format("long w{} = va_arg(list, long); ", i);
    }
    const std::string passed = type.passing + " " + type.ours;
    parameters = fmt::format("$64 %w0{0} {1} %a $64 %between {1} %b", parameters, passed);
    const std::string mix = fmt::format(
        "$64 %word = sub %between %w{0}\n{1} %r = zext %word\n%r = xor %r %a\n%b = and %b {1} #-256\n%r = "
        "xor %r %b\nret %r\n",
        leadingWords, type.ours);
    usm += fmt::format(
        "func {passed} @ours{id} {parameters} {{\n{mix}}}\n"
        "func {passed} @oursVariadic{id} $64 %w0 ... {{\n$64 %list = slot $64 #32 $64 #8\nvastart "
        "%list\n{reads}"
        "{type} %a = vaarg %list\n$64 %between = vaarg %list\n{type} %b = vaarg %list\n{mix}}}\n"
        "func {passed} @theirs{id} {parameters}\nfunc {passed} @theirsVariadic{id} $64 ...\n"
        "func {passed} @relay{id} {parameters} {{\n{type} %r = call @theirs{id} %w0{arguments} %a %between "
        "%b\nret %r\n}}\n"
        "func {passed} @relayVariadic{id} {parameters} {{\n"
        "{type} %r = call @theirsVariadic{id} %w0{arguments} {passing} %a %between {passing} %b\nret "
        "%r\n}}\n",
        fmt::arg("passed", passed), fmt::arg("id", id), fmt::arg("parameters", parameters),
        fmt::arg("mix", mix), fmt::arg("reads", reads), fmt::arg("type", type.ours),
        fmt::arg("arguments", arguments), fmt::arg("passing", type.passing));
    c += fmt::format(
        "typedef {type} T{id};\ntypedef T{id} Fixed{id}(long w0, {parameters}T{id} a, long between, T{id} "
        "b);\n"
        "Fixed{id} ours{id}, relay{id}, relayVariadic{id};\nT{id} oursVariadic{id}(long, ...);\n"
        "T{id} theirs{id}(long w0, {parameters}T{id} a, long between, T{id} b) {{\n"
        "  mix(&a, &b, between - w{last}, sizeof a); return a; }}\n"
        "T{id} theirsVariadic{id}(long w0, ...) {{ va_list list; va_start(list, w0); {reads}\n"
        "  T{id} a = va_arg(list, T{id}); long between = va_arg(list, long); T{id} b = va_arg(list, T{id});\n"
        "  mix(&a, &b, between - w{last}, sizeof a); return a; }}\n"
        "static T{id} value{id}(int seed) {{ T{id} x; fill(&x, sizeof x, seed); return {normalized}; }}\n"
        "#define CALL{id}(f) f(5, {arguments}value{id}({id}), 1234567L, value{id}(200 + {id}))\n",
        fmt::arg("type", type.theirs), fmt::arg("id", id), fmt::arg("parameters", cParameters),
        fmt::arg("last", leadingWords), fmt::arg("reads", cReads), fmt::arg("normalized", type.normalized),
        fmt::arg("arguments", cArguments));
    for (const char* name : {"ours", "oursVariadic", "relay", "relayVariadic"}) {
      main_ += fmt::format(
          "{{ T{0} x = CALL{0}({1}{0}), y = CALL{0}(theirs{0}); if (memcmp(&x, &y, sizeof x)) "
          "puts(\"{1}{0}\"); }}\n",
          id, name);
    }
  }

  void finish() { c += "int main(void) {\n" + main_ + "puts(\"done\");\n}\n"; }

  std::string usm;
  std::string c = R"(
    #include <stdarg.h>
    #include <stdio.h>
    #include <string.h>
    static void fill(void* value, size_t size, int seed) {
      for (size_t i = 0; i < size; i++) ((char*)value)[i] = (char)(37 * seed + 101 * i);
    }
    static void mix(void* a, const void* b, long word, size_t size) {
      for (size_t i = 1; i < size; i++) ((char*)a)[i] ^= ((const char*)b)[i];
      for (size_t i = 0; i < 8; i++) ((char*)a)[i] ^= (char)(word >> 8 * i);
    }
  )";

 private:
  unsigned count_ = 0;
  std::string main_;
};

using WideConventions = testing::TestWithParam<std::string>;

TEST_P(WideConventions, AgreeWithGccWhereverTheRegistersRunOut) {
  const Toolchain toolchain = Toolchain::of(GetParam());
  if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler << " and a way to run";
  WidePrograms programs;
  for (const WideType& type :
       {WideType{"", "$128", "__int128", "x"},
        {"signext", "$100", "__int128", "(__int128)((unsigned __int128)x << 28) >> 28"},
        {"zeroext", "$100", "unsigned __int128", "x << 28 >> 28"},
        {"", "$192", "struct { long words[3]; }", "x"}}) {
    for (unsigned leadingWords = 0; leadingWords < 10; leadingWords++) programs.add(type, leadingWords);
  }
  programs.finish();
  const TemporaryFolder folder;
  const std::string theirs = folder.pathOf("theirs.o");
  const std::string ours = folder.pathOf("ours.o");
  const std::string program = folder.pathOf("program");
  ProcessResult step = runProcess(
      {toolchain.compiler, "-c", "-Wno-psabi", folder.write("theirs.c", programs.c), "-o", theirs});
  for (const char* level : {"-O0", "-O2"}) {
    if (step.status == 0)
      step = runTool(
          {"-c", level, "--verify", "-t", GetParam(), folder.write("ours.usm", programs.usm), "-o", ours});
    if (step.status == 0) step = runProcess({toolchain.compiler, theirs, ours, "-o", program});
    if (step.status == 0) step = toolchain.run({program});
    EXPECT_EQ(step.output, "done\n") << level << ": " << step;
  }
}

INSTANTIATE_TEST_SUITE_P(, WideConventions, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
