// The in-memory loader, built for each target and run under qemu, loads code that is compiled here.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "driver/compilation.h"
#include "tests/object/jit/transfer.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

constexpr std::string_view program = R"(
func $32 @fputs $64 %text $64 %stream
func $32 @printf $64 %format ...
func $32 @atexit $64 %handler
func $f64 @cbrt $f64 %x
func $64 @farWeigh $64 $64 $64 $64 $64 $64 $64 $64 $f64
extern @stdout
extern @farDatum
extern thread @libraryCount

const @format "%s %g\n\0"
const @started "started\n\0"
const @leaving "leaving\n\0"
const @root "root\0"

local func @say $64 %text {
  $64 %stream = load @stdout
  $32 %n = call @fputs %text %stream
  ret
}
local func @leave {
  call @say @leaving
  ret
}
local func @start {
  call @say @started
  $32 %n = call @atexit @leave
  ret
}
local section ".init_array" var @constructors { @start }

func $64 @libc {
  $f64 %x = call @cbrt $f64 #3.375
  $32 %n = call @printf @format @root %x
  $64 %length = sext %n
  ret %length
}

func $64 @far {
  $64 %x = load @farDatum
  $64 %sum = call @farWeigh %x $64 #1 $64 #1 $64 #1 $64 #1 $64 #1 $64 #1 $64 #1 $f64 #1000.1
  ret %sum
}

local var @cells $64 ^2 { #5 #7 }
const @table { @cells +8 @farDatum @far }
func $64 @pointers {
  $64 %cell = load @table
  $64 %datum = load @table +8
  $64 %function = load @table +16
  $64 %a = load %cell
  $64 %b = load %datum
  $64 %sum = call %function
  %sum = add %sum %a
  %sum = add %sum %b
  ret %sum
}

; An address is split between instructions, so try it on both sides of each split.
local align #4096 var @wide $8 ^5000000
local func $64 @read $64 %base $64 %offset {
  $64 %at = add %base %offset
  $8 %byte = load volatile %at
  $64 %value = zext %byte
  ret %value
}
func $64 @pages {
  $64 %sum = $64 #0
PAGES
  ret %sum
}

; Through a jump table, to a constant in memory.
func $64 @pooled {
  $64 %which = load @cells
  switch %which .out $64 #1 .a $64 #2 .b $64 #3 .a $64 #4 .b $64 #5 .c $64 #6 .a $64 #7 .b
.a
  ret $64 #1
.b
  ret $64 #2
.c
  $f64 %x = stof %which
  %x = mul %x $f64 #1234567.89012345
  %which = ftos %x
.out
  ret %which
}

thread var @ownCount $64 #100
local thread var @calls $64
func $64 @count {
  $64 %own = tlsaddr @ownCount
  $64 %zeroed = tlsaddr @calls
  $64 %library = tlsaddr @libraryCount
  $64 %a = load %own
  $64 %b = load %zeroed
  $64 %c = load %library
  %b = add %b $64 #1
  store %zeroed %b
  %c = add %c $64 #10
  store %library %c
  %a = add %a %b
  %a = add %a %c
  ret %a
}
)";

constexpr std::string_view expectedOutput = R"(far from us and from libc: 1 1
flushed: 1
started
root 1.5
libc: 9
far: 1056
pointers: 1084
pages: 136
pooled: 6172839
count: 141
count: 152
count: 141
count: 163
leaving
unloaded
)";

// Stores 1 to 16 at offsets all over a page and reads them back by another road.
std::string withPages(std::string text) {
  std::string lines;
  for (unsigned i = 1; i <= 16; i++) {
    lines += fmt::format("store @wide +{0} $8 #{1}\n$64 %x = call @read @wide $64 #{0}\n%sum = add %sum %x\n",
                         i * (75 * 4096 + 256) - 1, i);
  }
  return text.replace(text.find("PAGES"), 5, lines);
}

std::string compileForMemory(const std::string& target) {
  const Source source = Source::fromText("loaded.usm", withPages(std::string(program)));
  const Options options{.target = target, .verify = true};
  Compilation compilation(source, Product::Object, options, true);

  ObjectFile object = compilation.encode();
  std::stringstream stream;
  Transfer transfer(stream, false, compilation.job.module);
  transfer.module();
  transfer.object(object);
  return stream.str();
}

using Loader = testing::TestWithParam<std::string>;

TEST_P(Loader, LinksCodeIntoAProcessOfItsTarget) {
  const std::string& target = GetParam();
  const Toolchain toolchain = Toolchain::of(target);
  const std::string compiler = target + "-linux-gnu-g++";
  if (!toolchain.isAvailable() || !isInstalled(compiler))
    GTEST_SKIP() << "needs " << compiler << " and a way to run";

  const TemporaryFolder folder;
  const std::string harness = folder.pathOf("harness");
  ASSERT_SUCCEEDS(
      runProcess({compiler, "-std=c++20", "-O0", "-DFMT_HEADER_ONLY", "-DUSM_TARGET=" + target,
                  fmt::format("-DUSM_RELOCATIONS_FILE=\"isa/{}/relocations.cpp\"", target), "-I",
                  sourcePath("."), sourcePath("tests/object/jit/harness.cc"), "-ffunction-sections",
                  "-Wl,--gc-sections,--export-dynamic-symbol=libraryCount", "-o", harness}));
  const ProcessResult result = toolchain.run({harness, folder.write("module", compileForMemory(target))});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.output, expectedOutput);
}

INSTANTIATE_TEST_SUITE_P(, Loader, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
