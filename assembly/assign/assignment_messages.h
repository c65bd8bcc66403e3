#pragma once

#include "assembly/assign/web_assignment.h"

// What the user is told of an assignment.
namespace usm::assembly {

// A comment line for each virtual register.
std::vector<std::string> describeAssignment(const Listing& listing, const Variables& variables,
                                            const WebbedRoutine& code, const Assignment& assignment);

// Fails if something ties a value to a reserved register.
void refusePinnedWebs(const Listing& listing, const WebbedRoutine& code, RegisterMask reserved);

[[noreturn]] void refuseShortage(const Listing& listing, const Variables& variables,
                                 const WebbedRoutine& code, const Shortage& shortage,
                                 std::string_view remedy);

}  // namespace usm::assembly
