#pragma once

#include <string>
#include <string_view>

namespace usm {

// What this process, libc, libm, libgcc_s and libstdc++ define under that name, or null.
void* findHostSymbol(const std::string& name);

// glibc links atexit and its kin into each program, so that they can pass on the program's handle, and
// libc.so lacks them. For such a name, this is a stand-in that takes the handle as a fourth argument.
// The destructors of thread_local objects are registered in the same way.
void* findHandleTakingFunction(std::string_view name);

}  // namespace usm
