#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/driver.h"
#include "tools/testing/test_case.h"

namespace usm::target_tests {

struct Execution {
  std::string failure;  // why the code could not run or did not end; if set, the rest means nothing
  // For each call, its results as Program::call gives them, with spaces between. Empty if one of them exits.
  std::vector<std::string> results;
  std::string output;
  int status = 0;
};

// Compiles for options.target and, in one other process, makes the calls or else runs main.
using Executor = Execution (*)(const Source& source, const Options& options, std::span<const Call> calls,
                               unsigned seconds);

// Under an emulator, even for the host.
Execution executeEmulated(const Source& source, const Options& options, std::span<const Call> calls,
                          unsigned seconds);

// In the interpreter, which takes only portable code for the host.
Execution executeInterpreted(const Source& source, const Options& options, std::span<const Call> calls,
                             unsigned seconds);

// In memory if the host is options.target, has the features of options.cpu, and no linker or emulator is
// named. Else emulated. Without a CPU, the code is for the baseline. Null if CrossToolchain::whatIsMissing
// says why that cannot be done.
Executor executorFor(const Options& options);

}  // namespace usm::target_tests
