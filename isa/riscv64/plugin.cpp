#include "engine/plugin/target_plugin.h"
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {
namespace {

constexpr Platform platforms[] = {{.system = gnuLinux}};

}  // namespace

Target describeTarget() {
  return {
      .architecture = "riscv64",
      .debianArchitecture = "riscv64",
      .platforms = platforms,
      .jumpRow = rowFor(Op::J),
      .symbolModifiers = modifier::names,
  };
}

}  // namespace usm::riscv64
