#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "assembly/syntax/assembler_info.h"

namespace usm::gas {

// The index of the candidate that a file's directives, mnemonics and registers point to most; of equals, the
// first. Nothing if there is no clue.
std::optional<size_t> likeliestTarget(std::string_view text,
                                      std::span<const assembly::AssemblerInfo* const> candidates);

}  // namespace usm::gas
