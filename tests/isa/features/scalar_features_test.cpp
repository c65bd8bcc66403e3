// Scalar code for each set of features agrees with the interpreter on boundary values. It runs on an emulated
// processor that has just those features, which stops at any other instruction.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <limits>
#include <sstream>

#include "driver/system/toolchain.h"
#include "tools/interpreter/interpreter.h"
#include "tools/testing/executor.h"

namespace usm::test {
namespace {

// Each body computes %r from %a, %b and %c, which also lie in memory at %p, %q and %s. $T is their type, and
// that of every number. %m points to 8 spare bytes. A semicolon ends a line.
constexpr std::string_view onIntegers[] = {
    "$T %r = popcount %a",
    "$T %x = load %p; $T %r = popcount %x",
    "$T %r = clz %a",
    "$T %r = ctz %a",
    "$T %x = load %p; $T %y = clz %x; $T %z = load %q; $T %w = ctz %z; $T %r = sub %y %w",
    "$T %r = bswap %a",
    "$T %x = load %p; $T %r = bswap %x",
    "$T %x = bswap %a; store %m %x; $8 %y = load %m; $64 %r = zext %y",
    "$T %r = bitreverse %a",
    "$T %r = abs %a",
    "$T %r = min %a %b",
    "$T %r = max %a %b",
    "$T %r = umin %a %b",
    "$T %r = umax %a #100",
    "$T %r = rotl %a %b",
    "$T %r = rotr %a %b",
    "$T %x = rotl %a #5; $T %y = rotr %a #3; $T %z = sub %x %y; $T %r = xor %z %a",
    "$T %x = load %p; $T %r = rotl %x #7",
    "$T %r = shl %a %b",
    "$T %r = shr %a %b",
    "$T %x = load %p; $T %r = sar %x %b",
    "$T %r = umulh %a %b",
    "$T %x = load %p; $T %r = umulh %x #-3",
    "$T %x = umulh %a %b; $T %y = mul %a %b; $T %r = sub %x %y",
    "$T %x = xor %b #-1; $T %r = and %a %x",
    "$T %x = xor %b #-1; $T %y = load %p; $T %r = and %x %y",
    "$T %x = xor %b #-1; $T %r = or %x %a",
    "$T %x = xor %b #-1; $T %r = xor %a %x",
    "$T %x = add %a #-1; $T %r = and %a %x",
    "$T %x = sub %a #1; $T %r = xor %x %a",
    "$T %x = add %a #-1; $T %r = and %b %x",
    "$T %x = neg %a; $T %r = and %x %a",
    "$T %x = shl #1 %b; $T %y = add %x #-1; $T %r = and %a %y",
    "$T %x = shl #-1 %b; $T %y = xor %x #-1; $T %z = load %p; $T %r = and %y %z",
    "$T %n = and %b #7; $T %x = shl #-1 %n; $T %y = xor %x #-1; $T %r = and %a %y",
    "$T %x = shl #1 %b; $T %r = or %a %x",
    "$T %x = shl #1 %b; $T %r = xor %x %a",
    "$T %x = shl #1 %b; $T %y = xor %x #-1; $T %r = and %a %y",
    "$T %x = shr %a %b; $T %r = and %x #1",
    "$T %x = shr %a #6; $T %r = and %x #1",
    "$T %x = shl %a #1; $T %y = add %x %b; $T %z = shl %y #3; $T %r = add %c %z",
    "$T %x = mul %a #3; $T %y = mul %x #5; $T %r = mul %y #9",
    "store %m %a; $T %x = atomic.add %m %b; $T %y = load %m; $T %r = mul %x %y",
    "store %m %a; $T %x = atomic.sub relaxed %m %b; $T %y = load %m; $T %r = mul %x %y",
    "store %m %a; $T %x = atomic.and acquire %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.or release %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.xor acq_rel %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.nand %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.min %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.max %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.umin %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.umax %m %b; $T %y = load %m; $T %r = add %x %y",
    "store %m %a; $T %x = atomic.swap %m %b; $T %y = load %m; $T %r = sub %x %y",
    "store %m %a; $T %x = cas %m %b %c; $T %y = load %m; $T %z = add %x %y; $T %r = add %z %b",
};

constexpr std::string_view onWords[] = {
    "$T %x = or %a #0x4000; $T %y = xor %x #0x40000000; $T %r = and %y #-0x10001",
    "$T %x = xor %a #-0x80000000; $T %r = and %x #0x7FFFFFFF",
    "$8 %x = trunc %a; $16 %y = trunc %b; $T %v = sext %x; $T %w = sext %y; $T %r = add %v %w",
    "$16 %x = trunc %a; $T %y = zext %x; $T %z = and %b #0xFFFF; $T %r = mul %y %z",
    "$16 %x = trunc %a; $f32 %r = fromhalf %x",
};

constexpr std::string_view onDoubleWords[] = {
    "$32 %x = trunc %a; $64 %y = zext %x; $64 %r = add %y %b",
    "$32 %x = trunc %a; $64 %y = zext %x; $64 %z = shl %y #2; $64 %r = add %b %z",
    "$32 %x = trunc %a; $64 %y = zext %x; $64 %r = shl %y #9",
    "$64 %x = or %a #0x100000000; $64 %r = and %x #0x7FFFFFFFFFFFFFFF",
    // The upper half of each operand's register is arbitrary.
    "$32 %x = trunc %a; $32 %y = trunc %b; $32 %v = min %x %y; $32 %w = umax %x %y; $32 %r = sub %v %w",
    "$32 %x = trunc %a; $32 %v = abs %x; $32 %w = popcount %x; $32 %r = add %v %w",
    "$32 %x = trunc %a; $32 %v = clz %x; $32 %w = ctz %x; $32 %r = sub %v %w",
};

// Adding zero hides which zero `min` and `max` choose.
constexpr std::string_view onFloats[] = {
    "$T %r = floor %a",
    "$T %r = ceil %a",
    "$T %r = roundzero %a",
    "$T %r = roundeven %a",
    "$T %r = roundaway %a",
    "$T %r = rint %a",
    "$T %x = min %a %b; $T %r = add %x #0.0",
    "$T %x = max %a %b; $T %r = add %x #0.0",
    "$T %x = min #1.0 %a; $T %y = max %b #-2.0; $T %z = add %x %y; $T %r = add %z #0.0",
    "$T %r = minimum %a %b",
    "$T %r = maximum %a %b",
    "$T %r = copysign %a %b",
    "$T %r = copysign #-0.5 %b",
    "$T %r = fma %a %b %c",
    "$T %x = load %p; $T %r = fma %x %b %c",
    "$T %x = load %s; $T %y = neg %a; $T %r = fma %y %b %x",
    "$T %x = neg %c; $T %r = fma %a #3.0 %x",
    "$T %x = neg %c; $T %y = neg %b; $T %r = fma %a %y %x",
    "$T %x = add %a #1.0; $T %y = neg %c; $T %z = fma %b %x %y; $T %r = fma %z %c #2.0",
    "$32 %r = ftos.sat %a",
    "$64 %r = ftos.sat %a",
    "$32 %r = ftou.sat %a",
    "$64 %r = ftou.sat %a",
    "$8 %r = ftos.sat %a",
    "$16 %x = tohalf %a; $f32 %r = fromhalf %x",
};

template <class Float>
std::string boundaryFloats() {
  using Limits = std::numeric_limits<Float>;
  const std::vector<double> values{0.0,
                                   -0.0,
                                   0.5,
                                   -0.5,
                                   0.49999997,
                                   1.5,
                                   -2.5,
                                   1.0 / 3,
                                   65519.0,
                                   0x1p31,
                                   -0x1p31 - 1,
                                   0x1p32,
                                   0x1p52 + 1,
                                   0x1p63,
                                   -0x1p64,
                                   Limits::denorm_min(),
                                   Limits::infinity(),
                                   -Limits::infinity(),
                                   Limits::quiet_NaN()};
  std::string text;
  for (const double value : values) {
    using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
    text += fmt::format(" #{:#x}", std::bit_cast<Bits>(static_cast<Float>(value)));
  }
  return text;
}

constexpr size_t valueCount = 19;
constexpr std::string_view boundaryIntegers =
    " #0 #1 #-1 #2 #7 #8 #31 #32 #63 #64 #0x80 #0xFF00 #0x7FFF #0x7FFFFFFF #0x80000000 #0xFFFFFFFF00000000 "
    "#0x8000000000000000 #0x0123456789AB7C01 #0xFEDCBA9876543210";

// `main` prints one hash for each body and type.
class BoundaryProgram {
 public:
  BoundaryProgram() {
    text_ = fmt::format(
        "const @integers $64 ^{0} {{{1} }}\nconst @f32 $64 ^{0} {{{2} }}\nconst @f64 $64 ^{0} {{{3} }}\n",
        valueCount, boundaryIntegers, boundaryFloats<float>(), boundaryFloats<double>());
    for (const std::string_view type : {"8", "16", "32", "64"}) add(onIntegers, type, "integers");
    for (const std::string_view type : {"32", "64"}) add(onWords, type, "integers");
    add(onDoubleWords, "64", "integers");
    for (const std::string_view type : {"f32", "f64"}) add(onFloats, type, type);
    text_ += fmt::format(R"(
      noinline func @run $64 %function $64 %values {{
          $64 %m = slot $64 #8 $64 #8
          $64 %hash = $64 #0
          $64 %n = $64 #0
          j .next
      .next
          $64 %i = udiv %n $64 #{0}
          $64 %j = urem %n $64 #{0}
          $64 %k = add %i %j
          %k = urem %k $64 #{0}
          %i = shl %i $64 #3
          %j = shl %j $64 #3
          %k = shl %k $64 #3
          $64 %p = add %values %i
          $64 %q = add %values %j
          $64 %s = add %values %k
          $64 %r = call %function %p %q %s %m
          %hash = xor %hash %r
          %hash = mul %hash $64 #0x9E3779B97F4A7C15
          $64 %high = shr %hash $64 #29
          %hash = add %hash %high
          %n = add %n $64 #1
          $32 %more = ult %n $64 #{1}
          jnz %more .next .done
      .done
          put %hash
          ret
      }}
      func $32 @main {{
      {2}    ret $32 #0
      }}
    )",
                         valueCount, valueCount * valueCount, calls_);
  }

  Source source() const { return Source::fromText("boundaries.usm", text_); }

  // The bodies whose hashes differ.
  std::vector<std::string> differences(const std::string& expected, const std::string& actual) const {
    std::istringstream ours(actual), theirs(expected);
    std::vector<std::string> found;
    for (const std::string& body : bodies_) {
      std::string a, b;
      if (!(ours >> a) || !(theirs >> b) || a != b) found.push_back(body);
    }
    return found;
  }

 private:
  // %r as a $64, in a way that shows a wrong extension. Every NaN gives the same.
  static std::string widened(const std::string& body) {
    const size_t end = body.rfind(" %r =");
    const size_t start = body.rfind('$', end) + 1;
    const std::string type = body.substr(start, end - start);
    if (type == "64") return "ret %r";
    if (!type.starts_with('f'))
      return "$64 %signed = sext %r; $64 %unsigned = zext %r; $64 %sum = add %signed %unsigned; ret %sum";
    return fmt::format(
        "${0} %bits = bitcast %r; $32 %nan = unord %r %r; ${0} %same = select %nan ${0} #-1 %bits; {1}",
        type.substr(1), type == "f64" ? "ret %same" : "$64 %wide = zext %same; ret %wide");
  }

  void add(std::span<const std::string_view> patterns, std::string_view type, std::string_view values) {
    for (const std::string_view pattern : patterns) {
      const std::string body = boost::replace_all_copy(
          boost::replace_all_copy(std::string(pattern), " #", " $T #"), "$T", fmt::format("${}", type));
      // The operands are volatile so that only the body's own loads are folded.
      text_ += boost::replace_all_copy(
          fmt::format("func $64 @body{0} $64 %p $64 %q $64 %s $64 %m {{; ${1} %a = load volatile %p; "
                      "${1} %b = load volatile %q; ${1} %c = load volatile %s; {2}; {3}; }}; ",
                      bodies_.size(), type, body, widened(body)),
          "; ", "\n");
      calls_ += fmt::format("    call @run @body{} @{}\n", bodies_.size(), values);
      bodies_.push_back(body);
    }
  }

  std::string text_;
  std::string calls_;
  std::vector<std::string> bodies_;
};

struct EmulatedCpu {
  std::string target;
  std::string cpu;
  std::string forQemu;
  std::vector<std::string> mnemonics;  // that the code has to have
};

const EmulatedCpu emulatedCpus[] = {
    {"x86_64", "x86-64", "qemu64,-pni,-cx16", {"minsd"}},
    {"x86_64", "x86-64-v2", "Nehalem", {"popcntq", "roundsd", "roundss"}},
    {"x86_64", "x86-64,+bmi", "qemu64,+bmi1", {"tzcntl", "andnq", "blsrl", "blsiq", "blsmskq"}},
    // qemu 7 takes shlx for a part of BMI1.
    {"x86_64", "x86-64,+bmi2", "qemu64,+bmi1,+bmi2", {"bzhiq", "shlxl", "shrxq", "sarxl", "rorxq", "mulxq"}},
    {"x86_64", "x86-64,+lzcnt,+movbe", "qemu64,+abm,+movbe", {"lzcntq", "movbel"}},
    {"x86_64", "sandybridge", "max,-avx2,-fma,-f16c,-bmi1,-bmi2,-abm,-movbe", {"vroundsd"}},
    {"x86_64", "x86-64-v3", "max", {"vfmadd231sd", "vfnmadd213ss", "vcvtph2ps", "vcvtps2ph"}},
    {"aarch64",
     "armv8-a",
     "cortex-a53",
     {"cnt", "rbit", "cneg", "frinta", "frintx", "fminnm", "fmax", "fcvt h"}},
    {"aarch64", "armv8.1-a", "cortex-a76", {"ldaddal", "ldclrab", "ldsetlh", "ldsminal", "swpal", "casalb"}},
    {"riscv64", "rv64gc", "rv64,zba=off,zbb=off,zbs=off", {"fmin.d", "fsgnj.s"}},
    {"riscv64", "rv64gc,+zba", "rv64,zba=on,zbb=off,zbs=off", {"sh3add", "sh2add.uw", "add.uw", "slli.uw"}},
    {"riscv64",
     "rv64gc,+zbb",
     "rv64,zba=off,zbb=on,zbs=off",
     {"cpopw", "clz", "rev8", "rori", "minu", "andn", "sext.b"}},
    {"riscv64", "rv64gc,+zbs", "rv64,zba=off,zbb=off,zbs=on", {"bset", "bclri", "binv", "bext"}},
    {"riscv64", "rva22u64", "rv64,zba=on,zbb=on,zbs=on", {"sh1add", "rolw", "bexti"}},
};

class ScalarFeatures : public testing::TestWithParam<std::string> {};

TEST_P(ScalarFeatures, AreUsedAndAgreeWithTheInterpreter) {
  const std::string missing = CrossToolchain::of({.target = GetParam()}).whatIsMissing();
  if (!missing.empty()) GTEST_SKIP() << missing;
  if (!canInterpretOnHost()) GTEST_SKIP() << "needs the interpreter";
  constexpr unsigned seconds = 120;
  const BoundaryProgram program;
  const Source source = program.source();
  const target_tests::Execution expected = target_tests::executeInterpreted(source, {}, {}, seconds);
  ASSERT_EQ(expected.failure, "");

  for (const EmulatedCpu& each : emulatedCpus) {
    if (each.target != GetParam()) continue;
    for (const bool optimizes : {false, true}) {
      SCOPED_TRACE(each.cpu + (optimizes ? " -O2" : " -O0"));
      Options options{.target = each.target, .cpu = each.cpu, .optimizes = optimizes, .verify = true};
      const Result<ByteChain> assembly = compile(source, Product::Assembly, options);
      ASSERT_TRUE(assembly) << assembly.error().text();
      const std::string text = assembly->str();
      for (const std::string& mnemonic : optimizes ? std::vector<std::string>() : each.mnemonics)
        EXPECT_NE(text.find("\t" + mnemonic), text.npos) << mnemonic;

      options.emulator = {"qemu-" + each.target, "-cpu", each.forQemu};
      const target_tests::Execution actual = target_tests::executeEmulated(source, options, {}, seconds);
      ASSERT_EQ(actual.failure, "");
      EXPECT_THAT(program.differences(expected.output, actual.output), testing::IsEmpty());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ScalarFeatures, testing::Values("x86_64", "aarch64", "riscv64"),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
