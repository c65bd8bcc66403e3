#pragma once

#include "object/object_file.h"

namespace usm {

class Image;

// A relocatable ELF64 object. It takes over the sections' bytes. For a debugger, `image` says where they have
// been loaded.
ByteChain writeElf(ObjectFile&& object, const Image* image = nullptr);

}  // namespace usm
