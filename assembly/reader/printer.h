#pragma once

#include "assembly/reader/listing.h"

namespace usm::gas {

// Labels at the margin and all else indented, with the comments and blank lines.
std::string print(const assembly::Listing& listing);

// For the assembler: line N is the text of statement N - 1, so that its messages can be traced back.
std::string printBare(const assembly::Listing& listing);

}  // namespace usm::gas
