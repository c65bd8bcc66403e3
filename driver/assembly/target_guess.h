#pragma once

#include <string>
#include <string_view>

#include "driver/driver.h"

namespace usm {

// The installed target that a file of assembly seems to be written for, or else the host.
std::string guessTarget(std::string_view text, const Options& options);

}  // namespace usm
