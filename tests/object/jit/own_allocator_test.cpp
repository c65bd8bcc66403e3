#include <fmt/core.h>

#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class OwnAllocator : public ToolFixture {
 protected:
  static constexpr const char* ways[][2] = {{"--run", "-O0"}, {"--run", "-O2"}, {"--interpret", "-O0"}};

  // A program whose function `name` hands out a pool. `use` gets a block from it, in %block.
  std::string write(std::string_view linkage, std::string_view name, std::string_view use) const {
    return folder.write("a.ssa", fmt::format(R"(
data $pool = {{ z 64 }}
data $text = {{ b "a long line", b 10 0 }}
data $mode = {{ b "r", b 0 }}
{0} function l ${1}(l %size) {{
@start
  ret $pool
}}
export function w $main() {{
@start
  %block =l call ${1}(l 2)
  {2}
  ret 0
}})",
                                             linkage, name, use));
  }
};

TEST_F(OwnAllocator, IsRefusedWhereLibcWouldGetItsBlocks) {
  constexpr std::string_view growsTheBlock = R"(
  %line =l alloc8 8
  %size =l alloc8 8
  storel %block, %line
  storel 2, %size
  %file =l call $fmemopen(l $text, l 12, l $mode)
  call $getline(l %line, l %size, l %file))";
  for (const char* const name : {"malloc", "calloc", "realloc", "free", "aligned_alloc", "posix_memalign"}) {
    for (const auto& [way, level] : ways) {
      const ProcessResult result = tool({way, level, write("export", name, growsTheBlock)});
      EXPECT_EQ(result.status, 1) << result;
      EXPECT_THAT(result.errors,
                  HasSubstr(fmt::format("its own '{}' and uses 'fmemopen' is not supported", name)));
    }
  }
}

TEST_F(OwnAllocator, WorksWhereNoBlockCanPass) {
  const std::string path =
      write("export", "malloc", "call $strcpy(l %block, l $text)\ncall $printf(l $pool, ...)");
  for (const auto& [way, level] : ways) EXPECT_EQ(tool({way, level, path}).output, "a long line\n");
}

TEST_F(OwnAllocator, ReplacesNothingIfItIsLocal) {
  const std::string path = write("", "malloc", "%copy =l call $strdup(l $text)\ncall $printf(l %copy, ...)");
  for (const auto& [way, level] : ways) EXPECT_EQ(tool({way, level, path}).output, "a long line\n");
}

}  // namespace
}  // namespace usm::test
