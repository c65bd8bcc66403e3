// The oracle runs a function's machine SSA and its allocated code side by side along random paths. Each
// definition makes a fresh number, and the target's MoveSemantics says how the added instructions move them.
#include "engine/ir/value_locations.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/job.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/move_semantics.h"
#include "engine/regalloc/pinned_registers.h"
#include "engine/regalloc/rematerialization.h"
#include "tests/differential/model.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using Kind = ValueLocations::Kind;

class SideBySide {
 public:
  SideBySide(const Function& original, const Function& allocated, std::map<Kind, size_t>& checked)
      : original_(original),
        allocated_(allocated),
        target_(*allocated.isa->target),
        cursor_(allocated.valueLocations),
        checked_(checked) {}

  void run(Random& random, int blockCount) {
    BlockId from;
    BlockId block = allocated_.entry();
    while (blockCount-- > 0 && !testing::Test::HasFailure()) {
      if (block.index < original_.blockCount()) enter(std::exchange(from, block), block);
      for (const InstructionId id : allocated_.instructionsOf(block)) step(id);
      std::vector<BlockId> successors;
      for (const Operand& use : allocated_.uses(allocated_[block].last)) {
        if (use.isBlock()) successors.push_back(use.block());
      }
      if (successors.empty()) return;
      block = random.pick(successors);
    }
  }

 private:
  struct Cell {
    uint64_t number = 0;
    unsigned bits = 0;  // that are intact
  };
  struct Value {
    std::optional<uint64_t> number;  // none: undefined
    bool wasNowhere = false;         // at some instruction since its definition
  };

  Cell& cellOf(const Operand& place) { return cells_[{place.isSlot(), place.id}]; }
  uint64_t fresh() { return numbers_.bits(); }

  // The same for every repetition of a constant's definition.
  static uint64_t numberOfConstant(const Function& function, InstructionId id) {
    uint64_t number = function[id].opcode;
    for (const Operand& use : function.uses(id)) {
      if (!use.isMachine() && !use.isUndefined()) number = Random(number + use.id).bits() + use.value;
    }
    return number;
  }

  Value valueOf(const Operand& use) {
    if (use.isRegister()) return values_[use.reg()];
    if (!use.isImmediate()) return {};
    const bool isNarrow = target_.moveSemantics->zeroExtendsNarrowImmediates && bitsOf(use.type) <= 32;
    return {isNarrow ? use.value & UINT32_MAX : use.value};
  }

  void enter(BlockId from, BlockId block) {
    std::map<RegisterId, Value> results;
    for (next_ = original_[block].first; original_.isPhi(next_); next_ = original_[next_].next) {
      const auto uses = original_.uses(next_);
      const auto label = std::ranges::find(uses, Operand::of(from));
      results[original_.defs(next_)[0].reg()] = label != uses.end() ? valueOf(label[1]) : Value();
    }
    for (const auto& [phi, value] : results) values_[phi] = value;
    kept_.clear();
    for (const InstructionId id : allocated_.instructionsOf(block)) kept_.insert(id);
    runRemoved();
  }

  void runRemoved() {
    for (; next_ && !kept_.contains(next_); next_ = original_[next_].next) {
      const Operand& def = original_.defs(next_)[0];
      if (!def.isRegister()) continue;
      values_[def.reg()] = original_[next_].opcode == core::Copy ? valueOf(original_.uses(next_)[0])
                                                                 : Value{numberOfConstant(original_, next_)};
    }
  }

  std::set<RegisterId> checkLocations(InstructionId id) {
    std::set<RegisterId> listed;
    for (const ValueLocations::Range* range : cursor_.before(id)) {
      listed.insert(range->value);
      EXPECT_TRUE(values_.contains(range->value)) << "listed before its definition";
      const std::optional<uint64_t> number = values_[range->value].number;
      if (!number) continue;
      checked_[range->kind]++;
      if (range->kind == Kind::Constant) {
        const bool isInteger = original_[range->definition].opcode == core::Copy;
        EXPECT_EQ(number, isInteger ? valueOf(original_.uses(range->definition)[0]).number
                                    : numberOfConstant(original_, range->definition));
        continue;
      }
      EXPECT_EQ(range->place.isSlot(), range->kind == Kind::Memory);
      EXPECT_EQ(cellOf(range->place).number, *number) << "stale before " << allocated_.rowOf(id).name();
      EXPECT_GE(cellOf(range->place).bits, bitsOf(original_.registers[range->value].type));
    }
    return listed;
  }

  void clobber(const Convention& callee) {
    for (const MachineRegister reg : RegistersIn{target_.registerFile().allAllocatable()}) {
      Cell& cell = cellOf(Operand::machine(reg));
      if ((maskOf(reg) & callee.preserved) == 0) cell = {};
      if (target_.registerFile().bankOf(reg) == Bank::Float)
        cell.bits = std::min(cell.bits, callee.preservedFloatBits);
    }
  }

  void runOriginal(InstructionId id, const std::set<RegisterId>& listed) {
    for (auto& [reg, value] : values_) value.wasNowhere |= !listed.contains(reg);
    for (const Operand& use : original_.uses(id))
      EXPECT_FALSE(use.isRegister() && values_[use.reg()].wasNowhere)
          << "read by " << original_.rowOf(id).name();
    if (original_.rowOf(id).has(trait::Call))
      clobber(target_.registerFile().conventions[original_.callSiteOf(id).convention]);
    for (size_t i = 0; i < original_[id].defCount; i++) {
      const uint64_t number = isRematerializable(original_, id) ? numberOfConstant(original_, id) : fresh();
      cellOf(allocated_.defs(id)[i]) = {number, UINT32_MAX};
      if (const Operand& def = original_.defs(id)[i]; def.isRegister()) values_[def.reg()] = {number};
    }
    next_ = original_[id].next;
    runRemoved();
  }

  void step(InstructionId id) {
    const std::set<RegisterId> listed = checkLocations(id);
    if (id == next_) return runOriginal(id, listed);
    if ((allocated_[id].flags & Instruction::Rematerialized) != 0) {
      cellOf(allocated_.defs(id)[0]) = {numberOfConstant(allocated_, id), UINT32_MAX};
    } else if (const DecodedMove move = target_.moveSemantics->decode(allocated_, id);
               move && move.from.isImmediate()) {
      Cell& cell = cellOf(move.to);
      cell = {(cell.number & move.keptBits) | (move.from.value & ~move.keptBits), 64};
    } else if (move) {
      const Cell source = cellOf(move.from);
      cellOf(move.to) = {source.number, std::min(source.bits, move.bits)};
    } else {
      for (const Operand& def : allocated_.defs(id)) cellOf(def) = {};
    }
  }

  const Function& original_;
  const Function& allocated_;
  const Target& target_;
  ValueLocations::Cursor cursor_;
  std::map<Kind, size_t>& checked_;
  Random numbers_{1};
  std::map<std::pair<bool, uint32_t>, Cell> cells_;
  std::map<RegisterId, Value> values_;
  std::set<InstructionId> kept_;  // of the block at hand
  InstructionId next_;            // in the original
};

// Integers and doubles rotate through a loop with a call and a branch in it, which takes spills, cycles of
// moves between slots, and split edges. The addresses can be rematerialised.
std::string rotation() {
  constexpr int count = 36;
  std::string text = "func $64 @g $64 %a $f64 %x\nfunc $64 @f $64 %n $f64 %x {\n";
  for (int i = 0; i < count; i++) {
    text += fmt::format("$64 %v{0} = mul %n $64 #{1}\n%x = mul %x %x\n$f64 %d{0} = %x\n", i, 2 * i + 3);
    text += fmt::format("$64 %p{} = slot $64 #16 $64 #8\n", i);
  }
  text += ".loop\n$64 %t = %v0\n$f64 %u = %d0\n";
  for (int i = 0; i + 1 < count; i++) text += fmt::format("%v{0} = %v{1}\n%d{0} = %d{1}\n", i, i + 1);
  text += fmt::format("%v{0} = %t\n%d{0} = %u\njz %v5 .loop\n", count - 1);
  for (int i = 0; i < count; i++) text += fmt::format("%n = call @g %p{} %d3\n", i);
  text += "jnz %n .loop\n";
  for (int i = 0; i < count; i++) text += fmt::format("%v{0} = xor %n %v{0}\n%n = call @g %v{0} %d{0}\n", i);
  return text + "ret %n\n}\n";
}

class Locations : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  static const std::string& target() { return std::get<0>(GetParam()); }
  static bool optimizes() { return std::get<1>(GetParam()); }
  static std::string stepsThrough(std::string_view last) {
    return fmt::format(
        "simplify-cfg,promote,fold,select(optimize={0}),{1}allocate(optimize={0},locations=yes){2}",
        optimizes() ? "yes" : "no", optimizes() ? "hoist-constants," : "", last);
  }
  static Options optionsFor(std::string passes) {
    Options options;
    options.target = target();
    options.passes = std::move(passes);
    options.pluginDirectory = pluginDirectory();
    return options;
  }

  // Shows each function as it is after the pass `before`, and at the end.
  template <class Visit>
  static void forEachFunction(const std::string& text, const std::string& passes, std::string_view before,
                              Visit visit) {
    const Source source = Source::fromText("f.usm", text);
    const Options options = optionsFor(passes);
    Job job(source, Product::Input, options);
    Function earlier;
    job.pipeline.watch(before);
    job.pipeline.observer = [&](const Function& function, const Pipeline::Step*) { earlier = function; };
    Workspace workspace;
    for (const FunctionDefinition& definition : job.module.functions) {
      Function function;
      job.reader->read(definition, function, workspace);
      job.pipeline.run(function, workspace);
      visit(earlier, function);
    }
  }

  void runPaths(const Function& original, const Function& allocated, int pathCount) {
    constexpr int blocksInPath = 25;
    Random random(pathCount);
    while (pathCount-- > 0) SideBySide(original, allocated, checked).run(random, blocksInPath);
  }
  void runPaths(const std::string& text, int pathCount) {
    forEachFunction(text, stepsThrough(""), optimizes() ? "hoist-constants" : "select",
                    [&](const Function& original, const Function& allocated) {
                      runPaths(original, allocated, pathCount);
                    });
  }

  std::map<Kind, size_t> checked;
};

TEST_P(Locations, HoldTheirValuesUnderPressure) {
  runPaths(rotation(), 2);
  EXPECT_GT(checked[Kind::Register], 1000U);
  EXPECT_GT(checked[Kind::Memory], 1000U);
  EXPECT_EQ(checked[Kind::Constant] != 0, optimizes());
}

TEST_P(Locations, HoldTheirValuesInRandomPrograms) {
  for (unsigned seed = 0; seed < seedCount(2) && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Random random(seed);
    runPaths(model::textOf(model::randomProgram(random)), 2);
  }
  EXPECT_GT(checked[Kind::Register], 1000U);
}

// Written machine code has copies, which the optimising allocator forwards, and whole vectors.
TEST_P(Locations, FollowCopiesAndVectors) {
  const std::map<std::string, std::array<std::string_view, 3>> words{
      {"x86_64", {"$v128 %v = movups [ %a ]", "call @g\ntestq %b %b\njne .loop", "movups [ %c ] %w"}},
      {"aarch64", {"$v128 %v = ldr.q [ %a ]", "bl @g\ncbnz %b .loop", "str.q %w [ %c ]"}},
      {"riscv64", {"$f64 %v = fld [ %a ]", "call @g\nbne %b %zero .loop", "fsd %w [ %c ]"}}};
  const auto& [load, loop, store] = words.at(target());
  const std::string text = fmt::format(
      "isa {}\nfunc @g\nfunc $64 @f $64 %a $64 %b {{\n{}\n$64 %c = %a\n{} %w = %v\n.loop\n$64 %t = %b\n%b = "
      "%c\n%c = %t\n{}\n{}\nret %b\n}}\n",
      target(), load, load.substr(0, load.find(' ')), loop, store);
  forEachFunction(text, fmt::format("ssa,allocate(optimize={},locations=yes)", optimizes() ? "yes" : "no"),
                  "ssa", [&](Function& original, const Function& allocated) {
                    Workspace workspace;
                    releasePinnedRegisters(original, original.isa->target->registerFile(), workspace);
                    runPaths(original, allocated, 8);
                  });
  EXPECT_GT(checked[Kind::Register], 20U);
  EXPECT_GT(checked[Kind::Memory], 20U);
}

// Whatever a reload reads in the finished code, a value is said to be there.
TEST_P(Locations, NameAddressesOnceTheFrameIsBuilt) {
  size_t reloadCount = 0;
  forEachFunction(
      rotation(), stepsThrough(optimizes() ? ",frame(optimize=yes),layout" : ",frame"), "allocate",
      [&](const Function& allocated, const Function& finished) {
        ValueLocations::Cursor cursor(finished.valueLocations);
        for (const BlockId block : finished.layout()) {
          for (const InstructionId id : finished.instructionsOf(block)) {
            if (id.index >= allocated.instructionCount() || !allocated.rowOf(id).has(trait::ReadsMemory) ||
                !allocated.uses(id)[0].isSlot())
              continue;
            reloadCount++;
            EXPECT_TRUE(std::ranges::any_of(cursor.before(id), [&](const ValueLocations::Range* range) {
              return range->kind == Kind::Memory && range->place == finished.uses(id)[0];
            }));
          }
        }
      });
  EXPECT_GT(reloadCount, 50U);
}

TEST_P(Locations, DoNotChangeTheCodeAndAreOnlyComputedWhenAsked) {
  const Source source = Source::fromText("f.usm", rotation());
  const std::string asking = stepsThrough(",frame");
  std::string plain = asking;
  plain.erase(plain.find(",locations=yes"), std::string_view(",locations=yes").size());
  const auto print = [&](const std::string& passes) {
    return compile(source, Product::Input, optionsFor(passes))->str();
  };
  std::string text = print(asking);
  EXPECT_THAT(text, testing::HasSubstr("; %"));
  for (size_t note = 0; (note = text.find("    ; %", note)) != std::string::npos;)
    text.erase(note, text.find('\n', note) + 1 - note);
  EXPECT_EQ(text, print(plain));
}

INSTANTIATE_TEST_SUITE_P(Targets, Locations,
                         testing::Combine(testing::ValuesIn(builtTargets()), testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param) + (std::get<1>(test.param) ? "_O2" : "_O0");
                         });

}  // namespace
}  // namespace usm::test
