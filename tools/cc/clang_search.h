#pragma once

#include <string>

#include "tools/wrapping/processes.h"

namespace usm::cc {

// USM_CLANG, or else the newest clang on PATH whose bitcode we read, or else any clang. Links to this
// program, and to launchers such as ccache, are passed over. It throws if there is none.
std::string findClang();

// The words that start clang as a compiler for C, or for C++.
wrapping::Words commandOfClang(const std::string& clang, bool isForCxx);

}  // namespace usm::cc
