#pragma once

#include "engine/plugin/target_machine.h"
#include "object/byte_chain.h"
#include "object/object_file.h"

namespace usm {

// That of the file format of the machine's system.
const SectionNaming& sectionNamingOf(const TargetMachine& machine);

// In the format of the machine's system.
ByteChain writeObjectFile(ObjectFile&& object, const TargetMachine& machine);

}  // namespace usm
