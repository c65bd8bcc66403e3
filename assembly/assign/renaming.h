#pragma once

#include "assembly/assign/file_analysis.h"

namespace usm::assembly {

// Moves code off reserved registers where one that is not mentioned can take over all of the work, in the
// whole file or in one function. This changes nothing else. True if anything is renamed, which outdates the
// analysis.
bool renameReserved(Listing& listing, const FileAnalysis& analysis, RegisterMask reserved);

}  // namespace usm::assembly
