#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "engine/support/error.h"

// All that LLVM IR can say about a value, an instruction, a global or a module has a row in property_table.h.
namespace usm::llvm {

enum class Place : uint8_t {
  ValueAttribute,     // of an argument, a parameter or a result
  Attribute,          // of a function, a call or a variable
  Feature,            // in "target-features"
  Qualifier,          // of a global
  Comdat,             // a selection kind
  Convention,         // of a function or a call
  Promise,            // a flag that makes some results of an instruction poison, or inexact
  InstructionFlag,    // any other
  IntrinsicArgument,  // that is not an operand of the operation
  Metadata,           // attached to a global or an instruction, or named
  ModuleFlag,
  Layout,  // a part of the data layout
};

enum class Verdict : uint8_t {
  Honoured,
  Harmless,  // code that ignores it does what the input asks for
  Refused,
  RefusedInBody,  // it means nothing to callers, so a declaration may have it
};

struct Property {
  Place place;
  Verdict verdict;
  std::string_view names;  // separated by ", ". One that ends in * stands for all that start so
  std::string_view note;   // what is done, or why nothing has to be
};

// Visits the names of one row.
template <class Visit>
constexpr void forEachName(const Property& property, Visit visit) {
  for (std::string_view rest = property.names; !rest.empty();) {
    const size_t end = std::min(rest.find(", "), rest.size());
    visit(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
}

// Null if the table does not have it.
const Property* findProperty(Place place, std::string_view name);
// What the table does not have is refused.
Verdict verdictOn(Place place, std::string_view name);
// Fails unless it is honoured or harmless.
void admit(Place place, std::string_view name, Location location);
[[noreturn, gnu::cold]] void refuse(Place place, std::string_view name, Location location);
[[noreturn, gnu::cold]] void refuseValue(Place place, std::string_view name, std::string_view value,
                                         Location location);

}  // namespace usm::llvm
