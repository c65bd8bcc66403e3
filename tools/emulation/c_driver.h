#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/ir/module.h"

// The C `main` that is linked with a module to run it. It holds no name from the input: it finds the nth
// function that it calls at index n of a table of addresses, which the module has to export.
namespace usm::c_driver {

constexpr std::string_view tableName = "__usm_driver_functions";

struct Call {
  Signature signature;
  std::vector<uint64_t> arguments;  // as ForeignCall::parseArguments gives them
};

// Passes on argc, argv and envp, and exits with the result.
std::string forMain(const Signature& signature);

// Makes the calls and flushes C's streams. Then it sends a 64-bit word for each result and one more to the
// socket, and exits once the other end is closed.
std::string forCalls(std::span<const Call> calls, int socket);

}  // namespace usm::c_driver
