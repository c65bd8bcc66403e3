#pragma once

#include <filesystem>
#include <vector>

#include "tools/rustc/rustc_command.h"

// Where rustc puts its outputs. Attributes in the source have a say, so some of these run rustc to ask it.
namespace usm::rustc {

// Those of the kinds obj and asm.
std::vector<RustcCommand::Option> outputsOfCode(const RustcCommand& command);
std::filesystem::path pathOfCode(const RustcCommand& command, const RustcCommand::Option& output,
                                 const std::filesystem::path& scratch);
// With --emit=asm, LLVM would make the code whatever else is asked.
void emitBitcodeForAssembly(RustcCommand& command, const std::filesystem::path& assembly);

// The outputs of --emit=link, unless none of them can be an archive.
std::vector<std::filesystem::path> possibleLibraries(const RustcCommand& command,
                                                     const std::filesystem::path& scratch);

}  // namespace usm::rustc
