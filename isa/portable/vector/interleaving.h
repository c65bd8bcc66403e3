#pragma once

#include "engine/ir/function.h"
#include "engine/plugin/target_machine.h"

namespace usm::portable {

// A vectoriser reads an array of structures by one long load and a shuffle for each member, and writes it by
// a shuffle and a long store. This puts the machine's VectorUnit::interleaved accesses in their place. It
// takes SSA form, and has to see the vectors before they are split.
void findInterleavedAccesses(Function& function, const TargetMachine& machine);

}  // namespace usm::portable
