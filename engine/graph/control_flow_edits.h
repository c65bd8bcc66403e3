#pragma once

#include "engine/pipeline/workspace.h"

namespace usm {

// Removes unreachable blocks, and gives the function a new entry if the old one has predecessors or phis.
void normalizeControlFlow(Function& function, Workspace& workspace);

// Removes the inputs of phis that name a block which is not, or no longer, a reachable predecessor.
void prunePhiInputs(Function& function, Workspace& workspace);

// Control that went from `oldPredecessor` to `block` now comes from `newPredecessor`.
struct ReroutedEdge {
  BlockId block;
  BlockId oldPredecessor;
  BlockId newPredecessor;
  friend auto operator<=>(const ReroutedEdge&, const ReroutedEdge&) = default;
};

// Corrects the labels of phis for all the edges at once, since one at a time is quadratic in a wide phi.
void relabelPhis(Function& function, std::span<ReroutedEdge> edges);

// Control that went from `block` to `oldSuccessor` is to go to `newSuccessor`.
struct RetargetedEdge {
  BlockId block;
  BlockId oldSuccessor;
  BlockId newSuccessor;
  friend auto operator<=>(const RetargetedEdge&, const RetargetedEdge&) = default;
};

// Corrects the terminators for all the edges at once, since one at a time is quadratic in a wide switch.
void retargetEdges(Function& function, std::span<RetargetedEdge> edges);

}  // namespace usm
