// Each target is given more conventions than its C one. A function whose name ends in the name of one has it,
// and so does each call of that function.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "driver/job.h"
#include "driver/workbench.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/allocation_checker.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using testing::HasSubstr, testing::Not;

// Target::registerFile is a plain function, so the table of the test at hand has to be here.
RegisterFile extendedFile;

class SecondConventions : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  static const std::string& target() { return std::get<0>(GetParam()); }

  SecondConventions() {
    options_.target = target();
    options_.optimizes = std::get<1>(GetParam());
    options_.pluginDirectory = pluginDirectory();
    options_.verify = true;
    options_.workbench = &workbench_;
    workbench_.registry = newRegistry(options_);
    auto& isa = const_cast<Isa&>(workbench_.registry->requireIsa(target()));
    extendTable(isa.target->registerFile());
    target_ = *isa.target;
    target_.registerFile = []() -> const RegisterFile& { return extendedFile; };
    isa.target = &target_;
    options_.observer = [this](Function& function, std::string_view pass) {
      if (pass.empty()) nameConventions(function);
      if (afterPass) afterPass(function, pass);
    };
  }

  // The output, or the error.
  std::string compiled(const std::string& text, Product product = Product::Assembly) {
    const auto result = compile(Source::fromText("f.usm", text), product, options_);
    return result ? result->str() : result.error().text();
  }

  std::string allocated(const std::string& text) {
    options_.passes = fmt::format("allocate(optimize={})", options_.optimizes ? "yes" : "no");
    return compiled(text, Product::Input);
  }

  std::function<void(Function&, std::string_view pass)> afterPass;

 private:
  void extendTable(const RegisterFile& file) {
    const Convention& c = file.conventions[0];
    const RegisterMask results = maskOf(c.results[0]) | maskOf(c.results[1]);
    conventions_.fill(c);
    auto& [unchanged, none, most, halves, wholes, frameless] = conventions_;
    none.name = "none";
    none.preserved &= ~file.allAllocatable() | maskOf(file.framePointer);
    for (size_t bank = 0; bank < allocatableBankCount; bank++) {
      reversed_[bank].assign(c.arguments[bank].rbegin(), c.arguments[bank].rend());
      none.arguments[bank] = reversed_[bank];
      none.results[bank] = std::span(reversed_[bank]).first(c.results[bank].size());
    }
    most.name = "most";
    most.preserved |= file.allocatable[0] & ~results;
    halves.name = "halves";
    wholes.name = "wholes";
    halves.preserved = wholes.preserved |= file.allocatable[1] & ~results;
    halves.preservedFloatBits = 64;
    wholes.preservedFloatBits = 128;
    frameless.name = "frameless";
    frameless.preserved &= ~maskOf(file.framePointer);
    extendedFile = file;
    extendedFile.conventions = conventions_;
  }

  uint8_t conventionOf(const Symbol& symbol) const {
    if (symbol.name.ends_with("_unknown")) return static_cast<uint8_t>(conventions_.size());
    const auto found =
        std::ranges::find(conventions_, symbol.name.substr(symbol.name.rfind('_') + 1), &Convention::name);
    return static_cast<uint8_t>(found != conventions_.end() ? found - conventions_.begin() : 0);
  }

  void nameConventions(Function& function) const {
    const_cast<Signature&>(function.signature()).convention = conventionOf(function.symbol());
    for (const BlockId block : function.layout()) {
      for (const InstructionId id : function.instructionsOf(block)) {
        if (!function.rowOf(id).has(trait::Call)) continue;
        CallSite site = function.callSiteOf(id);
        site.convention = conventionOf(function.module().symbols[function.uses(id)[0].symbol()]);
        function.setRecord(id, site);
      }
    }
  }

  Options options_;
  Workbench workbench_;
  Target target_;
  std::array<Convention, 6> conventions_;
  std::array<std::vector<MachineRegister>, allocatableBankCount> reversed_;
};

// It keeps `count` integers and as many doubles live across two calls. The C function `expected` does the
// same.
std::string keeper(const std::string& name, int count, const std::string& callee) {
  std::string text = fmt::format("noinline func $64 @{} $64 %a $64 %b $f64 %x {{\n", name);
  for (int i = 0; i < count; i++) {
    text += fmt::format("$64 %v{0} = load volatile @seed\n%v{0} = mul %v{0} $64 #{1}\n%v{0} = add %v{0} %a\n",
                        i, 2 * i + 3);
    text += fmt::format("$f64 %d{0} = load volatile @half\n%x = add %x %d{0}\n%d{0} = %x\n", i);
  }
  text += callee.empty() ? "$64 %r = sub %a %b\n"
                         : fmt::format("$64 %r = call @{0} %b %a %x\n%r = call @{0} %r %b %x\n", callee);
  for (int i = 0; i < count; i++)
    text += fmt::format("%r = mul %r $64 #3\n%r = xor %r %v{0}\n$64 %t = bitcast %d{0}\n%r = add %r %t\n", i);
  return text + "ret %r\n}\n";
}

constexpr std::string_view driverHead = R"(
#include <stdio.h>
#include <string.h>
typedef unsigned long word;
volatile word seed = 77;
volatile double half = 0.5;
static word expected(const int* counts, int depth, word a, word b, double x) {
  word v[64], r, bits;
  double d[64];
  for (int i = 0; i < *counts; i++) v[i] = seed * (2 * i + 3) + a, d[i] = x += half;
  r = depth == 1 ? a - b : expected(counts + 1, depth - 1, expected(counts + 1, depth - 1, b, a, x), b, x);
  for (int i = 0; i < *counts; i++) memcpy(&bits, &d[i], 8), r = (r * 3 ^ v[i]) + bits;
  return r;
}
#define CHECK(f, ...) { \
  word f(word, word, double); \
  const int counts[] = {__VA_ARGS__}; \
  puts(f(5, 9, 1.25) == expected(counts, 4, 5, 9, 1.25) ? "right" : #f " is wrong"); }
int main(void) {
)";

// The outermost function of each chain is C's, and is full of values. The innermost uses every register. One
// in between with no values of its own must still save what its callee clobbers and its caller relies on.
TEST_P(SecondConventions, KeepValuesAcrossEveryPairOfThem) {
  const Toolchain toolchain = Toolchain::of(target());
  if (!toolchain.isAvailable()) GTEST_SKIP() << "no toolchain for " << target();
  constexpr int crowd = 36;
  const std::array names{"c", "none", "most"};
  std::string text = "extern @seed\nextern @half\n";
  std::string driver(driverHead);
  std::string expectedOutput;
  for (const char* inner : names) {
    const std::string leaf = fmt::format("leaf_{}", inner);
    const std::string crowded = fmt::format("crowded_{}", inner);
    text += keeper(leaf, crowd, "") + keeper(crowded, crowd, leaf);
    for (const char* outer : names) {
      const int count = inner == outer ? 3 : 0;
      const std::string between = fmt::format("to_{}_from_{}", inner, outer);
      text += keeper(between, count, crowded) + keeper(between + "_top", crowd / 2, between);
      driver += fmt::format("CHECK({}_top, {}, {}, {}, {})\n", between, crowd / 2, count, crowd, crowd);
      expectedOutput += "right\n";
    }
  }
  const std::string object = compiled(text, Product::Object);
  ASSERT_THAT(object, Not(HasSubstr("error: "))) << object;
  const TemporaryFolder folder;
  ASSERT_SUCCEEDS(runProcess({toolchain.compiler, "-O1", "-o", folder.pathOf("program"),
                              folder.write("driver.c", driver + "}\n"), folder.write("f.o", object)}));
  EXPECT_EQ(toolchain.run({folder.pathOf("program")}).output, expectedOutput);
}

// In allocated code, a spill slot is declared with its size.
TEST_P(SecondConventions, DecideWhatIsSpilledAroundACall) {
  const auto spills = [&](std::string_view type, std::string_view convention) {
    const std::string_view suffix = type == "$v128" ? "q" : "d";
    const std::map<std::string, std::string> bodies{
        {"x86_64", fmt::format("{0} %v = {1} [ %a ]\ncall @g_{2}\n{1} [ %a ] %v\n", type,
                               type == "$v128" ? "movups" : "movsd", convention)},
        {"aarch64",
         fmt::format("{0} %v = ldr.{1} [ %a ]\nbl @g_{2}\nstr.{1} %v [ %a ]\n", type, suffix, convention)},
        {"riscv64", fmt::format("{} %v = fld [ %a ]\ncall @g_{}\nfsd %v [ %a ]\n", type, convention)}};
    const std::string text =
        allocated(fmt::format("isa {}\nfunc @g_{}\nfunc $64 @f $64 %a {{\n{}ret %a\n}}\n", target(),
                              convention, bodies.at(target())));
    EXPECT_THAT(text, Not(HasSubstr("error")));
    return text.find(type == "$v128" ? "size #16" : "size #8") != std::string::npos;
  };
  EXPECT_TRUE(spills("$f64", "none"));
  EXPECT_FALSE(spills("$f64", "halves"));
  if (extendedFile.registers[lowestOf(extendedFile.allocatable[1])].type != Type::V128) return;
  EXPECT_TRUE(spills("$v128", "c"));
  EXPECT_TRUE(spills("$v128", "halves"));
  EXPECT_FALSE(spills("$v128", "wholes"));
}

TEST_P(SecondConventions, DecideWhichVersionsOfMachineRegistersSurviveACall) {
  const std::map<std::string, std::array<std::string_view, 3>> words{{"x86_64", {"rbx", "call", "r12"}},
                                                                     {"aarch64", {"x19", "bl", "x20"}},
                                                                     {"riscv64", {"s1", "call", "s2"}}};
  const auto readAfter = [&](std::string_view convention) {
    const auto& [saved, call, other] = words.at(target());
    return allocated(fmt::format(
        "isa {0}\nfunc @g_{1}\nfunc $64 @f {{\n%{2}_0 = $64 #1\n{3} @g_{1}\n%{4}_0 = %{2}_0\nret\n}}\n",
        target(), convention, saved, call, other));
  };
  EXPECT_THAT(readAfter("c"), Not(HasSubstr("error")));
  EXPECT_THAT(readAfter("none"), HasSubstr("no longer holds"));
}

// The allocation is right for the calls as they were, and keeps values in registers that the new callee
// clobbers.
TEST_P(SecondConventions, AreFollowedByTheChecker) {
  Function original;
  std::string verdict;
  afterPass = [&](const Function& function, std::string_view pass) {
    if (pass == "select" || pass == "hoist-constants") original = function;
    if (pass != "allocate") return;
    for (InstructionId id(0); id.index < original.instructionCount(); id.index++) {
      if (original.rowOf(id).has(trait::Call)) original.setRecord(id, CallSite());
    }
    try {
      checkAllocation(original, function);
    } catch (const CompileError& error) {
      verdict = error.what();
    }
  };
  EXPECT_THAT(
      compiled("extern @seed\nextern @half\nfunc $64 @g_most $64 $64 $f64\n" + keeper("f", 20, "g_most")),
      Not(HasSubstr("error")));
  EXPECT_THAT(verdict, HasSubstr("another value has replaced an operand"));
}

TEST_P(SecondConventions, AreRefusedWhereTheyCannotBeKept) {
  EXPECT_THAT(compiled("func @g_unknown\nfunc @f {\ncall @g_unknown\nret\n}\n"),
              HasSubstr("has no convention 6"));
  EXPECT_THAT(compiled("func @g_none ...\nfunc @f {\ncall @g_none ...\nret\n}\n"), HasSubstr("variadic"));
  EXPECT_THAT(compiled("func @g_frameless $64 %p\nfunc @f $64 %n {\n$64 %p = alloca %n $64 #16\ncall "
                       "@g_frameless %p\nret\n}\n"),
              HasSubstr("frame pointer"));
  EXPECT_THAT(compiled("func @g\nfunc @f_wholes {\ncall @g\nret\n}\n"), HasSubstr("saving 128 bits"));
}

INSTANTIATE_TEST_SUITE_P(Targets, SecondConventions,
                         testing::Combine(testing::ValuesIn(builtTargets()), testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param) + (std::get<1>(test.param) ? "_O2" : "_O0");
                         });

}  // namespace
}  // namespace usm::test
