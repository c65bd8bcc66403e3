#pragma once

#include <string>

#include "tools/rustc/rustc_command.h"

// What a command of rustc asks for, and whether we can do it.
namespace usm::rustc {

// If not, as with `cargo check` or a query, rustc needs nothing from us.
bool makesMachineCode(const RustcCommand& command);

// Why only LLVM can carry the command out. Empty if we can try.
std::string whyLlvmIsNeeded(const RustcCommand& command);

// What --emit asks for: each kind, with its path if it has one.
std::vector<RustcCommand::Option> outputsOf(const RustcCommand& command);

// If several outputs have no path, -o only gives their folder and stem.
bool dashONamesFile(const RustcCommand& command);

// The linker that rustc would run. Empty if we cannot tell.
std::string linkerOf(const RustcCommand& command);

// Whether the command names crate types that are all rlibs.
bool makesOnlyRlib(const RustcCommand& command);

}  // namespace usm::rustc
