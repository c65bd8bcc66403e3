#pragma once

#include "engine/plugin/target_machine.h"

namespace usm::riscv64::feature {

// For TargetMachine::has. The first line is the baseline.
// clang-format off
enum Index : uint8_t {
  M, A, F, D, C,
  Zba, Zbb, Zbs,
  Count,
};
// clang-format on

}  // namespace usm::riscv64::feature
