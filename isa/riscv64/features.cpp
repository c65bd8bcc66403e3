#include "isa/riscv64/features.h"

#if defined(__riscv) && defined(__linux__)
#include <unistd.h>
#endif

#include <iterator>

#include "engine/plugin/target_parts.h"
#include "isa/portable/opcodes.h"

namespace usm::riscv64 {
namespace feature {
namespace {

// In the order of Index.
constexpr CpuFeature all[] = {{"m"}, {"a"}, {"f"}, {"d", featureSet(F)}, {"c"}, {"zba"}, {"zbb"}, {"zbs"}};
static_assert(std::size(all) == Count);

constexpr FeatureSet bitManipulation = featureSet(Zba, Zbb, Zbs);

constexpr NamedFeatures levels[] = {
    {"rv64gc", featureSet(M, A, D, C)},
    {"rva20u64", 0},
    {"rva22u64", bitManipulation},
    {"rva23u64", bitManipulation},
};

constexpr NamedFeatures models[] = {
    {"generic-rv64 rocket-rv64 sifive-s54 sifive-s76 sifive-u54 sifive-u74", 0},
    {"sifive-x280", featureSet(Zba, Zbb)},
    {"spacemit-x60 sifive-p450 sifive-p670 veyron-v1 xiangshan-nanhu", bitManipulation},
};

constexpr NamedFeatures extensions[] = {{"b rva22* rva23*", bitManipulation}};

// By the system call riscv_hwprobe, which Linux has from version 6.4 on.
FeatureSet ofHost() {
  FeatureSet found = 0;
#if defined(__riscv) && defined(__linux__)
  constexpr long hwprobe = 258;
  struct {
    int64_t key = 4;  // RISCV_HWPROBE_KEY_IMA_EXT_0
    uint64_t value = 0;
  } pair;
  if (syscall(hwprobe, &pair, 1, 0, nullptr, 0) != 0) return 0;
  for (const auto& [bit, index] : {std::pair{3, Zba}, {4, Zbb}, {5, Zbs}}) {
    if ((pair.value >> bit & 1) != 0) found |= featureSet(index);
  }
#endif
  return found;
}

bool isNative(const TargetMachine& machine, Opcode opcode, Type type) {
  using namespace portable;
  if (isFloat(type)) return isAnyOf(opcode, Fma, Min, Max, CopySign, FToSSat, FToUSat);
  return machine.has(Zbb) && (type == Type::I32 || type == Type::I64) &&
         isAnyOf(opcode, Rotl, Rotr, BSwap, Clz, Ctz, Popcount, Min, Max, UMin, UMax, Abs);
}

}  // namespace
}  // namespace feature

constexpr Cpus cpus{.features = feature::all,
                    .levels = feature::levels,
                    .models = feature::models,
                    .extensions = feature::extensions,
                    .ofHost = feature::ofHost,
                    .isNative = feature::isNative};

}  // namespace usm::riscv64
