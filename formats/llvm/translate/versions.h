#pragma once

#include <string_view>

#include "engine/support/error.h"

// What messages say about the versions of LLVM.
namespace usm::llvm {

constexpr unsigned oldestVersion = 19;
constexpr unsigned newestVersion = 22;

// For syntax or a name that may be another version's. It adds the versions that are read to the cause.
[[noreturn, gnu::cold]] void failUnknown(Location location, std::string_view cause);

// Throws the error again. It names the module's producer, which is a string of llvm.ident or empty, if the
// error is from failUnknown or the producer's version is not one that is read.
[[noreturn, gnu::cold]] void failNamingProducer(const CompileError& error, std::string_view producer);

}  // namespace usm::llvm
