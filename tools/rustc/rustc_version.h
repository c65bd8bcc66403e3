#pragma once

#include <string>

#include "tools/rustc/rustc_command.h"

namespace usm::rustc {

// What the command's rustc prints for -vV.
std::string versionOfRustc(const RustcCommand& command);

}  // namespace usm::rustc
