#pragma once

#include <optional>
#include <vector>

#include "engine/plugin/cpu_names.h"
#include "formats/llvm/translate/module_context.h"
#include "formats/llvm/translate/properties.h"

// The attributes of functions, calls and variables.
namespace usm::llvm {

struct Attribute {
  // The name is LLVM's, and the value is as LLVM prints it, without quotes, parentheses or escapes.
  static Attribute of(std::string_view name, std::string_view value);

  Place place = Place::Attribute;
  Verdict verdict = Verdict::Harmless;
  std::string_view name;
  std::string_view value;
  Location location;                // of a use
  FeatureChange features;           // of target-cpu or target-features, once it is digested
  bool hasLongerRegisters = false;  // see LlvmFacts::Vectors
};

// Without those that are harmless, and with each name once.
using AttributeGroup = std::vector<Attribute>;

// Does once what takes as long as the value is. An attribute of a global has to go through this before it is
// used. It adds text to the module, so it is not for threads.
void digest(ModuleContext& context, Attribute& attribute);
// Digests the attribute too.
void addToGroup(ModuleContext& context, Attribute attribute, AttributeGroup& group);

// What the attributes of one function, call or variable add up to.
struct Attributes {
  // Honours or refuses one. `hasBody` is for the definition of a function.
  void add(const ModuleContext& context, const Attribute& attribute, bool hasBody);

  // Gives the value for FunctionOptions::cpu. It adds to the module, so it is not for threads.
  uint16_t internCpu(ModuleContext& context, Location location) const;

  FunctionOptions options;
  bool namesCpu = false;
  FeatureSet cpuFeatures = 0;   // of target-cpu
  FeatureChange featureChange;  // by target-features
  bool hasLongerRegisters = false;
  Inlining inlining = Inlining::Default;
  uint64_t leastBufferSize = 8;  // of an array of characters that ssp protects
  std::optional<AllocationSize> allocation;
  bool returnsTwice = false;
  bool neverUnwinds = false;
  bool isBuiltin = false;
  bool isNoBuiltin = false;
  bool mustNotBeCalled = false;
  bool warnsIfCalled = false;
  bool skipsBranchCheck = false;
  std::string_view textSection, bssSection, dataSection, readOnlySection, relroSection;
};

}  // namespace usm::llvm
