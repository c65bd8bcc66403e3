#include "formats/llvm/translate/target_checks.h"

#include <algorithm>

#include "engine/plugin/llvm_facts.h"
#include "engine/plugin/target.h"
#include "formats/llvm/translate/properties.h"
#include "formats/llvm/translate/versions.h"

namespace usm::llvm {

void Triple::checkSystem(const TargetMachine& machine) const {
  if (machine.target().llvmFacts == nullptr)
    fail(location, "LLVM IR is not supported by the target '{}'", machine.isa().name);
  const std::string_view system = machine.system().name;
  // An environment such as gnux32 or gnu_ilp32 has pointers of 32 bits.
  if (!text.empty() && (text.find(fmt::format("-{}", system)) == text.npos || text.ends_with("32")))
    fail(location, "LLVM IR for '{}' is not supported, only for {} with 64-bit pointers", text, system);
}

void checkDataLayout(const TargetMachine& machine, std::string_view layout, Location location) {
  if (layout.empty()) return;
  const auto ownParts = machine.target().llvmFacts->layoutParts;
  bool isKnown = true;
  // LLVM aligns these two to less unless it is told.
  bool aligns64 = false;
  bool aligns128 = false;
  while (!layout.empty()) {
    const std::string_view part = layout.substr(0, layout.find('-'));
    layout.remove_prefix(std::min(part.size() + 1, layout.size()));
    isKnown &= verdictOn(Place::Layout, part) != Verdict::Refused || std::ranges::count(ownParts, part) != 0;
    aligns64 |= part == "i64:64";
    aligns128 |= part == "i128:128";
  }
  if (!isKnown || !aligns64 || !aligns128)
    failUnknown(location, fmt::format("this 'datalayout' is not supported, only the usual one for {}",
                                      machine.target().architecture));
}

}  // namespace usm::llvm
