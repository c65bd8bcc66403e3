#include "engine/plugin/target_plugin.h"
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {
namespace {

constexpr CpuFeature features[] = {
    {.name = "i", .isBaseline = true},
    {.name = "m", .isBaseline = true},
    {.name = "a", .isBaseline = true},
    {.name = "f", .isBaseline = true},
    {.name = "d", .isBaseline = true, .operations = {.fusesMultiplyAdd = true}},
    {.name = "c", .isBaseline = true},
};

constexpr Platform platforms[] = {{.system = gnuLinux}};

}  // namespace

Target describeTarget() {
  return {
      .architecture = "riscv64",
      .debianArchitecture = "riscv64",
      .features = features,
      .platforms = platforms,
      .jumpRow = rowFor(Op::J),
      .symbolModifiers = modifier::names,
  };
}

}  // namespace usm::riscv64
