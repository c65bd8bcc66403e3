#include "engine/regalloc/allocation_checker.h"

#include <gtest/gtest.h>

#include "api/job.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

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

class AllocationChecker : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  void SetUp() override {
    const auto& [target, optimizes] = GetParam();
    options_.target = target;
    options_.passes = optimizes ? "fold,select,allocate(optimize=yes)" : "fold,select,allocate";
    options_.pluginDirectory = pluginDirectory();
    job_ = std::make_unique<Job>(source_, Product::Input, options_);
    job_->pipeline.watch("select");
    job_->pipeline.observer = [&](const Function& function, const Pipeline::Step*) { original = function; };
    Workspace workspace;
    job_->reader->read(job_->module.functions[0], allocated, workspace);
    job_->pipeline.run(allocated, workspace);
    ASSERT_NO_THROW(checkAllocation(original, allocated));
  }

  // Tries `plant` on each instruction in turn; it says whether it has changed anything. Gives the number
  // of faults planted and the number found.
  template <class Plant>
  std::pair<int, int> plantEach(Plant plant) const {
    std::pair<int, int> counts;
    for (const BlockId block : allocated.layout()) {
      for (const InstructionId id : allocated.instructionsOf(block)) {
        Function faulty = allocated;
        if (!plant(faulty, block, id)) continue;
        counts.first++;
        try {
          checkAllocation(original, faulty);
        } catch (const CompileError&) {
          counts.second++;
        }
      }
    }
    return counts;
  }

  template <class Plant>
  void expectAllFound(Plant plant) const {
    const auto [planted, found] = plantEach(plant);
    EXPECT_GT(planted, 10);
    EXPECT_EQ(found, planted);
  }

  Function original;
  Function allocated;

 private:
  Source source_ = Source::fromText("loop.usm", crowdedLoop());
  Options options_;
  std::unique_ptr<Job> job_;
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
    if (id.index >= original.instructionCount() || function[id].useCount < 2) return false;
    const auto uses = function.uses(id);
    if (!uses[0].isMachine() || !uses[1].isMachine() || uses[0] == uses[1]) return false;
    uses[1] = uses[0];
    return true;
  });
}

TEST_P(AllocationChecker, FindsALostInstruction) {
  expectAllFound([&](Function& function, BlockId block, InstructionId id) {
    if (id.index >= original.instructionCount() || !function[id].next) return false;
    function.remove(block, id);
    return true;
  });
}

INSTANTIATE_TEST_SUITE_P(Targets, AllocationChecker,
                         testing::Combine(testing::ValuesIn(builtTargets()), testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param) + (std::get<1>(test.param) ? "_O2" : "_O0");
                         });

}  // namespace
}  // namespace usm::test
