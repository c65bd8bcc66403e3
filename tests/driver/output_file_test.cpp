#include <csignal>

#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre, testing::HasSubstr, testing::StartsWith;

class OutputFile : public ToolFixture {
 protected:
  void SetUp() override {
    folder.write("a.ssa", answer);
    expected = tool({"a.ssa"}).output;
    ASSERT_THAT(expected, HasSubstr("@main"));
  }

  std::string expected;
};

TEST_F(OutputFile, BadInputLeavesItAsItWas) {
  folder.write("bad.ssa", manyFunctions(100, {99}));
  folder.write("out", "precious");
  for (const char* product : {"--verify", "-S", "-c"}) {
    EXPECT_EQ(tool({product, "bad.ssa", "-o", "out"}).status, 1);
    EXPECT_EQ(tool({product, "bad.ssa"}).output, "");
  }
  EXPECT_EQ(read("out"), "precious");
  EXPECT_THAT(filesBelow(folder.path(), ""), ElementsAre("a.ssa", "bad.ssa", "out"));
}

TEST_F(OutputFile, AWriteThatFailsHalfwayLeavesItAsItWas) {
  folder.write("a.ssa", manyFunctions(100));
  folder.write("out", "precious");
  const ProcessResult result = shell("ulimit -f 1; \"$0\" a.ssa -o out");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("cannot write 'out': File too large"));
  EXPECT_EQ(read("out"), "precious");
  EXPECT_THAT(filesBelow(folder.path(), ""), ElementsAre("a.ssa", "out"));
}

TEST_F(OutputFile, NeverOverwritesTheInput) {
  fs::create_symlink("a.ssa", folder.pathOf("soft"));
  fs::create_hard_link(folder.pathOf("a.ssa"), folder.pathOf("hard"));
  for (const char* rest : {"a.ssa -o a.ssa", "a.ssa -o ./soft", "a.ssa -o hard", "-x qbe - -o a.ssa < a.ssa",
                           "a.ssa >> a.ssa"}) {
    const ProcessResult result = shell(std::string("\"$0\" ") + rest);
    EXPECT_EQ(result.status, 2) << rest;
    EXPECT_THAT(result.errors, HasSubstr("would overwrite the input"));
  }
  EXPECT_EQ(read("a.ssa"), answer);
}

TEST_F(OutputFile, ASymbolicLinkIsFollowedEvenIfItDangles) {
  fs::create_directory(folder.pathOf("sub"));
  fs::create_symlink("real", folder.pathOf("sub/link"));
  for (int time = 0; time < 2; time++) {
    ASSERT_SUCCEEDS(tool({"a.ssa", "-o", "sub/link"}));
    EXPECT_TRUE(fs::is_symlink(folder.pathOf("sub/link")));
    EXPECT_EQ(read("sub/real"), expected);
    folder.write("sub/real", "stale");
  }
}

TEST_F(OutputFile, KeepsItsPermissions) {
  constexpr fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("out", ""), mine);
  ASSERT_SUCCEEDS(tool({"a.ssa", "-o", "out"}));
  EXPECT_EQ(fs::status(folder.pathOf("out")).permissions(), mine);
}

TEST_F(OutputFile, PipesAndDescriptorsAreWrittenTo) {
  EXPECT_EQ(shell("ln -s /proc/self/fd/1 stdout; \"$0\" a.ssa -o stdout | cat").output, expected);
  EXPECT_EQ(shell("mkfifo pipe; \"$0\" a.ssa -o pipe & cat pipe").output, expected);
  EXPECT_TRUE(fs::is_fifo(folder.pathOf("pipe")));
  ASSERT_SUCCEEDS(shell("{ echo before; \"$0\" a.ssa -o /dev/fd/1; echo after; } > log"));
  EXPECT_EQ(read("log"), "before\n" + expected + "after\n");
}

TEST_F(OutputFile, AFailureToWriteHasAMessage) {
  folder.write("many.ssa", manyFunctions(2000));
  const std::pair<const char*, const char*> cases[] = {
      {"a.ssa > /dev/full", "No space left"},   {"many.ssa | true", "Broken pipe"},
      {"a.ssa -o nowhere/out", "No such file"}, {"a.ssa -o .", "Is a directory"},
      {"a.ssa -o loop", "Too many levels"},
  };
  fs::create_symlink("loop", folder.pathOf("loop"));
  for (const auto& [rest, cause] : cases) {
    const ProcessResult result = shell(std::string("set -o pipefail; \"$0\" ") + rest);
    EXPECT_EQ(result.status, 1) << rest;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

TEST_F(OutputFile, AnInterruptHasAMessageAndKeepsTheOldOutput) {
  for (const auto& [name, number] : {std::pair("INT", SIGINT), {"TERM", SIGTERM}, {"HUP", SIGHUP}}) {
    folder.write("kept.o", "old");
    // Opening the pipe returns once the tool is reading it.
    const ProcessResult result = shell(
        std::string("rm -f slow.ssa; mkfifo slow.ssa; env --default-signal \"$0\" -c slow.ssa -o kept.o & "
                    "exec 3> slow.ssa; kill -") +
        name + " $!; wait $!");
    EXPECT_EQ(result.status, 128 + number) << name;
    EXPECT_THAT(result.errors, HasSubstr("usm-ssa: error: interrupted"));
    EXPECT_EQ(read("kept.o"), "old");
  }
}

TEST_F(OutputFile, AnObjectIsNamedAfterItsInputInTheCurrentFolder) {
  fs::create_directory(folder.pathOf("sub"));
  folder.write("sub/b.c.ssa", answer);
  ASSERT_SUCCEEDS(tool({"-c", "sub/b.c.ssa"}));
  EXPECT_THAT(read("b.c.o"), StartsWith("\177ELF"));
}

TEST_F(OutputFile, HugeRunsOfZerosTakeNoMemory) {
  folder.write("huge.ssa",
               "export data $a = { z 100000000000 }\nexport data $b = { b 1, z 3000000000, b 2 }\n");
  ASSERT_SUCCEEDS(runProcess({"bash", "-c", "ulimit -v 200000; \"$0\" -c huge.ssa", toolPath()},
                             {.directory = folder.path(), .fileSizeLimit = size_t{1} << 32}));
  EXPECT_EQ(run({"nm", "-S", "-t", "d", "huge.o"}).output,
            "0000000000000000 0000100000000000 B a\n0000000000000000 0000003000000002 D b\n");
}

TEST_F(OutputFile, AFileWithHolesEqualsTheStreamedBytes) {
  folder.write("holes.ssa", "data $a = { b 1, z 200000, l $a, z 70000, b 2, z 5000 }\n");
  ASSERT_SUCCEEDS(shell("\"$0\" -c holes.ssa && \"$0\" -c holes.ssa -o - | cmp - holes.o"));
}

}  // namespace
}  // namespace usm::test
