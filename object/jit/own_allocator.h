#pragma once

#include "object/object_file.h"

namespace usm {

// A linked program's own malloc serves its libraries too. In memory they keep this process's, so a block must
// never pass between the two heaps. Fails if the program has an allocator and uses anything that might pass
// one.
void checkOwnAllocator(const ObjectFile& program);

}  // namespace usm
