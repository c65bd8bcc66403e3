#pragma once

#include <variant>

#include "assembly/assign/webs.h"

namespace usm::assembly {

// What an assignment may do.
struct AssignmentLimits {
  std::vector<MachineRegister> registers;  // that it may take, the cheapest first
  RegisterMask vacated = 0;                // whose webs have to move
  RegisterMask evictable = 0;              // whose webs may
  bool spills = false;
  std::span<const std::optional<int64_t>> stackOffsets;  // RoutineFacts's, for spills
};

struct Assignment {
  // A load before an instruction, or a store after it.
  struct Spill {
    uint32_t position;  // in Routine::instructions
    WebId web;
    MachineRegister reg;
    bool isStore;
  };

  std::vector<MachineRegister> registers;  // for each access
  std::vector<Spill> spills;
};

// Where the registers did not suffice.
struct Shortage {
  uint32_t point = 0;
  std::vector<WebId> live;
  WebId stuck;  // if it is not their number that is wrong, but what one of them is allowed
};

std::variant<Assignment, Shortage> assignWebs(const Listing& listing, const WebbedRoutine& code,
                                              const AssignmentLimits& limits);

}  // namespace usm::assembly
