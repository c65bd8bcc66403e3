// The hosts in hosts/ are processes of their own, since they replace malloc or use up memory.
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "tests/support/random.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

constexpr std::string_view usmText = R"(
thread var @own $64 #7
func $64 @depth
func $f64 @cbrt $f64
local func $64 @half $64 %n {
  $64 %half = div %n $64 #2
  ret %half
}
func $64 @f {
  $64 %n = $64 #9
  $64 %total = call @depth
.loop
  $64 %half = call @half %n
  %total = add %total %half
  %n = sub %n $64 #1
  jp %n .loop
  $f64 %root = call @cbrt $f64 #27.5
  ret %total
}
)";

constexpr std::string_view qbeText = R"(
export thread data $own = { l 7 }
type :pair = { w, d }
export function l $f() {
@start
  %p =l alloc8 16
  stored d_1.5, %p
  %n =l call $depth()
  jnz %n, @yes, @no
@yes
  %x =d loadd %p
  %n =l dtosi %x
@no
  ret %n
}
)";

constexpr std::string_view llvmText = R"(
@own = thread_local global i64 7
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @end, ptr null }]
declare i64 @depth()
declare extern_weak double @cbrt(double)
define internal void @end() {
  ret void
}
define i64 @f() {
  %slot = alloca { i64, [2 x float] }
  %n = call i64 @depth()
  %found = icmp ne ptr @cbrt, null
  %more = zext i1 %found to i64
  store i64 %more, ptr %slot
  switch i64 %n, label %no [ i64 1, label %yes ]
yes:
  %sum = load i64, ptr %slot
  br label %no
no:
  %result = phi i64 [ 5, %0 ], [ %sum, %yes ]
  ret i64 %result
}
)";

class LackOfMemory : public ToolFixture {
 protected:
  void SetUp() override {
    const std::string hosts = sourcePath("tests/api/hosts/");
    const std::string flags = fmt::format("-Wall -Wextra -Werror '-I{}'", sourcePath("include"));
    const std::string library =
        fmt::format("'-L{0}' '-Wl,-rpath,{0},--no-as-needed' -lusm", buildPath("lib"));
    ASSERT_SUCCEEDS(
        shell(fmt::format("gcc {0} -shared -fPIC '{1}session.c' {2} -o session.so && "
                          "gcc {0} -c '{1}allocation_sweep.c' && gcc allocation_sweep.o -o loading && "
                          "gcc allocation_sweep.o {2} -o linked",
                          flags, hosts, library)));
    folder.write("a.usm", usmText);
  }

  // `host` has the library from dlopen, or from its start. More effort shortens the stride.
  void sweep(const std::vector<std::string>& session, unsigned stride = 1,
             const std::string& host = "./loading") const {
    for (const char* const extent : {"one", "all"}) {
      std::vector<std::string> command{host, "./session.so", extent,
                                       std::to_string(std::max(stride / seedCount(1), 1U))};
      command.insert(command.end(), session.begin(), session.end());
      const ProcessResult result = runProcess(command, {.directory = folder.path(), .seconds = 1200});
      EXPECT_EQ(result.status, 0) << testing::PrintToString(command) << result;
    }
  }
};

TEST_F(LackOfMemory, AtEveryAllocationOfAFirstCompilation) {
  sweep({"run", "built"});
  sweep({"run", "a.usm"}, 1, "./linked");
}

TEST_F(LackOfMemory, InEachReaderAndTheOptimiser) {
  sweep({"run", "built", "optimize", "2", "debug", "1"});
  sweep({"run", "a.usm", "optimize", "2", "verify", "1"});
  sweep({"run", folder.write("a.ssa", qbeText), "debug", "1"});
  sweep({"run", folder.write("a.ll", llvmText), "optimize", "2"});
}

TEST_F(LackOfMemory, InEachWriter) {
  sweep({"text", "a.usm"});
  sweep({"assembly", "a.usm", "target", "aarch64", "debug", "1"});
  sweep({"object", "a.usm", "target", "riscv64", "debug", "1"});
  sweep({"file", "a.usm"});
}

TEST_F(LackOfMemory, OnThreads) {
  // Threads start only for a long text.
  const std::string path = folder.write("long.usm", std::string(usmText) + std::string(100'000, '\n'));
  sweep({"run", path, "threads", "2"});
  sweep({"run", path, "threads", "2", "optimize", "2"});
}

TEST_F(LackOfMemory, InPlugins) {
  sweep({"text", "a.usm", "plugin", pluginDirectory() + "/usm-clos.so"});
  sweep({"object",
         folder.write("d.usm", "use dyn\nfunc @main {\n %x = dyn.neg $64 #1\n dyn.print %x\n ret\n}\n")});
}

TEST_F(LackOfMemory, InAssembly) {
  folder.write("more.s", "\tmov x<a>, 4\n\tmov x0, x<a>\n");
  const std::string path = folder.write("a.aarch64.s", "\t.globl f\nf:\n\t.include \"more.s\"\n\tret\n");
  // The tables of roles take thousands of allocations.
  sweep({"object", path}, 17);
}

TEST_F(LackOfMemory, WhileAnotherErrorIsReported) {
  sweep({"mistake", folder.write("wrong.usm", "func @f {\n an instruction that nobody has heard of\n}\n")});
}

TEST_F(LackOfMemory, UnderALimitOnAddressSpace) {
  ASSERT_SUCCEEDS(linkWithLibrary("gcc", sourcePath("tests/api/hosts/exhausted_memory.c"), "exhausted"));
  ASSERT_SUCCEEDS(run({"./exhausted"}));
}

}  // namespace
}  // namespace usm::test
