#pragma once

#include <cfenv>

namespace usm {

// While it lasts, this thread rounds to nearest, keeps subnormal numbers and traps on nothing. Threads that
// it starts inherit that. Afterwards, the modes and the sticky flags are as they were before.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment();
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment();

 private:
  std::fenv_t saved_{};
};

}  // namespace usm
