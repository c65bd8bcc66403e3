#include "engine/plugin/target_plugin.h"
#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {
namespace {

constexpr CpuFeature features[] = {
    {.name = "v8a", .isBaseline = true, .operations = native::Rotate | native::ByteSwap | native::CountZeros},
    {.name = "fp-armv8", .isBaseline = true, .operations = native::FusedMultiplyAdd},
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
  };
}

}  // namespace usm::aarch64
