#pragma once

#include "engine/object/object_file.h"

namespace usm {

// A relocatable ELF64 object. It takes over the sections' bytes.
ByteChain writeElf(ObjectFile&& object);

}  // namespace usm
