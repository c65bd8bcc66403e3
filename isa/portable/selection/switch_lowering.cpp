#include "isa/portable/selection/switch_lowering.h"

#include <algorithm>
#include <map>

namespace usm::portable {
namespace {

constexpr size_t mostComparedInTurn = 3;     // a table or a search would take as many branches
constexpr uint64_t tableEntriesPerCase = 8;  // keeps a table linear in the number of cases

}  // namespace

LoweringBuilder SwitchLowering::startBlock(BlockId block) {
  layout_.push_back(block);
  return {{function_, block, {}, location_}};
}

void SwitchLowering::compareEach(LoweringBuilder builder, std::span<const Case> cases) {
  if (cases.empty()) builder.add(Jump, {}, {Operand::of(otherwise_)});
  for (const Case& it : cases) {
    const bool isLast = &it == &cases.back();
    const BlockId next = isLast ? otherwise_ : function_->addBlock();
    builder.add(JumpNotZero, {},
                {builder.binary(Eq, value_, it.value), Operand::of(it.target), Operand::of(next)});
    if (!isLast) builder = startBlock(next);
  }
}

void SwitchLowering::jumpThroughTable(const LoweringBuilder& builder, std::span<const Case> cases) {
  const int64_t lowest = cases.front().value;
  const int64_t highestIndex = cases.back().value - lowest;
  const Operand index = lowest == 0 ? value_ : builder.binary(Sub, value_, lowest);
  const BlockId inRange = function_->addBlock();
  builder.add(JumpNotZero, {},
              {builder.binary(UGt, index, highestIndex), Operand::of(otherwise_), Operand::of(inRange)});

  const LoweringBuilder table = startBlock(inRange);
  std::vector<Operand> operands(static_cast<size_t>(highestIndex) + 2, Operand::of(otherwise_));
  operands[0] = table.extend(index, Type::I64, false);
  for (const Case& it : cases) operands[static_cast<size_t>(it.value - lowest) + 1] = Operand::of(it.target);
  table.add(Switch, {}, operands);
}

void SwitchLowering::search(const LoweringBuilder& builder, std::span<const Case> cases) {
  if (cases.size() <= mostComparedInTurn) return compareEach(builder, cases);
  const uint64_t span =
      static_cast<uint64_t>(cases.back().value) - static_cast<uint64_t>(cases.front().value);
  if (span < tableEntriesPerCase * cases.size() && !function_->symbol().options.avoidsJumpTables)
    return jumpThroughTable(builder, cases);
  const size_t half = cases.size() / 2;
  const BlockId low = function_->addBlock();
  const BlockId high = function_->addBlock();
  builder.add(JumpNotZero, {},
              {builder.binary(Lt, value_, cases[half].value), Operand::of(low), Operand::of(high)});
  search(startBlock(low), cases.first(half));
  search(startBlock(high), cases.subspan(half));
}

void SwitchLowering::lower(Function& function, BlockId block) {
  function_ = &function;
  const InstructionId id = function[block].last;
  location_ = function[id].location;

  // A phi has one input for the switch, so however many blocks the search has, one leads to the phi.
  std::map<BlockId, BlockId> funnels;
  const auto reach = [&](const Operand& label) {
    if (!function.hasPhis(label.block())) return label.block();
    BlockId& funnel = funnels[label.block()];
    if (!funnel) funnel = function.addBlock();
    return funnel;
  };
  const auto uses = function.uses(id);
  const Operand value = uses[0];
  otherwise_ = reach(uses[1]);
  std::vector<Case> cases;
  for (size_t i = 2; i < uses.size(); i += 2) cases.push_back({uses[i].value, reach(uses[i + 1])});
  std::sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) { return a.value < b.value; });

  const LoweringBuilder builder{{{&function, block, id, location_}}};
  value_ = builder.widen(value, true);
  search(builder, cases);
  function.remove(block, id);
  for (const auto& [target, funnel] : funnels) {
    startBlock(funnel).add(Jump, {}, {Operand::of(target)});
    rerouted_.push_back({target, block, funnel});
  }
}

}  // namespace usm::portable
