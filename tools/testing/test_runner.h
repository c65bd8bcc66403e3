#pragma once

#include <string>

#include "driver/driver.h"
#include "tools/testing/test_case.h"

namespace usm::target_tests {

struct Verdict {
  enum class Kind { Passed, Failed, Skipped };
  Kind kind = Kind::Passed;
  std::string reason;
};

// `options` gives the target and the plugins. This forks, so no other thread may be running.
Verdict runTestCase(const TestCase& test, const Options& options, unsigned seconds = 60);

}  // namespace usm::target_tests
