#include "engine/regalloc/allocation_checker.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "driver/job.h"
#include "engine/ir/verifier.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/pinned_registers.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using testing::AllOf, testing::AnyOf, testing::Each, testing::Ge, testing::HasSubstr, testing::SizeIs;

// More values than any target has registers rotate through a loop with a call in it.
std::string crowdedLoop() {
  constexpr int count = 40;
  std::string text = "func $64 @g $64 %a $64 %b\nfunc $64 @f $64 %n {\n";
  for (int i = 0; i < count; i++) text += fmt::format("$64 %v{0} = mul %n $64 #{1}\n", i, 2 * i + 3);
  text += ".loop\n$64 %t = call @g %v3 %v9\n%t = sub %t %v0\n";
  for (int i = 0; i + 1 < count; i++) text += fmt::format("%v{} = %v{}\n", i, i + 1);
  text += fmt::format("%v{} = %t\n%n = sub %n $64 #1\njnz %n .loop\n", count - 1);
  for (int i = 0; i < count; i++) text += fmt::format("%n = xor %n %v{}\n", i);
  return text + "ret %n\n}\n";
}

// Each way into the join brings constants of its own, which take from one to four instructions to build.
std::string constantsOnEdges() {
  constexpr std::array<int64_t, 8> wide{
      0x1234'5678'9ABC'DEF1, -2,           0x7FFF'0000'0003,      0x8000'0001,
      0x5555'5555'5555'5555, -0x1234'5678, 0x0001'0000'0000'0000, 77};
  std::string text = "func $64 @g $64 %a $32 %b\nfunc $64 @f $64 %n {\n";
  for (size_t i = 0; i < wide.size(); i++) {
    text += fmt::format("$64 %a = $64 #{}\n$32 %b = $32 #{}\n", wide[i], -5 - 70'000 * static_cast<int>(i));
    text += "jz %n .join\n%n = call @g %n $32 undef\n";
  }
  return text + "ret %n\n.join\n%n = call @g %a %b\nret %n\n}\n";
}

// More addresses than there are registers live across calls, so they are rebuilt. So could a load be,
// wrongly.
std::string addressesAcrossCalls() {
  constexpr int count = 40;
  std::string text = "func @g $64 %a\nfunc $64 @f {\n";
  for (int i = 0; i < count; i++) text += fmt::format("$64 %p{} = slot $64 #16 $64 #8\n", i);
  text += ".loop\n";
  for (int i = 0; i < count; i++) text += fmt::format("call @g %p{}\n", i);
  return text + "$64 %x = load %p0\njnz %x .loop\nret %x\n}\n";
}

// Doubles, or vectors, rotate through a loop with a call in it.
std::string crowdedFloats(std::string_view type = "$f64", std::string_view options = "") {
  constexpr int count = 20;
  std::string text =
      fmt::format("func {0} @g {0} %a {0} %b\n{1} func {0} @f {0} %x $64 %n {{\n", type, options);
  for (int i = 0; i < count; i++) text += fmt::format("%x = mul %x %x\n{} %v{} = %x\n", type, i);
  text += fmt::format(".loop\n{0} %u = call @g %v0 %v1\n{0} %t = call @g %v2 %u\n", type);
  for (int i = 0; i + 1 < count; i++) text += fmt::format("%v{} = %v{}\n", i, i + 1);
  text += fmt::format("%v{} = %t\n%n = sub %n $64 #1\njnz %n .loop\n", count - 1);
  for (int i = 0; i < count; i++) text += fmt::format("%x = add %x %v{}\n", i);
  return text + "ret %x\n}\n";
}

constexpr std::string_view withAvx = R"(cpu "x86-64-v3")";

// A function before and after a right allocation, in copies of which faults are planted.
class Allocated {
 public:
  Allocated(const std::string& target, bool optimizes, const std::string& text)
      : source_(Source::fromText("f.usm", text)) {
    const bool isMachineCode = text.starts_with("isa");
    options_.target = target;
    options_.passes = fmt::format("{},allocate(optimize={})", isMachineCode ? "ssa" : "fold,select",
                                  optimizes ? "yes" : "no");
    options_.pluginDirectory = pluginDirectory();
    job_ = std::make_unique<Job>(source_, Product::Input, options_);
    job_->pipeline.watch(isMachineCode ? "ssa" : "select");
    job_->pipeline.observer = [&](const Function& function, const Pipeline::Step*) { original = function; };
    Workspace workspace;
    job_->reader->read(job_->module.functions[0], allocated, workspace);
    job_->pipeline.run(allocated, workspace);
    if (isMachineCode) releasePinnedRegisters(original, registers(), workspace);
    EXPECT_EQ(verdictOn(allocated), "");
  }

  const RegisterFile& registers() const { return allocated.isa->target->registerFile(); }
  Operand machine(std::string_view name) const { return Operand::machine(registers().find(name)); }
  bool isAdded(InstructionId id) const { return id.index >= original.instructionCount(); }

  // The checker's complaint, if it has one.
  std::string verdictOn(const Function& function) const {
    try {
      checkAllocation(original, function);
    } catch (const CompileError& error) {
      return error.what();
    }
    return "";
  }

  // Tries `plant` on each instruction in turn; it says whether it has changed anything.
  template <class Plant>
  std::vector<std::string> plantEach(Plant plant) const {
    std::vector<std::string> verdicts;
    for (const BlockId block : allocated.layout()) {
      for (const InstructionId id : allocated.instructionsOf(block)) {
        Function faulty = allocated;
        if (plant(faulty, block, id)) verdicts.push_back(verdictOn(faulty));
      }
    }
    return verdicts;
  }

  Function original;
  Function allocated;

 private:
  Source source_;
  Options options_;
  std::unique_ptr<Job> job_;
};

auto areAllFound(size_t atLeast, const std::string& cause = "wrong register allocation") {
  return AllOf(SizeIs(Ge(atLeast)), Each(HasSubstr(cause)));
}
auto areAllAccepted(size_t atLeast) { return AllOf(SizeIs(Ge(atLeast)), Each("")); }

// Gives the instruction the row of that name which suits its operands.
void rename(Function& function, InstructionId id, std::string_view name) {
  for (size_t i = 0; i < function.isa->rows.size(); i++) {
    if (function.isa->rows[i].name() != name || !matchesRow(function, id, function.isa->rows[i])) continue;
    function[id].opcode = function.isa->opcodeOf(i);
    return;
  }
  ADD_FAILURE() << "no row '" << name << "' takes these operands";
}

void insert(Function& function, BlockId block, InstructionId before, std::string_view name, OperandList defs,
            OperandList uses) {
  rename(function, Inserter{&function, block, before}.add(core::Copy, defs, uses), name);
}

Operand* immediateOf(Function& function, InstructionId id) {
  const auto uses = function.uses(id);
  const auto found = std::ranges::find_if(uses, &Operand::isImmediate);
  return found != uses.end() ? &*found : nullptr;
}

class AllocationChecker : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  static const std::string& target() { return std::get<0>(GetParam()); }
  static Allocated allocate(const std::string& text) { return {target(), std::get<1>(GetParam()), text}; }

  template <class Plant>
  void expectAllFound(Plant plant) const {
    EXPECT_THAT(loop.plantEach(plant), areAllFound(11));
  }

  const Allocated loop = allocate(crowdedLoop());
};

Operand* slotOf(Function& function, InstructionId id) {
  for (Operand& use : function.uses(id)) {
    if (use.isSlot()) return &use;
  }
  return nullptr;
}

TEST_P(AllocationChecker, FindsADroppedReload) {
  expectAllFound([](Function& function, BlockId block, InstructionId id) {
    if (slotOf(function, id) == nullptr || function.defs(id).empty()) return false;
    function.remove(block, id);
    return true;
  });
}

TEST_P(AllocationChecker, FindsASpillToTheWrongSlot) {
  expectAllFound([](Function& function, BlockId, InstructionId id) {
    Operand* slot = slotOf(function, id);
    if (slot == nullptr || !function.defs(id).empty()) return false;
    slot->id = function.slots.push({8, 8}).index;
    return true;
  });
}

TEST_P(AllocationChecker, FindsASlotThatIsTooNarrow) {
  expectAllFound([](Function& function, BlockId, InstructionId id) {
    const Operand* slot = slotOf(function, id);
    if (slot != nullptr) function.slots[slot->slot()].size = 4;
    return slot != nullptr;
  });
}

TEST_P(AllocationChecker, FindsAUseOfTheWrongRegister) {
  expectAllFound([&](Function& function, BlockId, InstructionId id) {
    if (loop.isAdded(id) || function[id].useCount < 2) return false;
    const auto uses = function.uses(id);
    if (!uses[0].isMachine() || !uses[1].isMachine() || uses[0] == uses[1]) return false;
    uses[1] = uses[0];
    return true;
  });
}

TEST_P(AllocationChecker, FindsALostInstruction) {
  expectAllFound([&](Function& function, BlockId block, InstructionId id) {
    if (loop.isAdded(id) || !function[id].next) return false;
    function.remove(block, id);
    return true;
  });
}

TEST_P(AllocationChecker, FindsASpillIntoTheProgramsMemory) {
  const auto verdicts = loop.plantEach([](Function& function, BlockId block, InstructionId id) {
    if (slotOf(function, id) == nullptr || !function.defs(id).empty()) return false;
    const std::vector uses(function.uses(id).begin(), function.uses(id).end());
    slotOf(function, Inserter{&function, block, id}.add(function[id].opcode, {}, uses))->id =
        incomingSlot.index;
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(11, "own memory"));
}

TEST_P(AllocationChecker, FindsAReloadFromPartOfASlot) {
  expectAllFound([&](Function& function, BlockId, InstructionId id) {
    Operand* slot = slotOf(function, id);
    if (slot == nullptr || !loop.isAdded(id)) return false;
    slot->value = 4;
    return true;
  });
}

TEST_P(AllocationChecker, FindsAMoveSpillOrReloadThatIsTooNarrow) {
  const std::map<std::string, std::map<std::string_view, std::string_view>> narrowerRows{
      {"x86_64", {{"movq", "movl"}, {"movsd", "movss"}}},
      {"aarch64",
       {{"mov", "mov.w"}, {"ldr", "ldr.w"}, {"str", "str.w"}, {"ldr.d", "ldr.s"}, {"str.d", "str.s"}}},
      {"riscv64",
       {{"addi", "addiw"},
        {"ld", "lw"},
        {"sd", "sw"},
        {"fsgnj.d", "fsgnj.s"},
        {"fld", "flw"},
        {"fsd", "fsw"}}}};
  const auto& narrower = narrowerRows.at(target());
  for (const std::string& text : {crowdedLoop(), crowdedFloats()}) {
    const Allocated code = allocate(text);
    const auto verdicts = code.plantEach([&](Function& function, BlockId, InstructionId id) {
      const auto row = narrower.find(function.rowOf(id).name());
      if (!code.isAdded(id) || row == narrower.end()) return false;
      // aarch64 moves a float as a whole vector, with the same mnemonic as an integer.
      const bool isVectorMove = function.rowOf(id).def(0).bits == 128;
      rename(function, id, isVectorMove ? "fmov.s" : row->second);
      return true;
    });
    EXPECT_THAT(verdicts, areAllFound(11, "less than its width"));
  }
}

TEST_P(AllocationChecker, FindsAMoveThatChangesItsValue) {
  const std::map<std::string, std::pair<std::string_view, std::string_view>> changingRows{
      {"x86_64", {"movq", "movslq"}}, {"aarch64", {"mov", "neg"}}, {"riscv64", {"addi", "andi"}}};
  const auto& rows = changingRows.at(target());
  const auto verdicts = loop.plantEach([&](Function& function, BlockId, InstructionId id) {
    if (!loop.isAdded(id) || function.rowOf(id).name() != rows.first || slotOf(function, id) != nullptr)
      return false;
    rename(function, id, rows.second);
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(1, "another value"));
}

TEST_P(AllocationChecker, FindsAConstantWithAWrongBit) {
  const Allocated code = allocate(constantsOnEdges());
  for (const int bit : {0, 15}) {
    const auto verdicts = code.plantEach([&](Function& function, BlockId, InstructionId id) {
      Operand* immediate = immediateOf(function, id);
      // riscv64's move is an addition of zero.
      if (!code.isAdded(id) || immediate == nullptr || function.rowOf(id).name() == "addi") return false;
      immediate->value ^= int64_t{1} << bit;
      return true;
    });
    EXPECT_THAT(verdicts, areAllFound(16));
    EXPECT_THAT(verdicts, Each(AnyOf(HasSubstr("wrong value"), HasSubstr("rematerialised wrongly"))));
  }
}

TEST_P(AllocationChecker, FindsADroppedStepOfAConstant) {
  const Allocated code = allocate(constantsOnEdges());
  const auto verdicts = code.plantEach([&](Function& function, BlockId block, InstructionId id) {
    if (!code.isAdded(id) || immediateOf(function, id) == nullptr || function.rowOf(id).name() == "addi")
      return false;
    function.remove(block, id);
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(target() == "aarch64" ? 24 : 16));
}

// The low 32 bits stay right.
TEST_P(AllocationChecker, FindsAConstantThatIsExtendedWrongly) {
  const Allocated code = allocate(constantsOnEdges());
  const auto verdicts = code.plantEach([&](Function& function, BlockId, InstructionId id) {
    Operand* immediate = immediateOf(function, id);
    const std::string_view name = function.rowOf(id).name();
    if (!code.isAdded(id) || immediate == nullptr) return false;
    if (name == "li" && immediate->value < 0) {
      immediate->value &= UINT32_MAX;
    } else if (name == "movl" && immediate->value < 0) {
      rename(function, id, "movq");
    } else if (name == "movn.w" && function[id].useCount == 1 &&
               !function.rowOf(function[id].next).name().starts_with("movk")) {
      rename(function, id, "movn");
    } else {
      return false;
    }
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(1, "wrong value"));
}

INSTANTIATE_TEST_SUITE_P(Targets, AllocationChecker,
                         testing::Combine(testing::ValuesIn(builtTargets()), testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param) + (std::get<1>(test.param) ? "_O2" : "_O0");
                         });

// Only the optimising allocator repeats definitions.
class AllocationCheckerOnRepeats : public testing::TestWithParam<std::string> {
 protected:
  const Allocated code{GetParam(), true, addressesAcrossCalls()};
};

TEST_P(AllocationCheckerOnRepeats, FindsADefinitionRepeatedWithAnotherOperand) {
  const auto verdicts = code.plantEach([](Function& function, BlockId, InstructionId id) {
    if ((function[id].flags & Instruction::Rematerialized) == 0) return false;
    function.uses(id)[0].value += 8;
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(11, "rematerialised wrongly"));
}

TEST_P(AllocationCheckerOnRepeats, FindsARepeatedLoadOfAVariable) {
  const auto verdicts = code.plantEach([&](Function& function, BlockId block, InstructionId id) {
    if (code.isAdded(id) || !function.rowOf(id).has(trait::ReadsMemory)) return false;
    const std::vector operands(function.operands(id).begin(), function.operands(id).end());
    const InstructionId repeat = Inserter{&function, block, function[id].next}.add(
        function[id].opcode, {operands[0]}, std::span(operands).subspan(1));
    function[repeat].flags = Instruction::Rematerialized;
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(1, "rematerialised wrongly"));
}

INSTANTIATE_TEST_SUITE_P(Targets, AllocationCheckerOnRepeats, testing::ValuesIn(builtTargets()),
                         [](const auto& test) { return test.param; });

// Machine code, for what only some targets have.
class AllocationCheckerOnMachineCode : public testing::TestWithParam<bool> {
 protected:
  static Allocated allocate(const std::string& target, const std::string& body) {
    return {target, GetParam(),
            fmt::format("isa {}\nfunc @g\nfunc $64 @f $64 %a $64 %b {{\n{}}}\n", target, body)};
  }

  // Inserts a comparison before each instruction in turn. The flags are live from `producer` to `reader`.
  static void expectFlagsFollowed(const Allocated& code, std::string_view producer, std::string_view reader) {
    const Operand any = Operand::machine(lowestOf(code.registers().allocatable[0]));
    for (const bool whereLive : {true, false}) {
      // The function is laid out in the order in which it runs, but for the blocks on edges.
      bool isLive = false;
      const auto verdicts = code.plantEach([&](Function& function, BlockId block, InstructionId id) {
        const bool isLiveBefore = isLive || block.index >= code.original.blockCount();
        const std::string_view name = function.rowOf(id).name();
        if (name == producer || name == reader) isLive = name == producer;
        if (isLiveBefore != whereLive) return false;
        insert(function, block, id, producer, {}, {any, any});
        return true;
      });
      if (whereLive) {
        EXPECT_THAT(verdicts, areAllFound(4, "flags are overwritten"));
      } else {
        EXPECT_THAT(verdicts, areAllAccepted(3));
      }
    }
  }
};

TEST_P(AllocationCheckerOnMachineCode, FollowsTheFlagsAcrossBlocks) {
  expectFlagsFollowed(
      allocate("x86_64", "cmpq %a %b\njl .join\n%b = movq %a\n.join\n%b = cmoveq %b %a\nret %b\n"), "cmpq",
      "cmoveq");
  expectFlagsFollowed(
      allocate("aarch64", "cmp %a %b\nb.lt .join\n%b = mov %a\n.join\n%b = csel.eq %b %a\nret %b\n"), "cmp",
      "csel.eq");
}

TEST_P(AllocationCheckerOnMachineCode, AcceptsZeroingByXorOnlyWhereTheFlagsAreDead) {
  const auto zeroByXor = [](const std::string& body) {
    return allocate("x86_64", body).plantEach([](Function& function, BlockId, InstructionId id) {
      if (immediateOf(function, id) == nullptr) return false;
      const Operand result = function.defs(id)[0];
      function.setOperands(id, {result}, {result, result});
      rename(function, id, "xorl");
      return true;
    });
  };
  EXPECT_THAT(zeroByXor("cmpq %a %b\n$64 %r = $64 #0\n%r = cmoveq %r %a\nret %r\n"),
              areAllFound(1, "flags are overwritten"));
  EXPECT_THAT(zeroByXor("$64 %r = $64 #0\n%r = addq %r %a\nret %r\n"), areAllAccepted(1));
}

TEST_P(AllocationCheckerOnMachineCode, FindsAVectorOfWhichACallKeepsHalf) {
  // Takes the value from its load to its store in %v8, whatever the allocator has chosen.
  const auto keepInV8 = [](std::string_view type, std::string_view size) {
    const Allocated code = allocate(
        "aarch64", fmt::format("{0} %v = ldr.{1} [ %a ]\nbl @g\nstr.{1} %v [ %b ]\nret %b\n", type, size));
    Function function = code.allocated;
    for (const InstructionId id : function.instructionsOf(function.entry())) {
      if (!function.rowOf(id).name().ends_with(size)) continue;
      function.operands(id)[0] = code.machine("v8");
      if (code.isAdded(id)) function.remove(function.entry(), id);
    }
    return code.verdictOn(function);
  };
  EXPECT_THAT(keepInV8("$v128", "q"), HasSubstr("a call preserves only part"));
  EXPECT_EQ(keepInV8("$f64", "d"), "");
}

TEST_P(AllocationCheckerOnMachineCode, AcceptsCodeThatItselfKeepsAFloatInV8) {
  const Allocated code = allocate("aarch64", "%v8 = ldr.d [ %a ]\nbl @g\nstr.d %v8 [ %b ]\nret %b\n");
  EXPECT_EQ(code.verdictOn(code.allocated), "");
}

TEST_P(AllocationCheckerOnMachineCode, FindsAVectorSpilledAsADouble) {
  const auto spillAsDouble = [](const Allocated& code, std::string_view wide, std::string_view narrow) {
    return code.plantEach([&](Function& function, BlockId, InstructionId id) {
      if (!code.isAdded(id) || function.rowOf(id).name() != wide) return false;
      rename(function, id, narrow);
      return true;
    });
  };
  const Allocated x86 = allocate("x86_64", "$v128 %v = movups [ %a ]\ncall @g\nmovups [ %b ] %v\nret %b\n");
  const Allocated arm = allocate("aarch64", "$v128 %v = ldr.q [ %a ]\nbl @g\nstr.q %v [ %b ]\nret %b\n");
  EXPECT_THAT(spillAsDouble(x86, "movups", "movsd"), areAllFound(2, "less than its width"));
  EXPECT_THAT(spillAsDouble(arm, "str.q", "str.d"), areAllFound(1, "less than its width"));
  EXPECT_THAT(spillAsDouble(arm, "ldr.q", "ldr.d"), areAllFound(1, "less than its width"));
}

TEST_P(AllocationCheckerOnMachineCode, FindsANarrowMoveOrSpillOfAVectorOfEachWidth) {
  struct Case {
    std::string target;
    std::string_view type;
    std::string_view options;
    std::map<std::string_view, std::string_view> narrower;
  };
  const Case cases[] = {
      {"x86_64", "$f32x2", "", {{"movsd", "movss"}}},
      {"x86_64", "$f32x4", "", {{"movups", "movsd"}}},
      {"x86_64", "$f32x4", withAvx, {{"vmovups", "vmovsd"}}},
      {"x86_64", "$f32x8", withAvx, {{"vmovups.256", "vmovups"}, {"vmovaps.256", "vmovaps"}}},
      {"aarch64", "$f32x2", "", {{"ldr.d", "ldr.s"}, {"str.d", "str.s"}, {"mov", "fmov.s"}}},
      {"aarch64", "$f32x4", "", {{"ldr.q", "ldr.d"}, {"str.q", "str.d"}, {"mov", "fmov.d"}}},
  };
  for (const Case& it : cases) {
    const Allocated code(it.target, GetParam(), crowdedFloats(it.type, it.options));
    for (const auto& rows : it.narrower) {
      const auto verdicts = code.plantEach([&](Function& function, BlockId, InstructionId id) {
        const OpcodeRow& row = function.rowOf(id);
        if (!code.isAdded(id) || row.name() != rows.first ||
            (row.defCount != 0 && row.def(0).bank != Bank::Float))
          return false;
        rename(function, id, rows.second);
        return true;
      });
      EXPECT_THAT(verdicts, areAllFound(1, "less than its width")) << it.type << " " << rows.first;
    }
  }
}

TEST_P(AllocationCheckerOnMachineCode, AcceptsVzeroupperOnlyWhereNoUpperHalfIsLive) {
  const auto clearBeforeCalls = [](std::string_view type) {
    const Allocated code("x86_64", GetParam(), crowdedFloats(type, withAvx));
    return code.plantEach([](Function& function, BlockId block, InstructionId id) {
      if (!function.rowOf(id).has(trait::Call | trait::Return)) return false;
      insert(function, block, id, "vzeroupper", {}, {});
      return true;
    });
  };
  EXPECT_THAT(clearBeforeCalls("$f32x8"), areAllFound(3, "upper part"));
  EXPECT_THAT(clearBeforeCalls("$f32x4"), areAllAccepted(3));
}

TEST(AllocationCheckerOnFoldedReloads, FindsASlotThatIsTooSmallOrMisaligned) {
  const Allocated code("x86_64", true, crowdedFloats("$f32x4"));
  const auto reshape = [&](Slot shape) {
    return code.plantEach([&](Function& function, BlockId, InstructionId id) {
      Operand* slot = slotOf(function, id);
      if (slot == nullptr || code.isAdded(id)) return false;
      slot->id = function.slots.push(shape).index;
      return true;
    });
  };
  EXPECT_THAT(reshape({8, 16}), areAllFound(1, "past the end"));
  EXPECT_THAT(reshape({16, 8}), areAllFound(1, "better aligned"));
}

TEST_P(AllocationCheckerOnMachineCode, FindsALostMoveToTheStackPointer) {
  const Allocated code = allocate("x86_64", "%rsp = %a\ncall @g\nret %b\n");
  const auto verdicts = code.plantEach([&](Function& function, BlockId block, InstructionId id) {
    if (function.defs(id).empty() || function.defs(id)[0] != code.machine("rsp")) return false;
    function.remove(block, id);
    return true;
  });
  EXPECT_THAT(verdicts, areAllFound(1, "lost"));
}

INSTANTIATE_TEST_SUITE_P(Levels, AllocationCheckerOnMachineCode, testing::Bool(),
                         [](const auto& test) { return test.param ? "O2" : "O0"; });

}  // namespace
}  // namespace usm::test
