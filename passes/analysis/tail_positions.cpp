// The search goes backwards from each return, through the blocks that hold only phis and ends of lifetimes.
// It carries the values that are going to be returned. Each block has one jump, so it is visited once.
#include "passes/analysis/tail_positions.h"

#include <algorithm>
#include <map>

#include "passes/analysis/aliases.h"
#include "passes/analysis/instructions.h"

namespace usm::passes {

using namespace portable;

namespace {

using ReturnedValues = std::vector<Operand>;

// For each predecessor that ends with a jump.
std::map<BlockId, ReturnedValues> valuesOnEdges(const Function& function, const ControlFlowGraph& graph,
                                                BlockId block, const ReturnedValues& values) {
  std::map<BlockId, ReturnedValues> edges;
  for (const BlockId from : graph.predecessors(block)) {
    if (function[function[from].last].opcode == Jump) edges[from] = values;
  }
  for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
    const auto uses = function.uses(phi);
    for (size_t i = 0; i < values.size(); i++) {
      if (!isSameValue(values[i], function.defs(phi)[0])) continue;
      for (auto& [from, own] : edges) own[i] = Operand::undefined(values[i].type);
      for (size_t k = 0; k < uses.size(); k += 2) {
        if (const auto edge = edges.find(uses[k].block()); edge != edges.end()) edge->second[i] = uses[k + 1];
      }
    }
  }
  return edges;
}

bool mayBecomeTailCall(const Function& function, InstructionId id, const ReturnedValues& values) {
  const CallSite site = function.callSiteOf(id);
  return function[id].opcode == Call && site.tail != TailPolicy::Never && !site.isInvoke &&
         (values.empty() || std::ranges::equal(function.defs(id), values, isSameValue));
}

}  // namespace

std::vector<TailPosition> findTailPositions(const Function& function, Workspace& workspace) {
  // More never travel in registers.
  constexpr size_t mostResults = 16;
  std::vector<TailPosition> positions;
  if (function.symbol().options.avoidsTailCalls || function.signature().results.size() > mostResults)
    return positions;
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  std::vector<std::pair<BlockId, ReturnedValues>> work;
  for (const BlockId block : graph.reversePostorder()) {
    const auto uses = function.uses(function[block].last);
    if (function[function[block].last].opcode == Ret)
      work.emplace_back(block, ReturnedValues(uses.begin(), uses.end()));
  }
  while (!work.empty()) {
    const auto [block, values] = std::move(work.back());
    work.pop_back();
    InstructionId id = function[function[block].last].previous;
    while (id && function[id].opcode == LifetimeEnd) id = function[id].previous;
    if (!id || function.isPhi(id)) {
      for (auto& edge : valuesOnEdges(function, graph, block, values)) work.emplace_back(std::move(edge));
    } else if (mayBecomeTailCall(function, id, values)) {
      positions.push_back({block, id});
    }
  }
  return positions;
}

// An aggregate that is a parameter, or that a call gives, lies in the frame too.
bool isFrameUnseen(const Function& function, Workspace& workspace) {
  if (function.mayReturnTwice() ||
      std::ranges::any_of(function.signature().parameters, isAggregate, &Parameter::type))
    return false;
  std::vector<Operand> slots;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Opcode opcode = function[id].opcode;
      if (opcode == VaStart || inspectsFrame(opcode) || has(opcode, traits::UsesStackPointer) ||
          (opcode == Call && std::ranges::any_of(function.defs(id), isAggregate, Operand::typeOf)))
        return false;
      if (opcode == StackSlot) slots.push_back(function.defs(id)[0]);
    }
  }
  if (slots.empty()) return true;
  auto& aliases = workspace.scratch<Aliases>();
  aliases.compute(function, workspace);
  return std::ranges::all_of(slots,
                             [&](const Operand& it) { return aliases.isPrivate(aliases.placeOf(it, 0)); });
}

void cutAfter(Function& function, const TailPosition& position) {
  while (const InstructionId next = function[position.call].next) function.remove(position.block, next);
}

}  // namespace usm::passes
