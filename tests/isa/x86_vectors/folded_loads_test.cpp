// A load that becomes a memory operand must not fault: not at an odd address, and not just before a page that
// cannot be read. Each case loads from both, and the interpreter says what it gives.
#include <fmt/format.h>

#include <algorithm>

#include "tests/isa/x86_vectors/levels.h"

namespace usm::test {
namespace {

// What may follow the load of a vector %x, or of one lane %s, to give %r. T is the vector's type and L that
// of a lane, W has lanes twice as wide, and F has floats. %y is a T that is in a register.
struct Reader {
  std::string_view text;
  unsigned laneWidths = 8 | 16 | 32 | 64;
};
constexpr Reader readers[]{
    {"{T} %r = add %y %x"},
    {"{T} %r = mul %x %y"},
    {"{T} %r = and %x %y"},
    {"{T} %r = abs %x"},
    {"{T} %r = shl %y %x"},
    {"{T} %r = shr %y %s"},
    {"{T} %r = lt %y %x"},
    {"{T} %m = lt %y {T} #0\n{T} %r = blend %m %x %y"},
    {"{T} %r = swizzle %y %x", 8 | 32},
    {"{T} %r = shuffle %x %x {reversed}"},
    {"{T} %r = shuffle %x %x {zeros}"},
    {"{T} %r = shuffle %y %x {interleaved}"},
    {"{T} %r = shuffle %y %x {rotated}"},
    {"{T} %r = shuffle %x {T} #0 {interleaved}"},
    {"{twice} %r = shuffle %y %x {both}"},
    {"{twice} %r = shuffle %x {T} #0 {both}"},
    {"{twice} %w = shuffle %x %x {widened}\n{twice} %n = neg %w\n{T} %r = shuffle %n %n {reversed}"},
    {"{W} %r = sext %x", 8 | 16 | 32},
    {"{W} %r = zext %x", 8 | 16 | 32},
    {"$8x{count} %r = trunc %x", 16 | 32 | 64},
    {"$8x{count} %r = trunc.sat %x", 16 | 32},
    {"$f64x{count} %r = stof %x", 32},
    {"{F} %f = bitcast %x\n{F} %r = floor %f", 32 | 64},
    {"{F} %f = bitcast %x\n{F} %g = stof %y\n{F} %r = add %g %f", 32 | 64},
    {"{F} %f = bitcast %x\n$f64x{count} %r = fext %f", 32},
    {"{T} %r = splat %s"},
    {"{T} %r = insert %y %s $32 #1"},
    {"{T} %r = insert {T} #0 %s $32 #0"},
    {"{F} %g = stof %y\n{F} %r = insert %g %float $32 #1", 32 | 64},
    {"{F} %r = insert {F} #0 %float $32 #0", 32 | 64},
    {"{F} %r = splat %float", 32 | 64},
    {"{T} %r = add %y %y\nstore %p %r"},
    {"{L} %r = extract %y $32 #1\nstore %q %r"},
};

std::string bodyOf(const Reader& reader, unsigned width, unsigned count) {
  const auto indices = [](unsigned length, auto indexOf) {
    std::string text;
    for (unsigned i = 0; i < length; i++) text += fmt::format(" #{}", static_cast<int>(indexOf(i)));
    return text;
  };
  const std::string loads = width < 32 ? "" : fmt::format("$f{} %float = load %q\n", width);
  return fmt::format(
      fmt::runtime("$64 %p = sub %end $64 #{size}\n$64 %q = sub %end $64 #{laneSize}\n"
                   "{T} %y = load volatile %p\n{T} %x = load %p\n{L} %s = load %q\n" +
                   loads + std::string(reader.text) + "\nstore @out %r\nret\n"),
      fmt::arg("size", width * count / 8), fmt::arg("laneSize", width / 8), fmt::arg("count", count),
      fmt::arg("T", fmt::format("${}x{}", width, count)), fmt::arg("L", fmt::format("${}", width)),
      fmt::arg("W", fmt::format("${}x{}", 2 * width, count)),
      fmt::arg("F", fmt::format("$f{}x{}", width, count)),
      fmt::arg("twice", fmt::format("${}x{}", width, 2 * count)),
      fmt::arg("reversed", indices(count, [&](unsigned i) { return count - 1 - i; })),
      fmt::arg("zeros", indices(count, [](unsigned) { return 0; })),
      fmt::arg("interleaved", indices(count, [&](unsigned i) { return i % 2 * count + i / 2; })),
      fmt::arg("rotated", indices(count, [](unsigned i) { return i + 1; })),
      fmt::arg("both", indices(2 * count, [](unsigned i) { return i; })),
      fmt::arg("widened",
               indices(2 * count, [&](unsigned i) { return i < count ? static_cast<int>(i) : -1; })));
}

// No byte makes a float a NaN.
constexpr std::string_view guardedDriver = R"(
func $32 @mprotect $64 %address $64 %size $32 %protection
func $64 @aligned_alloc $64 %alignment $64 %size
var @out $64 ^8
noinline func @try $64 %function $64 %end {
    $64 %at = $64 #1
.fill
    $64 %address = sub %end %at
    $64 %number = mul %at $64 #37
    %number = and %number $64 #0xCF
    $8 %byte = trunc %number
    store %address %byte
    %at = add %at $64 #1
    $1 %more = ule %at $64 #32
    jnz %more .fill
    call %function %end
    $64x8 %words = load @out
    $64x8 %weights = vector #3 #5 #7 #11 #13 #17 #19 #23
    %words = mul %words %weights
    $64 %hash = reduce.add %words
    put %hash
    ret
}
func @main {
    $64 %pages = call @aligned_alloc $64 #65536 $64 #131072
    $64 %guard = add %pages $64 #65536
    $64 %odd = sub %guard $64 #101
    $32 %failed = call @mprotect %guard $64 #65536 $32 #0
    put %failed
)";

class X86FoldedLoads : public AtEachLevel {};

TEST_P(X86FoldedLoads, TouchOnlyTheirOwnBytesAtAnyAddress) {
  std::vector<std::string> functions;
  std::string text(guardedDriver);
  for (const Reader& reader : readers) {
    for (const unsigned width : {8, 16, 32, 64}) {
      for (unsigned count = 2; width * count <= 256 && (reader.laneWidths & width) != 0; count *= 2) {
        text += fmt::format("    call @try @case{0} %guard\n    call @try @case{0} %odd\n", functions.size());
        functions.push_back(
            fmt::format("func @case{} $64 %end {{\n{}}}\n", functions.size(), bodyOf(reader, width, count)));
      }
    }
  }
  text += fmt::format("    term\n}}\n{}", fmt::join(functions, ""));
  const auto expected = target_tests::executeInterpreted(Source::fromText("generated.usm", text), {}, {}, 60);
  ASSERT_EQ(expected.failure, "");
  ASSERT_TRUE(expected.output.starts_with("0\n"));
  ASSERT_EQ(std::ranges::count(expected.output, '\n'), 1 + 2 * std::ssize(functions));
  for (const bool optimizes : {false, true}) {
    const std::string output = outputOf(text, optimizes);
    const auto rightLines =
        std::count(output.begin(), std::ranges::mismatch(output, expected.output).in1, '\n');
    EXPECT_TRUE(output == expected.output)
        << functions.at(static_cast<size_t>(std::max<ptrdiff_t>(rightLines - 1, 0) / 2));
  }
}

INSTANTIATE_TEST_SUITE_P(Levels, X86FoldedLoads, AtEachLevel::levels(), AtEachLevel::nameOf);

}  // namespace
}  // namespace usm::test
