#pragma once

#include "assembly/reader/symbols.h"

namespace usm::gas {

// Once every symbol is known: has the target read each instruction, finds the labels in data, and passes the
// attributes of aliases on to the labels that they stand for.
void readOperands(Listing& listing, Symbols& symbols);

}  // namespace usm::gas
