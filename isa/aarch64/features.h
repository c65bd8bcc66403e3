#pragma once

#include "engine/plugin/target_machine.h"

namespace usm::aarch64::feature {

// For TargetMachine::has. The first line is the baseline.
// clang-format off
enum Index : uint8_t {
  Fp, Neon,
  Lse, Crc, Aes, Sha2, Rdm, DotProd, FullFp16,
  Count,
};
// clang-format on

}  // namespace usm::aarch64::feature
