#include "engine/plugin/target_plugin.h"
#include "isa/x86_64/frame.h"
#include "isa/x86_64/instructions.h"
#include "isa/x86_64/vector/selection/selection.h"

namespace usm::x86_64 {
namespace {

// The guard is in the thread control block of glibc and of musl.
constexpr Platform platforms[] = {{.system = gnuLinux, .stackGuardOffset = 40}};

constexpr std::string_view modifierNames[] = {"got", "gottpoff"};

}  // namespace

Target describeTarget() {
  return {
      .architecture = "x86_64",
      .debianArchitecture = "amd64",
      .platforms = platforms,
      .jumpRow = rowFor(Op::Jmp),
      .symbolModifiers = modifierNames,
      .largestSlotAlignment = largestSlotAlignment,
      .canAvoidPlt = true,
      .vectorUnit = &vectorUnit,
  };
}

}  // namespace usm::x86_64
