// The C library is the oracle for the roundings and for min and max, in each rounding mode.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/matrix/machines.h"
#include "tests/matrix/values.h"
#include "tools/testing/executor.h"

namespace usm::test::matrix {
namespace {

// The values that FE_TONEAREST and its kin have on any target. fesetround refuses those of the others.
constexpr std::array roundingModes{0, 1, 2, 3, 0x400, 0x800, 0xC00, 0x40'0000, 0x80'0000, 0xC0'0000};

struct LibraryFunction {
  std::string_view opcode;
  std::string_view name;
  bool isBinary = false;
  bool mayGiveEitherZero = false;
};
constexpr std::array<LibraryFunction, 11> libraryFunctions{{{"floor", "floor"},
                                                            {"ceil", "ceil"},
                                                            {"roundzero", "trunc"},
                                                            {"roundeven", "roundeven"},
                                                            {"roundaway", "round"},
                                                            {"rint", "rint"},
                                                            {"copysign", "copysign", true},
                                                            {"min", "fmin", true, true},
                                                            {"max", "fmax", true, true},
                                                            {"minimum", "fminimum", true},
                                                            {"maximum", "fmaximum", true}}};

// It prints its number, the mode and the index of each input on which the two differ. A vector has the input
// in all of its lanes.
std::string checkerOf(size_t number, const LibraryFunction& function, Type type, size_t inputCount) {
  const Type lane = laneTypeOf(type);
  return fmt::format(R"(
noinline dynamicrounding func @check{0} $32 %mode {{
  $64 %i = $64 #0
.next
  $64 %offset = mul %i $64 #{5}
  $64 %p = add @inputs{5} %offset
  {3} %x = load %p
  $64 %q = add @others{5} %offset
  {3} %y = load %q
  {3} %wanted = call @{2} %x {7}
  {4} %a = {8} %x
  {4} %b = {8} %y
  {4} %r = {1} %a {9}
  {3} %got = {10}
  {6} %gotBits = bitcast %got
  {6} %wantedBits = bitcast %wanted
  $1 %same = eq {11}
  $1 %gotNaN = unord %got %got
  $1 %wantedNaN = unord %wanted %wanted
  $1 %bothNaN = and %gotNaN %wantedNaN
  $1 %good = or %same %bothNaN
  jnz %good .good
  put $64 #{0}
  put %mode
  put %i
.good
  %i = add %i $64 #1
  $1 %more = ult %i $64 #{12}
  jnz %more .next
  ret
}}
)",
                     number, function.opcode, std::string(function.name) + (lane == Type::F32 ? "f" : ""),
                     nameOf(lane), nameOf(type), bytesOf(lane), nameOf(withIntegerLanes(lane)),
                     function.isBinary ? "%y" : "", isVector(type) ? "splat" : "mov",
                     function.isBinary ? "%b" : "", isVector(type) ? "extract %r $32 #1" : "%r",
                     function.mayGiveEitherZero ? "%got %wanted" : "%gotBits %wantedBits", inputCount);
}

std::string programOfAllModes() {
  std::string text = "extern @fesetround\n";
  std::string calls;
  size_t number = 0;
  for (const Type lane : {Type::F32, Type::F64}) {
    std::vector<double> inputs = boundaryFloats(lane, 64);
    std::vector<double> others(inputs.rbegin(), inputs.rend());
    const std::array special{0.0, -0.0, 1.0, -1.0, HUGE_VAL, double{NAN}};
    for (const double first : special) {
      inputs.insert(inputs.end(), special.size(), first);
      others.insert(others.end(), special.begin(), special.end());
    }
    for (const auto& [name, values] : {std::pair{"inputs", inputs}, std::pair{"others", others}})
      text += fmt::format("const @{}{} {} ^{} {{ #{} }}\n", name, bytesOf(lane), nameOf(lane), values.size(),
                          fmt::join(values, " #"));
    for (const LibraryFunction& function : libraryFunctions) {
      text += fmt::format("extern @{}{}\n", function.name, lane == Type::F32 ? "f" : "");
      for (const Type type : {lane, vectorType(lane, 4)}) {
        text += checkerOf(number, function, type, inputs.size());
        calls += fmt::format("call @check{} %mode\n", number++);
      }
    }
  }
  text += fmt::format(
      "dynamicrounding func $32 @inMode $32 %mode {{\n$32 %error = call @fesetround %mode\njnz %error "
      ".refused\n{}ret $32 #1\n.refused ret $32 #0\n}}\n",
      calls);
  text += "dynamicrounding func $32 @main {\n$32 %count = $32 #0\n";
  for (const int mode : roundingModes)
    text += fmt::format("$32 %ran = call @inMode $32 #{}\n%count = add %count %ran\n", mode);
  return text + "put %count\nret $32 #0\n}\n";
}

using FloatModes = testing::TestWithParam<Machine>;
TEST_P(FloatModes, AgreeWithTheCLibrary) {
  Options options{.target = GetParam().target, .verify = true};
  options.cpu = GetParam().cpu;
  const target_tests::Executor execute = target_tests::executorFor(options);
  if (execute == nullptr) GTEST_SKIP() << "this machine cannot run code for " << GetParam();
  const std::string text = programOfAllModes();
  for (const bool optimizes : {false, true}) {
    options.optimizes = optimizes;
    const auto execution = execute(Source::fromText("modes.usm", text), options, {}, 60);
    ASSERT_EQ(execution.failure, "");
    EXPECT_EQ(execution.output.substr(0, 100), "4\n") << (optimizes ? "at -O2" : "at -O0");
  }
}
INSTANTIATE_TEST_SUITE_P(Quick, FloatModes, testing::ValuesIn(machines()),
                         [](const auto& test) { return test.param.name() + "__modes"; });

}  // namespace
}  // namespace usm::test::matrix
