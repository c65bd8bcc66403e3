#include "engine/plugin/target_plugin.h"
#include "isa/aarch64/instructions.h"

namespace usm::aarch64 {
namespace {

constexpr Platform platforms[] = {{.system = gnuLinux}};

}  // namespace

Target describeTarget() {
  return {
      .architecture = "aarch64",
      .debianArchitecture = "arm64",
      .platforms = platforms,
      .jumpRow = rowFor(Op::B),
      .symbolModifiers = modifier::names,
      .compareAndSwap128 = "__aarch64_cas16_acq_rel",
      .largestVectorAlignment = 16,
  };
}

}  // namespace usm::aarch64
