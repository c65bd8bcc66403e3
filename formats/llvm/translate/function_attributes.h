#pragma once

#include <optional>
#include <vector>

#include "formats/llvm/text/scanner.h"
#include "formats/llvm/translate/properties.h"

namespace usm::llvm {

struct ModuleIndex;

// One attribute of a function, a call or a variable.
struct Attribute {
  Place place = Place::Attribute;
  Verdict verdict = Verdict::Harmless;
  std::string_view name;
  std::string_view value;  // after its '=' or between its parentheses
};

// Without those that are harmless, and with each name once.
using AttributeGroup = std::vector<Attribute>;

// Which arguments give the size of what a call allocates: one, or the product of two.
struct AllocationSize {
  uint32_t size = 0;
  std::optional<uint32_t> count;
};

// What the attributes of one function, call or variable add up to.
struct Attributes {
  FunctionOptions options;
  Inlining inlining = Inlining::Default;
  uint64_t leastBufferSize = 8;  // of an array of characters that ssp protects
  std::optional<AllocationSize> allocation;
  bool returnsTwice = false;
  bool isBuiltin = false;
  bool isNoBuiltin = false;
  bool mustNotBeCalled = false;
  bool skipsBranchCheck = false;
  std::string_view textSection, bssSection, dataSection, readOnlySection, relroSection;
};

// From after its opening brace.
AttributeGroup readAttributeGroup(Scanner& scanner, const ModuleIndex& index);
// Reads one attribute, or the number of a group. `hasBody` is for the definition of a function.
void readAttribute(Scanner& scanner, const ModuleIndex& index, bool hasBody, Attributes& attributes);

}  // namespace usm::llvm
