#include "engine/plugin/target_plugin.h"
#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {
namespace {

constexpr CpuFeature features[] = {
    {.name = "v8a",
     .isBaseline = true,
     .operations = {.rotates = true, .swapsBytes = true, .countsZeros = true, .checkedSums = 32 | 64}},
    {.name = "fp-armv8", .isBaseline = true, .operations = {.fusesMultiplyAdd = true}},
    {.name = "neon", .isBaseline = true},
};

constexpr Platform platforms[] = {{.system = gnuLinux}};

}  // namespace

Target describeTarget() {
  return {
      .architecture = "aarch64",
      .debianArchitecture = "arm64",
      .features = features,
      .platforms = platforms,
      .jumpRow = rowFor(Op::B),
      .symbolModifiers = modifier::names,
      .compareAndSwap128 = "__aarch64_cas16_acq_rel",
  };
}

}  // namespace usm::aarch64
