#pragma once

#include "formats/llvm/text/module_index.h"

// Attributes, calling conventions and the flags of instructions.
namespace usm::llvm {

// A type and then its attributes.
Passed readArgumentType(Scanner& scanner, TypeParser& types);
// Attributes and then a type.
Passed readResultType(Scanner& scanner, TypeParser& types);

IrConvention readCallingConvention(Scanner& scanner);

// Skips nsw, inbounds, fast and their like. True if they let floats be summed in any order.
bool skipFlags(Scanner& scanner);
// Fails if a flag that is refused stands here.
void refuseFlag(const Scanner& scanner);

// After a call's arguments: whether an attribute stands here, and not what follows the call.
bool atCallAttribute(const Scanner& scanner);
bool isMnemonic(std::string_view word);  // of an instruction
// Of a function, a call or a variable. Its value keeps its escapes.
Attribute readSpelledAttribute(Scanner& scanner);

// Reads one such attribute or the number of a group, and visits each attribute that it stands for.
template <class Visit>
void readAttributes(Scanner& scanner, const ModuleIndex& index, Visit visit) {
  const Location location = scanner.location();
  if (!scanner.accept('#')) return visit(readSpelledAttribute(scanner));
  const auto group =
      index.attributeGroups.find(static_cast<uint32_t>(scanner.readCount("a number", UINT32_MAX)));
  if (group == index.attributeGroups.end()) return;
  for (Attribute attribute : group->second) {
    attribute.location = location;
    visit(attribute);
  }
}

// The same for a global: it appends them, ready for the translator.
void readAttributeOfGlobal(Scanner& scanner, ModuleIndex& index, std::vector<Attribute>& attributes);
void readAttributeGroups(ModuleIndex& index, const Outline& outline);

// The result lasts as long as the module. It may add text to that, so it is not for threads.
std::string_view withoutEscapes(Module& module, std::string_view text);

}  // namespace usm::llvm
