#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace usm {

class Registry;

constexpr uint32_t pluginInterfaceVersion = 4;

struct Plugin {
  uint32_t interfaceVersion = pluginInterfaceVersion;  // first in every version
  std::string_view name;
  std::span<const std::string_view> needs;  // installed before this one
  void (*install)(Registry&) = nullptr;
};

}  // namespace usm

// The one entry point of a plugin, a shared object named usm-NAME.so.
extern "C" [[gnu::visibility("default")]] const usm::Plugin* usmPlugin();
