#pragma once

#include "engine/ir/function.h"
#include "engine/plugin/registry.h"

namespace usm {

// See WholeModule::link.
void linkLibrary(std::string_view library, Registry& registry, Module& module, std::vector<Function>& bodies);

}  // namespace usm
