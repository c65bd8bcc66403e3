#include "engine/plugin/target_plugin.h"
#include "isa/x86_64/instructions.h"

namespace usm::x86_64 {
namespace {

constexpr CpuFeature features[] = {
    {.name = "64bit",
     .isBaseline = true,
     .operations = {.rotates = true,
                    .swapsBytes = true,
                    .countsZeros = true,
                    .checkedSums = 8 | 16 | 32 | 64,
                    .checkedProducts = 32 | 64,
                    .multipliesWhole = true}},
    {.name = "cmov", .isBaseline = true},
    {.name = "x87", .isBaseline = true},
    {.name = "sse2", .isBaseline = true},
};

// The guard is in the thread control block of glibc and of musl.
constexpr Platform platforms[] = {{.system = gnuLinux, .stackGuardOffset = 40}};

constexpr std::string_view modifierNames[] = {"got", "gottpoff"};

}  // namespace

Target describeTarget() {
  return {
      .architecture = "x86_64",
      .debianArchitecture = "amd64",
      .features = features,
      .platforms = platforms,
      .jumpRow = rowFor(Op::Jmp),
      .symbolModifiers = modifierNames,
  };
}

}  // namespace usm::x86_64
