#pragma once

#include <yaml-cpp/mark.h>

#include <string>

#include "engine/support/error.h"

namespace usm::target_tests {

Location locationOf(const YAML::Mark& mark);

// Fails if the text has several documents, nests too deeply or grows too much through its aliases.
void checkYamlLimits(const std::string& text);

}  // namespace usm::target_tests
