#include "formats/llvm/translate/module_flags.h"

#include <elf.h>

#include <algorithm>

#include "formats/llvm/translate/properties.h"

namespace usm::llvm {
namespace {

constexpr uint64_t usualStackAlignment = 16;

}  // namespace

bool alignStack(FunctionOptions& options, uint64_t alignment) {
  if (!std::has_single_bit(alignment) || alignment > FunctionOptions::stackAlignmentLimit) return false;
  options.stackAlignment =
      static_cast<uint16_t>(std::max({uint64_t{options.stackAlignment}, alignment, usualStackAlignment}));
  return true;
}

void ModuleFlags::checkNamedMetadata(std::string_view name, Location location) const {
  admit(Place::Metadata, name, location);
  if (name == "llvm.gcov" && !context_.module.find("llvm_gcov_init"))
    fail(location, "the metadata 'llvm.gcov' is not supported until LLVM's passes have added the counters");
}

bool ModuleFlags::needsValue(std::string_view name, Location location) {
  const Property* property = findProperty(Place::ModuleFlag, name);
  if (property == nullptr) refuse(Place::ModuleFlag, name, location);
  return property->verdict != Verdict::Harmless;
}

void ModuleFlags::add(std::string_view name, std::string_view text, Location location) const {
  admit(Place::ModuleFlag, name, location);
  const std::string_view guard = context_.machine.platform().stackGuardOffset ? "tls" : "global";
  const bool isUsual = name == "target-abi" ? !text.empty() && text == context_.facts.abiName
                                            : name == "stack-protector-guard" && text == guard;
  if (!isUsual) refuseValue(Place::ModuleFlag, name, text, location);
}

void ModuleFlags::add(std::string_view name, int64_t value, Location location) {
  // The tiny code model has the number 0. Any other flag is then off.
  if (value == 0 && name != "Code Model") return;
  admit(Place::ModuleFlag, name, location);
  location_ = location;
  if (!honour(name, value)) refuseValue(Place::ModuleFlag, name, std::to_string(value), location);
}

// False if it cannot be, with that value or on this target.
bool ModuleFlags::honour(std::string_view name, int64_t value) {
  constexpr int64_t smallModel = 1;
  constexpr int64_t mediumModel = 3;
  if (name == "Code Model")
    return value == smallModel || (value == mediumModel && context_.facts.meetsMediumCodeModel);
  if (name == "stack-probe-size") return value >= leastProbeSize;
  if (name == "override-stack-alignment")
    return value == int64_t{usualStackAlignment} ||
           (value >= 8 && alignStack(options_, static_cast<uint64_t>(value)));
  if (name == "PIC Level") {
    context_.isPositionIndependent = !context_.module.hasFixedAddresses;
  } else if (name == "RtLibUseGOT") {
    context_.module.avoidsPlt = true;
  } else if (name == "PIE Level") {
    context_.isForExecutable = true;
  } else if (name == "sign-return-address-all") {
    signsAll_ = true;
  } else if (name == "sign-return-address-with-bkey") {
    options_.signsWithKeyB = true;
  } else {
    return addProtection(name);
  }
  return true;
}

bool ModuleFlags::addProtection(std::string_view name) {
  const auto known = context_.facts.protections;
  const auto found = std::ranges::find(known, name, &LlvmFacts::Protection::flag);
  if (found == known.end()) return false;
  protections_ |= found->propertyBit;
  options_.marksBranchTargets |= found->marksBranchTargets;
  if (found->signsReturnAddresses) options_.signsReturnAddress = When::IfCalling;
  return true;
}

void ModuleFlags::finish() {
  // Where functions say how they sign, one that says nothing has been exempted.
  if (options_.signsReturnAddress == When::Never || context_.hasSigningAttribute) {
    options_.signsReturnAddress = When::Never;
    options_.signsWithKeyB = false;
  } else if (signsAll_) {
    options_.signsReturnAddress = When::Always;
  }
  if (protections_ != 0) addPropertyNote();
}

// Linux Extensions to gABI, "Program Property": one note with one property, which is padded to 8 bytes.
void ModuleFlags::addPropertyNote() {
  constexpr uint32_t owner = 'G' | 'N' << 8 | 'U' << 16;
  const std::array<uint32_t, 8> words{
      sizeof owner, 16, NT_GNU_PROPERTY_TYPE_0, owner, context_.facts.protectionProperty, sizeof protections_,
      protections_, 0};
  Data& note = context_.addLocalData("llvm.property_note", ".note.gnu.property", location_);
  context_.module.symbols[note.symbol].isReadOnly = true;
  for (const uint32_t each : words) note.appendInteger(each, sizeof each);
}

}  // namespace usm::llvm
