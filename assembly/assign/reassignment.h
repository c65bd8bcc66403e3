#pragma once

#include "assembly/reader/listing.h"

namespace usm::assembly {

struct ReassignOptions {
  RegisterMask reserved = 0;
  bool allowsSpills = false;
};

// Leaves the listing with no virtual register and none that is reserved, and only fit to be printed.
void reassignRegisters(Listing& listing, const ReassignOptions& options);

}  // namespace usm::assembly
