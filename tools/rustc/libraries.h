#pragma once

#include <filesystem>

#include "tools/rustc/codegen_units.h"

// Finishes the archives that rustc writes without a linker: rlibs and static libraries.
namespace usm::rustc {

// Puts objects in place of the bitcode. With `embedsBitcode`, each object keeps its bitcode where rustc's LTO
// looks for it. A file that is no archive is left alone.
void finishLibrary(const std::filesystem::path& path, const CodegenUnits& units, bool embedsBitcode);

// Gives the rlib the code of `replacement`, but keeps its metadata, against which other crates may have been
// compiled already. It does nothing, and gives false, unless both describe the same crate.
bool replaceCodeOfRlib(const std::filesystem::path& rlib, const std::filesystem::path& replacement);

}  // namespace usm::rustc
