#pragma once

#include <vector>

#include "engine/ir/register_file.h"

namespace usm {

// Values that each need one register for all their lives.
struct InterferenceGraph {
  struct Node {
    RegisterMask allowed = ~RegisterMask{0};
    MachineRegister original = noMachineRegister;  // where it would rather stay
    std::vector<uint32_t> neighbours;              // in any order, and perhaps repeated
    std::vector<uint32_t> hints;                   // whose register it would like to share, the dearest first
  };

  void separate(uint32_t a, uint32_t b) {
    nodes[a].neighbours.push_back(b);
    nodes[b].neighbours.push_back(a);
  }

  std::vector<Node> nodes;  // best in the order of the program
  // The second has the register after the first's, among an aligned `cycle` that wrap around.
  std::vector<std::pair<uint32_t, uint32_t>> sequences;
  unsigned cycle = 64;  // a power of two
};

struct Colouring {
  std::vector<MachineRegister> registers;
  std::vector<uint32_t> stuck;  // empty on success; otherwise `registers` means nothing
};

// `order` lists the registers, the cheapest first. The search is bounded, and may miss a solution. Without
// `repairs` it is only greedy.
Colouring colourWebs(InterferenceGraph& graph, std::span<const MachineRegister> order, bool repairs);

}  // namespace usm
