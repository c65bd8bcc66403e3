#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/driver.h"

namespace usm {

// Runs the cases of YAML files on options.target, or else on every target, and tells whether none failed.
// `report` gets each case that fails or is skipped, and then the totals. If a file is at fault, no case runs.
Result<bool> runTestFiles(const std::vector<std::string>& paths, const Options& options,
                          const std::function<void(std::string_view)>& report);

}  // namespace usm
