#include "isa/portable/vector/mask_widths.h"

#include <algorithm>
#include <vector>

#include "engine/support/union_find.h"
#include "isa/portable/opcodes.h"

namespace usm::portable {
namespace {

// That of the lanes which an instruction's masks come from or apply to, or 0 if it has no such lanes.
unsigned dataWidthOf(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  if (opcode == Bitcast || !(isArithmetic(opcode) || isMaskedAccess(opcode))) return 0;
  const bool hasAddresses = opcode == Scatter;
  for (const Operand& operand : function.operands(id).subspan(hasAddresses ? 1 : 0)) {
    if (isVector(operand.type) && !isMask(operand.type)) return laneBitsOf(operand.type);
  }
  return 0;
}

}  // namespace

IdVector<RegisterId, uint8_t> chooseMaskWidths(const Function& function) {
  UnionFind<RegisterId> groups;
  groups.reset(function.registers.size());
  std::vector<std::pair<RegisterId, unsigned>> votes;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      RegisterId first;
      for (const Operand& operand : function.operands(id)) {
        if (!operand.isRegister() || !isMask(operand.type) ||
            function.rowOf(id).has(trait::Call | trait::Return))
          continue;
        if (first) groups.unite(first, operand.reg());
        first = operand.reg();
      }
      if (const unsigned width = first ? dataWidthOf(function, id) : 0; width != 0)
        votes.emplace_back(first, width);
    }
  }
  for (auto& [group, width] : votes) group = groups.find(group);
  std::ranges::sort(votes);
  IdVector<RegisterId, uint8_t> widths;
  widths.assign(function.registers.size());
  for (size_t first = 0, end = 0; first < votes.size(); first = end) {
    while (end < votes.size() && votes[end].first == votes[first].first) end++;
    widths[votes[first].first] = static_cast<uint8_t>(votes[(first + end - 1) / 2].second);
  }
  for (RegisterId reg(0); reg.index < widths.size(); reg.index++) widths[reg] = widths[groups.find(reg)];
  return widths;
}

}  // namespace usm::portable
