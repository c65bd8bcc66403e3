#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "usm_interface_version.h"

namespace usm {

class Registry;

struct Plugin {
  uint32_t interfaceVersion = pluginInterfaceVersion;  // first in every version
  std::string_view name;
  std::span<const std::string_view> needs;  // installed before this one
  void (*install)(Registry&) = nullptr;
};

}  // namespace usm

// The one entry point of a plugin, a shared object named usm-NAME.so.
extern "C" [[gnu::visibility("default")]] const usm::Plugin* usmPlugin();
