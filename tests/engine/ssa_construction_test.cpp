#include <gtest/gtest.h>

#include <bitset>
#include <map>

#include "engine/graph/control_flow_edits.h"
#include "engine/ir/verifier.h"
#include "engine/ssa/function_ssa_info.h"
#include "isa/portable/opcodes.h"
#include "schemes/register_scheme.h"
#include "tests/engine/random_function.h"

namespace usm::test {
namespace {

constexpr unsigned variableCount = 5;
constexpr size_t blockLimit = 64;
using BlockSet = std::bitset<blockLimit>;

std::vector<BlockId> successorsOf(const Function& function, BlockId block) {
  std::vector<BlockId> successors;
  for (const Operand& use : function.uses(function[block].last)) {
    if (use.isBlock()) successors.push_back(use.block());
  }
  return successors;
}

// Variable i is register i, and the name of each of its versions is i too. Variable 0 is a parameter.
// Many reads have no definition on some or all paths.
void addRandomCode(Function& function, Random& random, bool withPhis) {
  for (unsigned i = 0; i < variableCount; i++) function.addRegister(Type::I64, function.addName("v"));
  function.parameters = {function.operandFor(RegisterId(0))};
  const auto variable = [&] { return function.operandFor(RegisterId(random.below(variableCount))); };
  const unsigned sparseness = random.between(1, 6);
  for (const BlockId block : function.layout()) {
    const Inserter inserter{&function, block, function[block].last};
    for (int i = 0; i < 2; i++) {
      if (random.oneIn(sparseness)) inserter.add(portable::Neg, {variable()}, {variable()});
      if (random.oneIn(2 * sparseness)) inserter.add(portable::Put, {}, {variable()});
    }
    if (!withPhis || !random.oneIn(3)) continue;
    const InstructionId phi = function.addPhi(block, variable(), function.blockCount());
    for (const BlockId other : function.layout()) {
      const std::vector<BlockId> successors = successorsOf(function, other);
      if (std::count(successors.begin(), successors.end(), block) > 0 && !random.oneIn(5)) {
        function.addPhiInput(phi, other, variable());
      }
    }
  }
}

// The textbook definitions, by searching the graph anew for each question.
class NaivePlacement {
 public:
  explicit NaivePlacement(const Function& function) : function_(function) {
    for (const BlockId block : function.layout()) {
      const BlockSet dominated = ~reachedFrom(function.entry(), BlockSet().set(block.index));
      for (const BlockId from : function.layout()) {
        for (const BlockId to : successorsOf(function, from)) {
          if (dominated[from.index] && (to == block || !dominated[to.index])) {
            frontiers_[block].set(to.index);
          }
        }
      }
    }
  }

  BlockSet phisOf(RegisterId variable) const {
    BlockSet writers;
    BlockSet readers;
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        if (!writers[block.index] && names(function_.uses(id), variable)) readers.set(block.index);
        if (names(function_.defs(id), variable)) writers.set(block.index);
      }
    }
    BlockSet phis = iteratedFrontier(writers);
    for (size_t block = 0; block < blockLimit; block++) {
      if (phis[block]) phis[block] = (reachedFrom(BlockId(block), writers & ~readers) & readers).any();
    }
    return phis;
  }

 private:
  static bool names(std::span<const Operand> operands, RegisterId variable) {
    return std::count(operands.begin(), operands.end(), Operand::of(variable, Type::I64)) > 0;
  }

  BlockSet reachedFrom(BlockId start, BlockSet avoided) const {
    BlockSet reached;
    for (std::vector<BlockId> work{start}; !work.empty();) {
      const BlockId block = work.back();
      work.pop_back();
      if (avoided[block.index] || reached[block.index]) continue;
      reached.set(block.index);
      for (const BlockId successor : successorsOf(function_, block)) work.push_back(successor);
    }
    return reached;
  }

  BlockSet iteratedFrontier(BlockSet blocks) const {
    for (BlockSet frontier;;) {
      const BlockSet before = frontier;
      for (const auto& [block, own] : frontiers_) {
        if (blocks[block.index] || frontier[block.index]) frontier |= own;
      }
      if (frontier == before) return frontier;
    }
  }

  const Function& function_;
  std::map<BlockId, BlockSet> frontiers_;
};

// Walks a random path. A value is the step and instruction that computed it; the result lists the value
// of each read, with {} for one that is undefined.
using Value = std::pair<unsigned, uint32_t>;
std::vector<Value> readsOnRandomPath(const Function& function, Random random) {
  std::map<RegisterId, Value> values{{function.parameters[0].reg(), {0, UINT32_MAX}}};
  const auto valueOf = [&](const Operand& use) { return use.isRegister() ? values[use.reg()] : Value(); };
  std::vector<Value> reads;
  BlockId previous;
  BlockId block = function.entry();
  for (unsigned step = 1; step < 100; step++) {
    std::map<RegisterId, Value> afterPhis = values;
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      const auto uses = function.uses(phi);
      const auto label = std::find(uses.begin(), uses.end(), Operand::of(previous));
      afterPhis[function.defs(phi)[0].reg()] = label == uses.end() ? Value() : valueOf(label[1]);
    }
    values = afterPhis;
    for (InstructionId id = function.firstAfterPhis(block); function[id].next; id = function[id].next) {
      reads.push_back(valueOf(function.uses(id)[0]));
      for (const Operand& def : function.defs(id)) values[def.reg()] = {step, id.index};
    }
    const std::vector<BlockId> successors = successorsOf(function, block);
    if (successors.empty()) break;
    previous = std::exchange(block, random.pick(successors));
  }
  return reads;
}

void buildSsa(Function& function, Workspace& workspace) {
  RegisterScheme scheme(function);
  constructSsa(function, scheme, workspace);
}

TEST(SsaConstruction, PlacesPhisWhereTheIteratedFrontierIsLive) {
  Workspace workspace;
  size_t phiCount = 0;
  for (unsigned seed = 0; seed < seedCount(500); seed++) {
    Random random(seed);
    GraphFunction subject(randomGraph(random, random.between(1, seed % 8 == 0 ? blockLimit - 1 : 16)));
    Function& function = subject.function;
    addRandomCode(function, random, false);
    normalizeControlFlow(function, workspace);

    const NaivePlacement naive(function);
    std::vector<BlockSet> expected;
    for (unsigned i = 0; i < variableCount; i++) expected.push_back(naive.phisOf(RegisterId(i)));

    buildSsa(function, workspace);
    std::vector<BlockSet> placed(variableCount);
    for (const BlockId block : function.layout()) {
      for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
        BlockSet& blocks = placed.at(function.registers[function.defs(phi)[0].reg()].name.index);
        ASSERT_FALSE(blocks[block.index]) << "two phis for one variable, seed " << seed;
        blocks.set(block.index);
        phiCount++;
      }
    }
    ASSERT_EQ(placed, expected) << "seed " << seed;
  }
  EXPECT_GT(phiCount, 1000) << "the graphs are too simple to show anything";
}

TEST(SsaConstruction, EveryReadKeepsItsValueOnEveryPathEvenIfRunTwice) {
  Workspace workspace;
  for (unsigned seed = 0; seed < seedCount(300); seed++) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    GraphFunction subject(randomGraph(random, random.between(1, 24)));
    Function& function = subject.function;
    addRandomCode(function, random, seed % 2 == 0);
    normalizeControlFlow(function, workspace);
    const Function original = function;

    for (int round = 0; round < 2; round++) {
      buildSsa(function, workspace);
      ASSERT_FALSE(findSsaViolation(function, workspace));
      for (int path = 0; path < 4; path++) {
        const Random choices(random.bits());
        ASSERT_EQ(readsOnRandomPath(function, choices), readsOnRandomPath(original, choices));
      }
    }
  }
}

}  // namespace
}  // namespace usm::test
