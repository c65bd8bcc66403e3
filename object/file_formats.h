#pragma once

#include "engine/plugin/target_machine.h"
#include "object/byte_chain.h"
#include "object/object_file.h"

namespace usm {

// Its sections have the names that they have on the machine's system.
ObjectFile newObjectFile(const Module& module, const TargetMachine& machine);

// In the format of the machine's system.
ByteChain writeObjectFile(ObjectFile&& object, const TargetMachine& machine);

}  // namespace usm
