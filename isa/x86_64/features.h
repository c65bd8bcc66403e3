#pragma once

#include "engine/plugin/target_machine.h"

namespace usm::x86_64::feature {

// For TargetMachine::has. The first line is the baseline.
// clang-format off
enum Index : uint8_t {
  LongMode, Cmov, X87, Sse, Sse2,
  Sse3, Ssse3, Sse41, Sse42, Crc32, Popcnt, Cx16,
  Avx, Avx2, Fma, F16c, Bmi, Bmi2, Lzcnt, Movbe,
  Adx, Aes, Pclmul, Sha, Vaes, Vpclmulqdq, Rdrnd, Rdseed,
  Count,
};
// clang-format on

}  // namespace usm::x86_64::feature
