#pragma once

#include <optional>
#include <string>

#include "driver/driver.h"
#include "tools/wrapping/fallback.h"

namespace usm::wrapping {

struct Attempt {
  std::optional<Obstacle> obstacle;  // if there is one, the rest is empty
  std::string product;
  std::string warnings;  // for standard error
};

// Compiles in a child process, so that a crash, an endless loop or a lack of memory is only an obstacle. It
// chooses the options' `threads` and `report` itself. No other thread may be running.
Attempt compileInIsolation(const Source& bitcode, Product product, Options options);

}  // namespace usm::wrapping
