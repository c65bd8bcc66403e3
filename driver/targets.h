#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/driver.h"
#include "engine/plugin/registry.h"

// From the names that users write to the targets that they mean. Only the plugin of that target is loaded.
namespace usm {

const Isa& requireTarget(Registry& registry, std::string_view name);

// The target in a name such as `sum.TARGET.usm` or `sum.ALIAS.s`, or nothing. It must agree with the options.
std::string_view targetInName(std::string_view name, Registry& registry, const Options& options);

// The target that `usm-qbe -t` means by this name, or nothing.
std::string targetForQbeName(std::string_view name, const Options& options);
// What `usm-qbe -t` calls each installed target that QBE has too.
std::vector<std::string> qbeNames(const Options& options);

}  // namespace usm
