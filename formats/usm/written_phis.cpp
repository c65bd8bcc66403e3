#include "formats/usm/written_phis.h"

#include <algorithm>

namespace usm::text {
namespace {

// The last blocks in which an instruction other than a phi read and wrote a register.
struct Touches {
  BlockId readIn;
  BlockId writtenIn;
};

void checkHoistable(const Function& function, BlockId block, InstructionId phi,
                    const IdVector<RegisterId, Touches>& touches) {
  const auto operands = function.operands(phi);
  for (size_t i = 0; i < operands.size(); i++) {
    if (!operands[i].isRegister()) continue;
    const auto [readIn, writtenIn] = touches[operands[i].reg()];
    if (writtenIn == block || (i < function[phi].defCount && readIn == block)) {
      fail(function[phi].location,
           "this phi must be at the top of its block: an instruction above it {} '%{}'",
           writtenIn == block ? "assigns" : "reads",
           function.nameOf(function.registers[operands[i].reg()].name));
    }
  }
}

struct Edge {
  BlockId successor;
  BlockId labelled;  // the predecessor, or the nearest block above it that has a label
  BlockId predecessor;
  friend auto operator<=>(const Edge&, const Edge&) = default;
};

std::vector<Edge> sortedEdgesIntoPhis(const Function& function) {
  std::vector<Edge> edges;
  BlockId labelled;
  for (const BlockId block : function.layout()) {
    if (function[block].name) labelled = block;
    for (const Operand& use : function.uses(function[block].last)) {
      if (use.isBlock() && function.hasPhis(use.block())) edges.push_back({use.block(), labelled, block});
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

// Leaves alone what is wrong, for the verifier to report.
void relabel(Function& function, BlockId block, InstructionId phi, const std::vector<Edge>& edges) {
  const auto uses = function.uses(phi);
  if (function[phi].defCount != 1 || uses.size() % 2 != 0) return;
  std::vector<Operand> pairs;
  for (size_t i = 0; i < uses.size(); i += 2) {
    if (!uses[i].isBlock()) return;
    const auto named =
        std::ranges::equal_range(edges, std::pair(block, uses[i].block()), {},
                                 [](const Edge& edge) { return std::pair(edge.successor, edge.labelled); });
    if (named.empty()) pairs.insert(pairs.end(), {uses[i], uses[i + 1]});
    for (const Edge& edge : named) pairs.insert(pairs.end(), {Operand::of(edge.predecessor), uses[i + 1]});
    if (pairs.size() > 2 * edges.size()) break;  // a label is wrong or repeated
  }
  function.setOperands(phi, {Operand(function.defs(phi)[0])}, pairs);
}

}  // namespace

void hoistPhis(Function& function) {
  IdVector<RegisterId, Touches> touches;
  touches.assign(function.registers.size());
  for (const BlockId block : function.layout()) {
    InstructionId firstOther;
    for (const InstructionId id : function.instructionsOf(block)) {
      if (!function.isPhi(id)) {
        if (!firstOther) firstOther = id;
        for (const Operand& use : function.uses(id)) {
          if (use.isRegister()) touches[use.reg()].readIn = block;
        }
        for (const Operand& def : function.defs(id)) touches[def.reg()].writtenIn = block;
      } else if (firstOther) {
        checkHoistable(function, block, id, touches);
        function.remove(block, id);
        function.insertBefore(block, firstOther, id);
      }
    }
  }
}

void nameUnlabelledPredecessors(Function& function) {
  const std::vector<Edge> edges = sortedEdgesIntoPhis(function);
  if (std::ranges::all_of(edges, [](const Edge& edge) { return edge.labelled == edge.predecessor; })) return;
  for (const BlockId block : function.layout()) {
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      relabel(function, block, phi, edges);
    }
  }
}

}  // namespace usm::text
