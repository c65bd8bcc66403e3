#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class Embedding : public ToolFixture {
 protected:
  static constexpr std::string_view numbers = "6765\n111\n21\n";

  // Uses nothing but what is under `prefix`, in every way that the manual gives.
  void expectWorks(const std::string& prefix) const {
    const std::string names =
        "set -e; prefix=$PWD/" + prefix + "; examples=$prefix/share/doc/usm-ssa/examples; ";
    const auto outputOf = [&](const std::string& script) {
      const ProcessResult result = shell(names + script);
      EXPECT_EQ(result.status, 0) << script << result;
      return result.output;
    };
    EXPECT_EQ(outputOf("$prefix/bin/usm-ssa --entry sum $examples/sum.usm -- 100"), "5050\n");
    EXPECT_THAT(outputOf("echo 'export data $d = { w 1 }' | $prefix/bin/usm-qbe -t rv64"), HasSubstr("d:"));
    EXPECT_EQ(
        outputOf(
            "echo 'int main() { return 7; }' | USM_FALLBACK=never $prefix/bin/usm-c++ -x c++ - -o seven; "
            "./seven || echo $?"),
        "7\n");
    EXPECT_THAT(
        outputOf("MANWIDTH=100 man --warnings -M $prefix/share/man usm-ssa usm-c++ usm-rustc usm-qbe 2>&1"),
        testing::AllOf(HasSubstr("--check-abi"), HasSubstr("amd64_sysv"),
                       testing::Not(HasSubstr("warning: "))));
    EXPECT_EQ(outputOf("cc $examples/tutorial/tiny.c $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config "
                       "--cflags --libs usm) -o tiny; "
                       "./tiny $examples/tutorial/numbers.tiny"),
              numbers);
    EXPECT_EQ(outputOf("cmake -G Ninja -S $examples/tutorial -B found -DCMAKE_PREFIX_PATH=$prefix >&2; cmake "
                       "--build found >&2; "
                       "found/tiny $examples/tutorial/numbers.tiny"),
              numbers);
    EXPECT_EQ(outputOf("! grep -rIlF -e '" + buildPath("") + "' -e '" + sourcePath("") +
                       "' $prefix && ! readelf -d $prefix/bin/* $prefix/lib/*.so $prefix/lib/usm/*.so | grep "
                       "'RUNPATH.*[[:]/'"),
              "");
  }
};

TEST_F(Embedding, TheTutorialRunsAtBothLevels) {
  ASSERT_SUCCEEDS(linkWithLibrary("gcc", sourcePath("examples/tutorial/tiny.c"), "tiny"));
  const std::string program = sourcePath("examples/tutorial/numbers.tiny");
  EXPECT_EQ(run({"./tiny", program}).output, numbers);
  EXPECT_EQ(run({"./tiny", "-O2", "-g", program}).output, numbers);
  EXPECT_THAT(run({"./tiny", "--ssa", program}).output, HasSubstr("%steps_1 = phi"));
  folder.write("status.tiny", "fn main() { return 2 + 3 * 4 - -6 / 2 - 1 + (1 <= 1); }");
  EXPECT_EQ(run({"./tiny", "status.tiny"}).status, 17);
  folder.write("bad.tiny", "fn main() {\n  return x;\n}");
  EXPECT_EQ(run({"./tiny", "bad.tiny"}).errors, "bad.tiny:2: error: unknown name, at 'x'\n");
}

TEST_F(Embedding, TheManualsProgramsRun) {
  const std::string manual = readFile(sourcePath("docs/library.md"));
  for (const auto& [fence, compiler, name] :
       {std::tuple("```c\n#", "gcc", "first.c"), std::tuple("```cpp\n#", "g++", "first.cpp")}) {
    const size_t start = manual.find('#', manual.find(fence));
    ASSERT_NE(start, manual.npos);
    ASSERT_SUCCEEDS(linkWithLibrary(
        compiler, folder.write(name, manual.substr(start, manual.find("```", start) - start)), "first"));
    EXPECT_EQ(run({"./first"}).output, "5050\n");
  }
}

TEST_F(Embedding, PythonDrivesTheLibrary) {
  const ProcessResult result = run({"python3", sourcePath("examples/python/polynomial.py"), "--library",
                                    buildPath("lib/libusm.so"), "2", "0.5", "1"});
  EXPECT_EQ(result.output, "1.0 3.5 10.0 20.5\n") << result;
}

TEST_F(Embedding, TheLibraryExportsWhatItsHeaderDeclares) {
  const ProcessResult exported =
      shell("nm -D --extern-only --defined-only --without-symbol-versions '" + buildPath("lib/libusm.so") +
            "' | awk '$2 != \"A\" { print $3 }' | sort");
  const ProcessResult declared =
      shell("grep -oP '^[a-z].*\\b\\Kusm_\\w+(?=\\()' '" + sourcePath("include/usm/usm.h") + "' | sort");
  EXPECT_THAT(exported.output, HasSubstr("usm_compile\n"));
  EXPECT_EQ(exported.output, declared.output);
}

TEST_F(Embedding, AnInstalledTreeCanBeMoved) {
  ASSERT_SUCCEEDS(run({"cmake", "--install", buildPath(""), "--prefix", folder.pathOf("first")}));
  std::filesystem::rename(folder.pathOf("first"), folder.pathOf("moved"));
  expectWorks("moved");

  const ProcessResult plugin = shell(
      "example=moved/share/doc/usm-ssa/examples/plugin; cmake -G Ninja -S $example -B plugin "
      "-DCMAKE_PREFIX_PATH=$PWD/moved >&2 && "
      "cmake --build plugin >&2 && moved/bin/usm-ssa --plugin plugin/usm-accumulator.so --passes accumulator "
      "--entry factorial $example/factorial.usm -- 5");
  EXPECT_EQ(plugin.output, "120\n") << plugin;
}

TEST_F(Embedding, TheDebianPackageHoldsEverything) {
  ASSERT_SUCCEEDS(run({"cpack", "--config", buildPath("CPackConfig.cmake"), "-B", folder.path()}));
  EXPECT_THAT(shell("dpkg-deb --field usm-ssa_*.deb Depends").output, HasSubstr("libc6"));
  ASSERT_SUCCEEDS(shell("dpkg-deb --extract usm-ssa_*.deb contents"));
  expectWorks("contents/usr");
  for (const char* file : {"share/usm-ssa/starter/CMakeLists.txt", "share/usm-ssa/starter/src/plugin.cpp",
                           "share/usm-ssa/conformance/llvm/values.yaml", "lib/libusm-core.stub"})
    EXPECT_TRUE(exists(std::string("contents/usr/") + file)) << file;
}

}  // namespace
}  // namespace usm::test
