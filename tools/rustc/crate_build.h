#pragma once

#include "tools/rustc/rustc_command.h"

namespace usm::rustc {

// Carries out a command that makes machine code, whose words are `original`. Gives the status to exit with.
int buildCrate(const RustcCommand& command, const Words& original);

}  // namespace usm::rustc
