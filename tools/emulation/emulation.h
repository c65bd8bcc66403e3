#pragma once

#include <functional>
#include <string>
#include <vector>

#include "driver/driver.h"

// Runs code for any target: compiles an object, links it and starts it as CrossToolchain says,
// with this process's standard streams. Each returns the program's exit status. A signal that ends the
// program is raised in this process, as it would be by code in memory. No other thread may be running.
namespace usm {

// The target for which the source would be compiled.
Result<std::string> targetOf(const Source& source, const Options& options);

// As Program::runMain.
Result<int> emulateMain(const Source& source, const Options& options,
                        const std::vector<std::string>& arguments);

struct EmulatedCall {
  std::string function;
  std::vector<std::string> arguments;
};

// As Program::call, for each call in order. Once all have returned, and before the program's exit handlers
// run, `receive` is given the results of each.
Result<int> emulateCalls(const Source& source, const Options& options, const std::vector<EmulatedCall>& calls,
                         const std::function<void(const std::vector<std::string>&)>& receive);

}  // namespace usm
